package xlsx

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/booktest"
)

func TestItIsABook(t *testing.T) {
	t.Parallel()
	booktest.RunAtEdge(t, func(t *testing.T, rows [][]string) (func() grid.Book, string) {
		path := byExcelize(t, rows)
		return func() grid.Book { return open(t, path) }, "Items"
	})
}

// Fingerprints hash these texts, so none may change, whatever a new excelize would show.
func TestNumbersAreShownOnceAndForAll(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ format, value, want string }{
		{"0", "0.30000000000000004", "0.3"},
		{"0", "4901234567894", "4901234567894"},
		{"0", "4.901234567894E+12", "4901234567894"},
		{"0", "1234567890123456789", "1234567890123456789"},
		{"1", "1234567890123456789", "1234567890123456789"},
		{"0", "6.02E+23", "6.02E+23"},
		{"11", "4901234567894", "4901234567894"},
		{"49", "12.5", "12.5"},
		{"3", "-1234.5", "-1,235"},
		{"10", "0.1234", "12.34%"},
		{"38", "-1234", "-1,234"},
		{"14", "45659", "2025-01-02"},
		{"22", "45659.5", "2025-01-02 12:00"},
		{"17", "45659", "Jan-2025"},
		{"20", "0.385416666666667", "9:15"},
		{"46", "1.5", "36:00:00"},
		{"57", "45659", "R7.1.2"},
		{"58", "45659", "令和7年1月2日"},
		{"31", "45659", "2025年1月2日"},
		{"55", "45659", "2025年1月"},
		{"56", "45659", "1月2日"},
		{"32", "0.385416666666667", "9時15分"},
		{"14", "-5", "-5"},
		{"dd/mm/yyyy", "45659", "2025-01-02"},
		{"m/d/yy\\ h:mm\\ AM/PM;@", "45659.75", "2025-01-02 18:00"},
		{"mmm\\-yy", "45659", "Jan-2025"},
		{"yy/m/d", "45659", "2025-01-02"},
		{"m/d(aaa)", "45659", "2025-01-02(木)"},
		{"yyyy/m/d", "45659", "2025/1/2"},
		{"yyyy/m/d(aaa)", "45659", "2025/1/2(木)"},
		{`m"月"d"日"\ aaaa`, "45659", "1月2日 木曜日"},
		{`[$-409]mmmm\ d\,\ yyyy;@`, "45659", "January 2, 2025"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "45659", "2025-01-02"},
		{`[$]ggge"年"m"月"d"日";@`, "43585", "平成31年4月30日"},
		{`[$-411]ggge"年"m"月"d"日"`, "43586", "令和1年5月1日"},
		{`[$-ja-JP-x-gannen]ggge"年"m"月"d"日";@`, "43586", "令和元年5月1日"},
		{`gee.mm.dd`, "32515", "S64.01.07"},
		{`[<=999]000;[<=9999]000\-00;000\-0000`, "600001", "060-0001"},
		{"00000", "42", "00042"},
		{`"¥"#,##0;[Red]"¥"\-#,##0`, "-1234", "¥-1,234"},
		{`[$¥-411]#,##0`, "1234", "¥1,234"},
		{`#,##0;"▲ "#,##0`, "-1234", "▲ 1,234"},
		{`#,##0;[Red]#,##0`, "-1234", "-1,234"},
		{`#,##0_);\(#,##0\)`, "-1234", "-1,234"},
		{`\$#,##0_);"($"#,##0\)`, "-1234", "-$1,234"},
		{`0"(net)";\-0"(net)"`, "-3", "-3(net)"},
		// As LibreOffice in Japan saves the formats 14, 22, 15, 31, 56 and 57.
		{`yyyy/mm/dd`, "45659", "2025-01-02"},
		{`yyyy/mm/dd\ h:mm`, "45659.375", "2025-01-02 09:00"},
		{`dd\-mmm\-yy`, "45659", "2-Jan-2025"},
		{`yyyy\年mm\月dd\日`, "45659", "2025年1月2日"},
		{`mm\月dd\日`, "45659", "1月2日"},
		{`[$-1030411]ge\.mm\.dd`, "45659", "R7.1.2"},
		{`mm\月dd\日\ h:mm`, "45659.375", "1月2日 9:00"},
		{`_ * #,##0_ ;_ * \-#,##0_ ;_ * "-"_ ;_ @_ `, "0", "-"},
		{`#,##0,"千円"`, "1234567", "1,235千円"},
		{`General"個"`, "3", "3個"},
		{`0.0\ "days"`, "3", "3.0 days"},
	} {
		id, declared := c.format, ""
		if n, err := strconv.Atoi(c.format); err != nil || strconv.Itoa(n) != c.format {
			id, declared = "164", `<numFmts><numFmt numFmtId="164" formatCode="`+html.EscapeString(c.format)+`"/></numFmts>`
		}
		path := handmade(t, `<row><c s="1"><v>`+c.value+`</v></c></row>`, "", parts{
			"xl/styles.xml": `<styleSheet>` + declared + `<cellXfs><xf/><xf numFmtId="` + id + `"/></cellXfs></styleSheet>`,
		})
		if cell := readAll(t, open(t, path)).Row(0).At(0); cell.Meaning() != c.want || cell.Kind != grid.Number {
			t.Errorf("%s in %s: got %q of kind %d, want the number %q", c.value, c.format, cell.Meaning(), cell.Kind, c.want)
		}
	}
}

