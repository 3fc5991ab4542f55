package csvfile

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
)

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// Each file gets a column N, and the answer x in its last row.
var forms = map[string]struct {
	encoding             string
	header               int
	content, cells, want string
}{
	"plain":            {"", 0, "A,B\n1,2\n", "A|B/1|2", "A,B,N\n1,2,x\n"},
	"no final newline": {"", 0, "A,B\r\n1,2", "A|B/1|2", "A,B,N\r\n1,2,x"},
	"mixed line ends":  {"", 0, "A,B\r1,2\n3,4\r\n", "A|B/1|2/3|4", "A,B,N\r1,2,\n3,4,x\r\n"},
	"byte order mark":  {"shift_jis", 0, "\uFEFF\"A\",B\n売,2\n", "A|B/売|2", "\uFEFF\"A\",B,N\n売,2,x\n"},
	"quotes":           {"", 0, "A,B\n\"007\", \"a\r\n\"\"b\"\"\" \n", "A|B/007|a\r\n\"b\"", "A,B,N\n\"007\", \"a\r\n\"\"b\"\"\" ,x\n"},
	"bare quotes":      {"", 0, "A\tB\n\"So\" good\t5\" nail\n", `A|B/"So" good|5" nail`, "A\tB\tN\n\"So\" good\t5\" nail\tx\n"},
	"decimal commas":   {"", 0, "A;B, EUR\n1;2,5\n", "A|B, EUR/1|2,5", "A;B, EUR;N\n1;2,5;x\n"},
	"lists in cells":   {"", 0, "A,B\na;b;c,1\nd;e;f,2\n", "A|B/a;b;c|1/d;e;f|2", "A,B,N\na;b;c,1,\nd;e;f,2,x\n"},
	"commas in quotes": {"", 0, "A;B\n1;\"a,\nb,\nc,\nd,\"\n", "A|B/1|a,\nb,\nc,\nd,", "A;B;N\n1;\"a,\nb,\nc,\nd,\";x\n"},
	"sep line":         {"", 0, "sep=|\nA|B\n1,1|2\n", "A|B/1,1|2", "sep=|\nA|B|N\n1,1|2|x\n"},
	"titles":           {"", 2, "May, 2026\n\nA;B\n1;2\n", "May, 2026//A|B/1|2", "May, 2026\n\nA;B;N\n1;2;x\n"},
	"titled decimals":  {"", 2, "May, June\nSum: 1,5\nA;B\n1;2,5\n3;4,5\n", "May, June/Sum: 1,5/A|B/1|2,5/3|4,5", "May, June\nSum: 1,5\nA;B;N\n1;2,5;\n3;4,5;x\n"},
	"one column":       {"", 0, "A\na; b\n\nc; d\n", "A/a; b//c; d", "A,N\na; b,\n\nc; d,x\n"},
	"short rows":       {"", 0, "A,B\n1\n2\n", "A|B/1/2", "A,B,N\n1\n2,,x\n"},
	"trailing commas":  {"", 0, "A,B,\n1,2,\"\"\n", "A|B|/1|2|", "A,B,N,\n1,2,x,\"\"\n"},
	"UTF-16":           {"", 0, inUTF16("A\tB\r\n売😀\t2\r\n"), "A|B/売😀|2", inUTF16("A\tB\tN\r\n売😀\t2\tx\r\n")},
	"both codes for 髙": {"Shift_JIS", 0, "A,B\n\xee\xe0\xfb\xfc,\x95\x5c\n", "A|B/髙髙|表", "A,B,N\n\xee\xe0\xfb\xfc,\x95\x5c,x\n"},
	"Windows-1252":     {"windows-1252", 0, "A;B\ncaf\xe9;2\n", "A|B/café|2", "A;B;N\ncaf\xe9;2;x\n"},
}

func usedWidth(g *grid.Grid) (width int) {
	for _, row := range g.Rows {
		for column, cell := range row.All() {
			if cell != (grid.Cell{}) {
				width = max(width, column+1)
			}
		}
	}
	return width
}

