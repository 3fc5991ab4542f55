// Package console writes to a person at a terminal, in their language.
package console

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rowcall/rowcall/internal/words"
)

// A Console is where a command writes, and for whom. All that its methods print is [Plain].
type Console struct {
	Out io.Writer
	words.Reader
}

// A Printable is a report for a person.
type Printable interface{ Print(Console) }

// Linef writes a [Message] and ends the line.
func (c Console) Linef(id, english string, args ...any) {
	c.Printf("%s\n", Message(id, english, args...))
}

// Printf is for layout that has no words of its own. Its arguments may be messages,
// which a width such as %-9s pads by the room that they take on the screen.
func (c Console) Printf(format string, args ...any) {
	if false {
		_ = fmt.Sprintf(format, args...) // has go vet check the callers
	}
	shown := make([]any, len(args))
	for i, arg := range args {
		if m, ok := arg.(words.Message); ok {
			arg = padded(c.Say(m))
		}
		shown[i] = arg
	}
	_, _ = io.WriteString(c.Out, Plain(english.Sprintf(format, shown...))) // there is nowhere to report that a terminal has gone
}

// Message is [words.New] with thousands separators. Pass a row's number or a seed as a string.
func Message(id, english string, args ...any) words.Message {
	if false {
		_ = fmt.Sprintf(english, args...) // has go vet check the callers
	}
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, float64:
			arg = separated{arg}
		}
		shown[i] = arg
	}
	return words.New(id, english, shown...)
}

var english = message.NewPrinter(language.English)

type separated struct{ number any }

func (s separated) Format(f fmt.State, verb rune) {
	_, _ = english.Fprintf(f, fmt.FormatString(f, verb), s.number)
}

type padded string

func (p padded) Format(f fmt.State, _ rune) {
	width, given := f.Width()
	if !given { // x/text leaves an earlier verb's in place
		width = 0
	}
	padding := strings.Repeat(" ", max(0, width-uniseg.StringWidth(string(p))))
	if f.Flag('-') {
		_, _ = fmt.Fprint(f, string(p), padding)
	} else {
		_, _ = fmt.Fprint(f, padding, string(p))
	}
}

// Calls returns so many calls to Gemini.
func Calls(n int) words.Message { return words.Count(n, "console.calls", "call", "calls") }

// Dollars formats an amount so that a small one does not read as nothing.
func Dollars(usd float64) string {
	if usd > 0 && usd < 1 {
		return fmt.Sprintf("$%.4f", max(usd, 0.0001))
	}
	return english.Sprintf("$%.2f", usd)
}

// ShellWord quotes an argument, if need be, for a command that a person is told to run.
func ShellWord(s string) string {
	if strings.ContainsAny(s, " ?#&*()[]$;'\"") {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	return s
}

// Plain keeps text from a cell or a model from steering the terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