func TestADayIsTheSameNumberHoweverItIsStored(t *testing.T) {
	t.Parallel()
	g := readAll(t, open(t, handmade(t, `<row><c s="1"><v>44197</v></c><c t="d"><v>2025-01-02</v></c><c s="1" t="d"><v>2025-01-02T00:00:00Z</v></c></row>`, "", parts{
		"xl/workbook.xml": workbookPart(`<workbookPr date1904="1"/>`, ""),
		"xl/styles.xml":   `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`,
	})))
	for column := range 3 {
		if cell := g.Row(0).At(column); cell.Shown != "2025-01-02" || cell.Entered != "45659" {
			t.Errorf("column %d: got %+v", column, cell)
		}
	}
}

func TestTextIsReadWholeAndWithoutFurigana(t *testing.T) {
	t.Parallel()
	wantShown(t, handmade(t, `<row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>`, "", parts{
		"xl/sharedStrings.xml": `<x:sst xmlns:x="x"><x:si><x:t>東京</x:t><x:rPh><x:t>トウキョウ</x:t></x:rPh></x:si>` +
			`<x:si><x:r><x:rPr><x:b/></x:rPr><x:t>a </x:t></x:r><x:r><x:t>b</x:t></x:r></x:si><x:si><x:t>_x000D__x005F_x0041__xD83D__xDE00_</x:t></x:si></x:sst>`,
	}), "/|東京|a b|\r_x0041_😀")
}

func TestComputedCellsAreKnown(t *testing.T) {
	t.Parallel()
	g := readAll(t, open(t, handmade(t,
		`<row><c><f>1+1</f><v>2</v></c><c><f>A1</f><v/></c><c t="str"><f>""</f><v/></c><c t="e"><f>NA()</f><v>#N/A</v></c><c><f t="array" ref="E1:E2">A1:A2</f><v>2</v></c></row>`+
			`<row><c><f t="shared" si="0"/><v>3</v></c><c t="e"><v>#REF!</v></c><c r="E2"><v>3</v></c></row>`, "", nil)))
	first, second := g.Row(0), g.Row(1)
	for what, holds := range map[string]bool{
		"a result":         first.At(0).Kind == grid.Formula && first.At(0).Entered == "=1+1" && first.At(0).Value() == grid.NumberCell(2),
		"no result":        first.At(1).IsUncalculated(),
		"an empty result":  !first.At(2).Empty() && !first.At(2).Failed && first.At(2).Shown == "",
		"an error":         first.At(3).Failed && first.At(3).Shown == "#N/A" && second.At(1).Failed,
		"a shared formula": second.At(0).Kind == grid.Formula,
		"an array":         first.At(4).Kind == grid.Formula && second.At(4).Kind == grid.Spilled && second.At(4).Shown == "3",
	} {
		if !holds {
			t.Errorf("%s is misread in %+v", what, g.Rows)
		}
	}
}

func TestTheZeroThatALibraryStoresIsNoResult(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]bool{libraryCalcID: true, "191029": false} {
		path := handmade(t, `<row><c><f>B1</f><v>0</v></c></row>`, "", parts{"xl/workbook.xml": workbookPart("", `<calcPr calcId="`+id+`" fullCalcOnLoad="1"/>`)})
		if got := readAll(t, open(t, path)).Row(0).At(0).IsUncalculated(); got != want {
			t.Errorf("calcId %s: got %v", id, got)
		}
	}
}