func TestAFileKeepsItsForm(t *testing.T) {
	t.Parallel()
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := tempFile(t, form.content)
			f := mustOpen(t, path, Options{Encoding: form.encoding})
			g := readAll(t, f)
			if got := show(g); got != form.cells {
				t.Fatalf("got cells %q, want %q", got, form.cells)
			}
			columns := grid.NewColumns{Header: form.header, At: usedWidth(g), Names: []string{"N"}}
			must(t, f.AddColumns(t.Context(), columns))
			must(t, f.AddColumns(t.Context(), columns))
			batch := batchOf(readAll(t, f), columns.At, grid.TextCell("x"), g.Height-1)
			batch.Header = form.header
			_, err := f.Apply(t.Context(), batch)
			must(t, err)
			must(t, f.Release(t.Context()))
			wantContent(t, path, form.want)
		})
	}
}

func TestAnAnswerIsStoredSafelyAndReadsBackAsGiven(t *testing.T) {
	t.Parallel()
	text := grid.TextCell
	for _, test := range []struct {
		encoding string
		answer   grid.Cell
		stored   string
		escaped  int
	}{
		{"", text("=1+1"), "'=1+1", 0},
		{"", text("+1"), "'+1", 0},
		{"", text("- item"), "'- item", 0},
		{"", text("@SUM(1)"), "'@SUM(1)", 0},
		{"", text("＝1"), "'＝1", 0},
		{"", text(" \u200b=1"), "' \u200b=1", 0},
		{"", text("\tx"), "\"'\tx\"", 0},
		{"", text("\rx"), "\"'\rx\"", 0},
		{"", text("'=1"), "''=1", 0},
		{"", text("'tis"), "'tis", 0},
		{"", text("#N/A"), "'#N/A", 0},
		{"", text("a;=1"), `"a;=1"`, 0},
		{"", text("&#128512;😀"), `"&#128512;😀"`, 0},
		{"", grid.NumberCell(-2.5), "-2.5", 0},
		{"", grid.BoolCell(true), "TRUE", 0},
		{"cp932", text("表😀"), "\"\x95\x5c&#128512;\"", 1},
		{"shift_jis", text("&#128512;"), `"&#38;#128512;"`, 0},
	} {
		path := tempFile(t, "A,B\n1,\n")
		f := mustOpen(t, path, Options{Encoding: test.encoding})
		applied, err := f.Apply(t.Context(), batchOf(readAll(t, f), 1, test.answer, 1))
		must(t, err)
		must(t, f.Release(t.Context()))
		wantContent(t, path, "A,B\n1,"+test.stored+"\n")
		reopened := mustOpen(t, path, Options{Encoding: test.encoding})
		for _, row := range []grid.Row{applied.Written[0], readAll(t, f).Row(1), readAll(t, reopened).Row(1)} {
			if got, want := row.At(1), text(test.answer.Entered); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if got := f.Escaped(); got != test.escaped {
			t.Errorf("%q: got %d escaped cells, want %d", test.answer.Entered, got, test.escaped)
		}
	}
}

func TestASavedFormulaErrorIsFailed(t *testing.T) {
	t.Parallel()
	row := readAll(t, mustOpen(t, tempFile(t, "A,B\n#DIV/0!,#1 fan\n"), Options{})).Row(1)
	if !row.At(0).Failed || row.At(1).Failed {
		t.Errorf("got %+v, want only the first cell failed", row)
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		content, encoding string
		words             []string
	}{
		{"", "", []string{"empty"}},
		{"\uFEFF\r\n", "", []string{"empty"}},
		{"PK\x03\x04\x14\x00", "", []string{"workbook"}},
		{"A,B\n\"a\nb\",\"open\n", "", []string{"line 3", "quote"}},
		{"A,B\n1,\"open\n2,\"next\"\n", "", []string{"line 2", "quote"}},
		{"A,B\r\n1,2\r\n\x95\x5c,3\r\n", "", []string{"line 3", "encoding field"}},
		{"A,B\n\x95,3\n", "shift_jis", []string{"line 2", "shift_jis", "encoding field"}},
		{inUTF16("A,B\n")[2:], "", []string{"line 1", "encoding field"}},
		{inUTF16("A,B\n") + "\x00\xd8a\x00", "", []string{"line 2", "utf-16le"}},
		{"A,B\n", "klingon", []string{`"klingon"`, "set encoding"}},
	} {
		_, err := Open(tempFile(t, test.content), Options{Encoding: test.encoding})
		wantProblem(t, err, test.words...)
	}

	large := tempFile(t, "A,B\n")
	must(t, os.Truncate(large, disk.MaxBytes+1))
	for path, word := range map[string]string{large: "limit", t.TempDir(): "not an ordinary file", filepath.Join(t.TempDir(), "x.csv"): "no file"} {
		_, err := Open(path, Options{})
		wantProblem(t, err, word)
	}
}

func TestASeparatorOutsideQuotesIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	const content = "ID,Review\n1,fine\n2,good, but slow\n"
	path := tempFile(t, content)
	f := mustOpen(t, path, Options{})
	wantProblem(t, f.AddColumns(t.Context(), grid.NewColumns{At: 3, Names: []string{"N"}}), "line 3", "quotes")
	_, err := f.Apply(t.Context(), batchOf(readAll(t, f), 1, grid.TextCell("x"), 1))
	wantProblem(t, err, "line 3")
	must(t, f.Release(t.Context()))
	wantContent(t, path, content)
}

