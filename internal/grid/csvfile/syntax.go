package csvfile

import (
	"strings"

	"github.com/rowcall/rowcall/internal/words"
)

// A syntax splits text into fields at any of its separators. Package encoding/csv cannot stand in:
// it drops blank lines, rewrites line ends inside cells and does not tell how a field was spelled.
type syntax struct {
	separator string
	stops     string // the separator and the line ends
}

func syntaxOf(separator string) syntax {
	return syntax{separator: separator, stops: separator + "\r\n"}
}

var errQuote = words.New("csv.open_quote", `opens a quote (") that does not close at the end of a cell; `+
	`close it, or put the whole cell in quotes and double each quote inside`)

// A field is one cell as the file spells it.
type field struct {
	raw    string
	quoted bool
	stray  bool // it starts with a quote that does not close, as text may in a file of tabs
}

func (f field) value() string {
	if !f.quoted {
		return f.raw
	}
	inside := strings.Trim(f.raw, " ")
	return strings.ReplaceAll(inside[1:len(inside)-1], `""`, `"`)
}

// field returns the field that text starts with.
func (s syntax) field(text string) (field, error) {
	stray := false
	open := len(text) - len(strings.TrimLeft(text, " "))
	if strings.HasPrefix(text[open:], `"`) {
		closed := closingQuote(text, open+1)
		if closed >= 0 {
			rest := strings.TrimLeft(text[closed+1:], " ")
			if rest == "" || strings.Contains(s.stops, rest[:1]) {
				return field{raw: text[:len(text)-len(rest)], quoted: true}, nil
			}
		}
		// Text that merely starts with a quotation is plain, unless that leaves its end in doubt.
		if stray = closed < 0 || strings.ContainsAny(text[:closed], s.stops); stray && s.separator != "\t" {
			return field{}, errQuote
		}
	}
	if end := strings.IndexAny(text, s.stops); end >= 0 {
		text = text[:end]
	}
	return field{raw: text, stray: stray}, nil
}

func closingQuote(text string, from int) int {
	for {
		at := strings.IndexByte(text[from:], '"')
		if at < 0 {
			return -1
		}
		if from += at; !strings.HasPrefix(text[from+1:], `"`) {
			return from
		}
		from += 2
	}
}

// closesStray reports whether a field would be read as the end of a stray one before it, as does one in quotes that starts with a line end.
func (s syntax) closesStray(raw string) bool {
	f, _ := s.field(`"` + s.separator + raw)
	return f.quoted
}

// record calls each with every field of the record that text starts with, and that field's offset.
// It returns the record's length without its line end, or the offset of the field that failed.
func (s syntax) record(text string, each func(f field, at int) error) (int, error) {
	for at := 0; ; at++ {
		f, err := s.field(text[at:])
		if err == nil {
			err = each(f, at)
		}
		if err != nil {
			return at, err
		}
		if at += len(f.raw); at == len(text) || lineEnd(text[at:]) != "" {
			return at, nil
		}
	}
}

// split returns the spellings of a valid record's fields, and its line end.
func (s syntax) split(record string) (fields []string, end string) {
	length, _ := s.record(record, func(f field, _ int) error {
		fields = append(fields, f.raw)
		return nil
	})
	return fields, record[length:]
}

// fields appends a valid record's fields to a list.
func (s syntax) fields(list []field, record string) []field {
	_, _ = s.record(record, func(f field, _ int) error {
		list = append(list, f)
		return nil
	})
	return list
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// nextLine returns what follows the first line end in text.
func nextLine(text string) string {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !isLineEnd(r) })
	return text[len(lineEnd(text)):]
}

// lineEnd returns the line end that text starts with, if any.
func lineEnd(text string) string {
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(text, end) {
			return end
		}
	}
	return ""
}

// lineAt returns the number of the line that holds an offset, from 1.
func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// quote spells a value as a field. Every common separator gets quotes, not only
// this file's, so that an answer never changes which one the file seems to use.
func (s syntax) quote(value string) string {
	if !strings.ContainsAny(value, `"`+separators+s.stops) {
		return value
	}
	return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
}
