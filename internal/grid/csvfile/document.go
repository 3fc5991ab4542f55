package csvfile

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A document is a file's text, cut into records so that an edit respells only its own fields.
type document struct {
	charset  *charset
	syntax   syntax
	prelude  string   // the byte order mark and the sep= line
	declared bool     // it has a sep= line, so it is written for spreadsheets and its quotes are meant
	records  []string // one for each row, with its line end
	widest   int      // the most fields that a record had when it was read
	used     int      // the columns up to the last that has any text
	strays   bool     // a field starts with a quote that does not close

	cells  []grid.Cell // room in which to cut a record
	starts []int
}

// parse reads the content of the file with this name.
func parse(name, content string, opts Options) (*document, error) {
	charset, err := charsetOf(opts.Encoding, content)
	if err != nil {
		return nil, err
	}
	d := &document{charset: charset}
	if err := d.read(name, content, opts); err != nil {
		return nil, inFile(name, err)
	}
	return d, nil
}

func inFile(name string, fault error) error {
	return problem.New(problem.BadSheet, "csv.in_file", "%s: %v", name, fault)
}

func onLine(line int, fault error) error { return words.New("csv.on_line", "line %d %v", line, fault) }

func (d *document) read(name, content string, opts Options) error {
	if strings.HasPrefix(content, "PK\x03\x04") || strings.HasPrefix(content, "\xd0\xcf\x11\xe0") {
		return words.New("csv.workbook", "this is a workbook or an archive, whatever its name says; if it is an Excel workbook, end its name in .xlsx, or else open it and save it as CSV UTF-8")
	}
	text, err := d.charset.unwrap(content)
	if err != nil {
		return err
	}
	body := strings.TrimPrefix(text, byteOrderMark)
	if match := sepLine.FindStringSubmatch(body); match != nil {
		d.syntax, d.declared, body = syntaxOf(strings.Clone(match[1])), true, body[len(match[0]):]
	} else {
		d.syntax = syntaxOf(d.settleSeparator(name, body, opts))
	}
	d.prelude = strings.Clone(text[:len(text)-len(body)]) // so that the text can go once every record is edited
	if strings.TrimSpace(body) == "" {
		return words.New("csv.empty", "the file is empty; it needs a header and some rows")
	}
	if nul := strings.IndexByte(text, 0); nul >= 0 && lineAt(text, nul) == 1 { // UTF-16 passes for valid UTF-8
		return d.charset.invalid(1)
	}
	return d.readRecords(text)
}

var errBytes = errors.New("invalid bytes")

// walk shows each field of a text to one function and then, with its line end, each record to another.
func (d *document) walk(text string, each func(field, int) error, ended func(record string)) error {
	for at := len(d.prelude); at < len(text); {
		length, err := d.syntax.record(text[at:], each)
		if errors.Is(err, errBytes) {
			return d.charset.invalid(lineAt(text, at+length))
		} else if err != nil {
			return onLine(lineAt(text, at+length), err)
		}
		length += len(lineEnd(text[at+length:]))
		ended(text[at : at+length])
		at += length
	}
	return nil
}

func (d *document) readRecords(text string) error {
	height, err := d.measure(text)
	if err != nil {
		return err
	}
	d.records = make([]string, 0, height)
	width := 0
	return d.walk(text, func(f field, _ int) error {
		stored, valid := d.charset.decode(f.value())
		if !valid {
			return errBytes
		}
		d.strays = d.strays || f.stray
		if width++; width > d.used && !blank(stored) {
			d.used = width
		}
		return nil
	}, func(record string) {
		d.records, d.widest, width = append(d.records, record), max(d.widest, width), 0
	})
}

func (d *document) width(index int) (width int) {
	_, _ = d.syntax.record(d.records[index], func(field, int) error {
		width++
		return nil
	})
	return width
}

// insert adds empty fields to every record that reaches a column. Titles and blank lines stay short.
func (d *document) insert(column, count int) {
	if column < d.used {
		d.used += count
	}
	gap := make([]string, count)
	for index, record := range d.records {
		if fields, end := d.syntax.split(record); len(fields) >= column && record != end {
			d.records[index] = strings.Join(slices.Insert(fields, column, gap...), d.syntax.separator) + end
		}
	}
}

// edit makes changes to a record, which it pads to a width. It counts the cells that needed references.
func (d *document) edit(index, width int, changes []grid.Change) (escapes int) {
	cells := make([]spelled, 0, 8)
	for _, change := range changes {
		raw, escaped := d.charset.encode(guard(change.Cell))
		if change.Cell.Kind != grid.Number || strings.Contains(raw, d.syntax.separator) {
			raw = d.syntax.quote(raw)
		}
		if cells = append(cells, spelled{change.Column, raw}); escaped {
			escapes++
		}
	}
	d.put(index, width, cells)
	return escapes
}

// spelled is a cell as it will stand in the file.
type spelled struct {
	column int
	raw    string
}

// put gives a record some cells, and if there are any pads it to a width.
func (d *document) put(index, width int, cells []spelled) {
	if d.strays && d.disturbsStrays(index, cells) {
		d.quoteStrays()
	}
	fields, end := d.syntax.split(d.records[index])
	for _, c := range cells {
		fields = append(fields, make([]string, max(0, max(width, c.column+1)-len(fields)))...)
		fields[c.column], d.used = c.raw, max(d.used, c.column+1)
	}
	d.records[index] = strings.Join(fields, d.syntax.separator) + end
}

// disturbsStrays reports whether some cells could let a stray quote close: by a quote of theirs, or without one that they replace.
func (d *document) disturbsStrays(index int, cells []spelled) bool {
	fields, _ := d.syntax.split(d.records[index])
	return slices.ContainsFunc(cells, func(c spelled) bool {
		return d.syntax.closesStray(c.raw) || c.column < len(fields) && strings.Contains(fields[c.column], `"`)
	})
}

// quoteStrays respells the fields that start with a quote which does not close, so that no later one can close it.
func (d *document) quoteStrays() {
	d.strays = false
	for index, record := range d.records {
		for column, f := range d.syntax.fields(nil, record) {
			if f.stray {
				d.put(index, 0, []spelled{{column, d.syntax.quote(f.raw)}})
			}
		}
	}
}

// write gives w the file's content.
func (d *document) write(w io.Writer) error {
	w, finish := d.charset.wrapper(w)
	_, err := io.WriteString(w, d.prelude)
	for i := 0; i < len(d.records) && err == nil; i++ {
		_, err = io.WriteString(w, d.records[i])
	}
	return errors.Join(err, finish())
}

// size returns the length of the file's content.
func (d *document) size() int {
	size := d.charset.wrappedSize(d.prelude)
	for _, record := range d.records {
		size += d.charset.wrappedSize(record)
	}
	return size
}

func (d *document) content() (string, error) {
	var content strings.Builder
	content.Grow(d.size())
	err := d.write(&content)
	return content.String(), err
}