func TestLinksKeepTheirAddresses(t *testing.T) {
	t.Parallel()
	wantShown(t, handmade(t, textRows("site|here|")+`<row><c t="str"><f>HYPERLINK("https://b.example/","b")</f><v>b</v></c></row>`,
		`<hyperlinks><hyperlink ref="A1" r:id="r0" location="top"/><hyperlink ref="B1" location="Data!A1"/><hyperlink ref="C1" r:id="r0"/></hyperlinks>`,
		parts{sheetLinks: rels("hyperlink", "https://a.example/x")}), "[site](https://a.example/x#top)|here/[b](https://b.example/)")
}

func TestMergesCheckboxesAndTotalsAreKnown(t *testing.T) {
	t.Parallel()
	g := readAll(t, open(t, handmade(t, textRows("a|left over", "")+`<row><c s="1" t="b"><v>0</v></c><c t="b"><v>0</v></c></row>`+textRows("Total"),
		`<mergeCells><mergeCell ref="A1:B2"/></mergeCells>`, parts{
			sheetLinks:        rels("table", "../tables/t.xml"),
			"xl/tables/t.xml": `<table ref="A1:B4" totalsRowCount="1"/>`,
			"xl/styles.xml":   `<styleSheet><cellXfs><xf/><xf><extLst><ext><xfComplement i="0"/></ext></extLst></xf></cellXfs></styleSheet>`,
		})))
	for what, holds := range map[string]bool{
		"the merge":    show(g) == "a/a/FALSE|FALSE/Total" && g.Row(1).At(0).Kind == grid.Covered && g.Row(0).At(1).Kind == grid.Covered && len(g.Merges) == 1,
		"the checkbox": g.Row(2).At(0).Unticked && !g.Row(2).At(1).Unticked,
		"the totals":   g.Row(3).At(1).Footer && !g.Row(2).At(1).Footer,
	} {
		if !holds {
			t.Errorf("%s: misread in %+v", what, g)
		}
	}
}

// picturesIn gives the content of each cell's pictures, by the cell's name.
func picturesIn(t *testing.T, path string) (found string) {
	t.Helper()
	b := open(t, path)
	for _, row := range readAll(t, b).Rows {
		for column, cell := range row.All() {
			for address := range strings.SplitSeq(cell.AsFiles().Meaning(), "\n") {
				if file := b.Picture(address); file != nil && !cell.Failed {
					found += fmt.Sprintf("%s:%s ", grid.A1(row.Index, column), file.FileInfo().Name())
				}
			}
		}
	}
	return strings.TrimSpace(found)
}

func TestAPictureInACellIsItsValue(t *testing.T) {
	t.Parallel()
	path := handmade(t, `<row><c t="e" vm="2"><v>#VALUE!</v></c><c t="e" vm="1"><v>#SPILL!</v></c><c t="str"><f>_xlfn.DISPIMG("ID_1",1)</f><v>=DISPIMG("ID_1",1)</v></c></row>`, "", parts{
		"xl/metadata.xml": `<metadata><metadataTypes><metadataType name="XLDAPR"/><metadataType name="XLRICHVALUE"/></metadataTypes><futureMetadata name="XLRICHVALUE">` +
			`<bk><extLst><ext><rvb i="1"/></ext></extLst></bk><bk><extLst><ext><rvb i="0"/></ext></extLst></bk></futureMetadata>` +
			`<valueMetadata><bk><rc t="2" v="0"/></bk><bk><rc t="2" v="1"/></bk></valueMetadata></metadata>`,
		"xl/rich/values.xml":           `<rvData><rv s="0"><v>5</v><v>1</v></rv><rv s="1"><v>0</v></rv></rvData>`,
		"xl/rich/structures.xml":       `<all><s><k n="CalcOrigin"/><k n="_rvRel:LocalImageIdentifier"/></s><s><k n="errorType"/></s></all>`,
		"xl/rich/rel.xml":              `<all ` + namespaces + `><rel r:id="r1"/><rel r:id="r0"/></all>`,
		"xl/rich/_rels/rel.xml.rels":   rels("image", "../media/a", "image", "../media/b"),
		"xl/cellimages.xml":            `<all ` + namespaces + `><cellImage><pic><nvPicPr><cNvPr name="ID_1"/></nvPicPr><blipFill><blip r:embed="r0"/></blipFill></pic></cellImage></all>`,
		"xl/_rels/cellimages.xml.rels": rels("image", "media/b"),
		"xl/media/a":                   "one", "xl/media/b": "two",
	})
	if got, row := picturesIn(t, path), readAll(t, open(t, path)).Row(0); got != "A1:a C1:b" || row.At(0).Empty() || !row.At(1).Failed {
		t.Errorf("got %q in %+v", got, row)
	}
}