func sameText(a, b grid.Cell) bool { return a == b || blank(a.Shown) && blank(b.Shown) }

// Whatever parses is written back byte for byte, and takes an answer with no other cell changed.
func FuzzRoundTrip(f *testing.F) {
	for _, form := range forms {
		f.Add(form.content, "=\"a,\n&#38;#1;😀", form.encoding != "")
	}
	f.Fuzz(func(t *testing.T, content, answer string, legacy bool) {
		encoding := map[bool]string{true: "shift_jis"}[legacy]
		d, err := parse("f.csv", content, Options{Encoding: encoding})
		if err != nil || !utf8.ValidString(answer) {
			return
		}
		if got, err := d.content(); err != nil || got != content || d.size() != len(content) {
			t.Fatalf("got %q, %v; want the content unchanged", got, err)
		}
		rows := d.rows()
		last, column := len(rows)-1, max(1, usedWidth(&grid.Grid{Rows: rows}))
		changes := []grid.Change{{Column: column, Cell: grid.TextCell(answer)}}
		d.edit(last, 0, changes)
		rows[last] = rows[last].With([]grid.Change{{Column: column, Cell: cellOf(guard(changes[0].Cell))}})
		edited := &document{charset: d.charset, syntax: d.syntax, prelude: d.prelude}
		err = edited.readRecords(d.prelude + strings.Join(d.records, ""))
		got := edited.rows()
		if err != nil || !slices.EqualFunc(got, rows, func(a, b grid.Row) bool { return slices.EqualFunc(a.Cells(), b.Cells(), sameText) }) {
			t.Fatalf("got %+v, %v; want %+v", got, err, rows)
		}
	})
}

func FuzzReadsWhatTheStandardLibraryWrites(f *testing.F) {
	f.Add("a,b", " \"c\"\n", "d;e;f\t", uint8(0))
	f.Add("1,5", "x\r\ny", "売", uint8(1))
	f.Fuzz(func(t *testing.T, a, b, c string, pick uint8) {
		if !utf8.ValidString(a + " " + b + " " + c) {
			return
		}
		table := [][]string{{"A", "B", "C"}, {a, b, c}, {c, a, b}}
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.Comma = rune(separators[int(pick)%len(separators)])
		must(t, w.WriteAll(table))
		d, err := parse("f.csv", content.String(), Options{})
		must(t, err)
		rows := d.rows()
		if !slices.EqualFunc(rows, table, func(row grid.Row, want []string) bool {
			return slices.EqualFunc(row.Cells(), want, func(got grid.Cell, want string) bool { return sameText(got, cellOf(want)) })
		}) {
			t.Fatalf("got %+v, want %q", rows, table)
		}
	})
}
