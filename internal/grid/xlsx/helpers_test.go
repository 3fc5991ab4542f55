package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	namespaces = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	sheetPart  = "xl/worksheets/sheet1.xml"
	sheetLinks = "xl/worksheets/_rels/sheet1.xml.rels"
)

// rels takes each relation's kind and target, and numbers them from r0.
func rels(kindsAndTargets ...string) string {
	var text strings.Builder
	for i := 0; i < len(kindsAndTargets); i += 2 {
		mode := ""
		if kindsAndTargets[i] == "hyperlink" {
			mode = ` TargetMode="External"`
		}
		fmt.Fprintf(&text, `<Relationship Id="r%d" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target="%s"%s/>`, i/2, kindsAndTargets[i], kindsAndTargets[i+1], mode)
	}
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + text.String() + "</Relationships>"
}

func workbookPart(before, after string) string {
	return `<workbook ` + namespaces + `>` + before + `<sheets><sheet name="Data" sheetId="1" r:id="r0"/></sheets>` + after + `</workbook>`
}

type parts map[string]string

// handmade stores a workbook of one tab, whose XML is given from its rows on, with some parts added or replaced.
func handmade(t testing.TB, rows, after string, more parts) string {
	t.Helper()
	all := parts{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"_rels/.rels":         rels("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml":     workbookPart("", ""),
		"xl/_rels/workbook.xml.rels": rels("worksheet", "worksheets/sheet1.xml", "styles", "/xl/styles.xml", "sharedStrings", "sharedStrings.xml",
			"sheetMetadata", "metadata.xml", "rdRichValue", "rich/values.xml", "rdRichValueStructure", "rich/structures.xml", "richValueRel", "rich/rel.xml", "cellImage", "cellimages.xml"),
		"xl/styles.xml": `<styleSheet ` + namespaces + `><cellXfs><xf numFmtId="0"/></cellXfs></styleSheet>`,
		sheetPart:       `<worksheet ` + namespaces + `><sheetData>` + rows + `</sheetData>` + after + `</worksheet>`,
	}
	maps.Copy(all, more)
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		w, err := archive.Create(name)
		must(t, err)
		_, err = w.Write([]byte(all[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return store(t, content.Bytes())
}

func store(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "book.xlsx")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

// textRows spells rows such as "a|b" as XML.
func textRows(rows ...string) (text string) {
	for _, row := range rows {
		text += "<row>"
		for cell := range strings.SplitSeq(row, "|") {
			text += `<c t="inlineStr"><is><t>` + cell + `</t></is></c>`
		}
		text += "</row>"
	}
	return text
}

// byExcelize stores rows as another program writes them.
func byExcelize(t testing.TB, rows [][]string) string {
	t.Helper()
	f := excelize.NewFile()
	for i, row := range rows {
		must(t, f.SetSheetRow("Sheet1", grid.A1(i, 0), &row))
	}
	content, err := f.WriteToBuffer()
	must(t, err)
	return store(t, content.Bytes())
}

func open(t testing.TB, path string) *Book {
	t.Helper()
	b, err := Open(t.Context(), path, Options{Inputs: []string{"In"}})
	must(t, err)
	return b
}

func readAll(t testing.TB, b *Book) *grid.Grid {
	t.Helper()
	tabs, err := b.Tabs(t.Context())
	must(t, err)
	g, err := b.Read(t.Context(), tabs[0].ID, grid.Rows(0, grid.End))
	must(t, err)
	return g
}

// show gives what each cell means as a file's, with | between cells and / between rows.
func show(g *grid.Grid) string {
	var lines []string
	for index := range g.Height {
		var cells []string
		for _, cell := range g.Row(index).All() {
			cells = append(cells, cell.AsFiles().Meaning())
		}
		lines = append(lines, strings.TrimRight(strings.Join(cells, "|"), "|"))
	}
	return strings.Join(lines, "/")
}

func wantShown(t *testing.T, path, want string) {
	t.Helper()
	if got := show(readAll(t, open(t, path))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantRefused(t *testing.T, err error, id string) {
	t.Helper()
	if p := problem.From(err); p == nil || p.Words.ID != id {
		t.Errorf("got %v, want the problem %s", err, id)
	}
}

func answer(t testing.TB, b *Book, known *grid.Grid, text string, rows ...int) (grid.Applied, error) {
	t.Helper()
	return b.Apply(t.Context(), grid.Batch{Known: known, Inputs: []int{0}, Rows: rows, Edit: func(grid.Row) []grid.Change {
		return []grid.Change{{Column: 1, Cell: grid.TextCell(text)}}
	}})
}
