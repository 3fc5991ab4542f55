package csvfile

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A charset is a file's encoding. A legacy one is decoded cell by cell and the rest of the file
// is left as bytes, because a round trip changes some: Shift_JIS has two codes for 髙.
type charset struct {
	name   string
	legacy encoding.Encoding // nil for Unicode
	utf16  encoding.Encoding // if set, the file is held as UTF-8, which loses nothing
	held   map[rune]bool     // what legacy is known to hold, or not to
}

const byteOrderMark = "\uFEFF"

// charsetOf returns the encoding that a file's byte order mark declares, or else the named one.
func charsetOf(name, content string) (*charset, error) {
	switch {
	case name == "" || strings.HasPrefix(content, byteOrderMark):
		name = "utf-8"
	case strings.EqualFold(name, "cp932"):
		name = "shift_jis" // as Windows and Python call it
	}
	switch {
	case strings.HasPrefix(content, "\xff\xfe"):
		name = "utf-16le"
	case strings.HasPrefix(content, "\xfe\xff"):
		name = "utf-16be"
	}
	named, err := htmlindex.Get(name)
	if err == nil {
		name, err = htmlindex.Name(named)
	}
	switch {
	case err != nil || name == "replacement" || name == "iso-2022-jp": // whose characters contain commas and quotes
		return nil, problem.New(problem.BadJob, "csv.encoding", "rowcall cannot read the encoding %q; set encoding to one such as utf-8, shift_jis, euc-jp or windows-1252", name)
	case named == unicode.UTF8:
		return &charset{name: name}, nil
	case strings.HasPrefix(name, "utf-16"):
		return &charset{name: name, utf16: named}, nil
	}
	return &charset{name: name, legacy: named, held: map[rune]bool{}}, nil
}

// unwrap returns a file's content in a form where separators, quotes and line ends are single bytes.
func (c *charset) unwrap(content string) (string, error) {
	if c.utf16 == nil {
		return content, nil
	}
	text, _ := c.utf16.NewDecoder().String(content) // what is invalid becomes U+FFFD
	if back, _ := c.utf16.NewEncoder().String(text); back != content {
		return "", c.invalid(lineAt(text, max(0, strings.IndexRune(text, utf8.RuneError))))
	}
	return text, nil
}

func (c *charset) wrap(text []byte) ([]byte, error) {
	if c.utf16 == nil {
		return text, nil
	}
	return c.utf16.NewEncoder().Bytes(text)
}

// wrapper returns a writer that wraps its text, and the function that ends it.
func (c *charset) wrapper(w io.Writer) (_ io.Writer, finish func() error) {
	if c.utf16 == nil {
		return w, func() error { return nil }
	}
	encoder := transform.NewWriter(w, c.utf16.NewEncoder())
	return encoder, encoder.Close
}

func (c *charset) wrappedSize(text string) (size int) {
	if c.utf16 == nil {
		return len(text)
	}
	for _, r := range text {
		size += 2 * utf16.RuneLen(r)
	}
	return size
}

func (c *charset) invalid(line int) error {
	return words.New("csv.invalid", "line %d is not valid %s; set the job's encoding field to the file's encoding "+
		"(such as shift_jis or windows-1252), or save the file as CSV UTF-8", line, c.name)
}

// WrongEncoding reports whether a file was refused because it is not in the encoding that it was opened in.
func WrongEncoding(err error) bool {
	p := problem.From(err)
	return p != nil && slices.ContainsFunc(p.Words.Args, func(m words.Message) bool { return m.ID == "csv.invalid" })
}

// reference matches a character written as in HTML, or the escaped & of text that only looks like one.
var reference = regexp.MustCompile(`&#38;#\d+;|&#\d+;`)

// decode returns a cell's text, and whether its bytes were valid.
func (c *charset) decode(value string) (string, bool) {
	if c.legacy == nil {
		return value, utf8.ValidString(value)
	}
	if !ascii(value) {
		value, _ = c.legacy.NewDecoder().String(value) // what is invalid becomes U+FFFD
		if strings.ContainsRune(value, utf8.RuneError) {
			return "", false
		}
	}
	if !strings.Contains(value, "&#") {
		return value, true
	}
	return reference.ReplaceAllStringFunc(value, func(match string) string {
		if rest, escaped := strings.CutPrefix(match, "&#38;#"); escaped {
			return "&#" + rest
		}
		if n, err := strconv.ParseInt(match[2:len(match)-1], 10, 32); err == nil && utf8.ValidRune(rune(n)) && !c.holds(rune(n)) {
			return string(rune(n))
		}
		return match
	}), true
}

// encode is the inverse of decode. A character that the encoding lacks is written as
// a reference such as &#128512;, so a paid answer is never damaged or refused.
func (c *charset) encode(text string) (value string, escaped bool) {
	if c.legacy == nil {
		return text, false
	}
	var holdable strings.Builder
	for _, r := range reference.ReplaceAllStringFunc(text, func(match string) string { return "&#38;" + match[1:] }) {
		if c.holds(r) {
			holdable.WriteRune(r)
		} else {
			fmt.Fprintf(&holdable, "&#%d;", r)
			escaped = true
		}
	}
	value, _ = c.legacy.NewEncoder().String(holdable.String()) // it holds every character
	return value, escaped
}

func (c *charset) holds(r rune) bool {
	if r < utf8.RuneSelf {
		return true
	}
	held, known := c.held[r]
	if !known {
		encoded, err := c.legacy.NewEncoder().String(string(r))
		back, _ := c.legacy.NewDecoder().String(encoded)
		held = err == nil && back == string(r) && r != utf8.RuneError
		c.held[r] = held
	}
	return held
}

func ascii(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