func TestAPictureOverTheTabBelongsToOneCell(t *testing.T) {
	t.Parallel()
	corner := func(tag string, row int, points float64) string {
		return fmt.Sprintf(`<%s><col>1</col><colOff>0</colOff><row>%d</row><rowOff>%.0f</rowOff></%[1]s>`, tag, row, points*point)
	}
	for _, c := range []struct{ what, place, want string }{
		{"within its cell", corner("from", 1, 1) + corner("to", 1, 14), "B2:a"},
		{"at full size", corner("from", 1, 0) + `<ext cx="5000000" cy="5000000"/>`, "B2:a"},
		{"poking into the row above", corner("from", 0, 14) + corner("to", 1, 13), "B2:a"},
		{"poking into the row below", corner("from", 1, 3) + corner("to", 2, 2), "B2:a"},
		{"placed by distance", fmt.Sprintf(`<pos x="0" y="%d"/><ext cx="9" cy="9"/>`, 16*point), "A2:a"},
		{"in a merge", corner("from", 3, 1) + corner("to", 3, 14), "B3:a B4:a"},
	} {
		path := handmade(t, textRows("a", "b", "c", "d"), `<mergeCells><mergeCell ref="B3:B4"/></mergeCells><drawing r:id="r0"/>`, parts{
			sheetLinks:            rels("drawing", "../d.xml"),
			"xl/d.xml":            `<wsDr ` + namespaces + `><anchor>` + c.place + `<pic><blipFill><blip r:embed="r0"/></blipFill></pic></anchor></wsDr>`,
			"xl/_rels/d.xml.rels": rels("image", "media/a"), "xl/media/a": "one",
		})
		if got := picturesIn(t, path); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}

func TestWhatLibreOfficeRespellsIsReadAsBefore(t *testing.T) {
	t.Parallel()
	const link = `<hyperlinks><hyperlink ref="A1" r:id="r0"/></hyperlinks>`
	before := readAll(t, open(t, handmade(t, textRows("site|a_x000D_\nb")+`<row><c t="b"><v>1</v></c><c t="b"><v>0</v></c></row>`, link,
		parts{sheetLinks: rels("hyperlink", "https://example.com")})))
	after := readAll(t, open(t, handmade(t, textRows("site|a\nb")+`<row><c t="b"><f aca="false">TRUE()</f><v>1</v></c><c><f>FALSE()</f></c></row>`, link,
		parts{sheetLinks: rels("hyperlink", "https://example.com/")})))
	if show(before) != show(after) || !after.Row(1).At(0).Same(grid.BoolCell(true)) || !after.Row(1).At(1).Same(grid.BoolCell(false)) {
		t.Errorf("got %+v, want %+v", after.Rows, before.Rows)
	}
}

func TestAPartIsFoundByItsEscapedName(t *testing.T) {
	t.Parallel()
	wantShown(t, handmade(t, "", "", parts{
		"xl/_rels/workbook.xml.rels": rels("worksheet", "my%20tab.xml"),
		"xl/my tab.xml":              `<worksheet><sheetData>` + textRows("a") + `</sheetData></worksheet>`,
	}), "a")
}

func TestAColumnsDropdownIsFoundWhereExcelMovesIt(t *testing.T) {
	t.Parallel()
	b := open(t, handmade(t, textRows("In|Out"), `<extLst><ext><x14:dataValidations><x14:dataValidation type="list">`+
		`<x14:formula1><xm:f>Teams!$A$2:$A$9</xm:f></x14:formula1><xm:sqref>B2:B99</xm:sqref></x14:dataValidation></x14:dataValidations></ext></extLst>`, nil))
	readAll(t, b)
	if in, out := b.tabs[0].column(0, 0), b.tabs[0].column(0, 1); in.List != "" || out.List != "Teams!$A$2:$A$9" {
		t.Errorf("got %+v and %+v", in, out)
	}
}
