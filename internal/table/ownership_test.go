package table

import (
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/memtab"
	"github.com/rowcall/rowcall/internal/job"
)

func TestAFilesColumnOfFalseIsRefusedUnlessRowcallWroteSome(t *testing.T) {
	t.Parallel()
	l := testLayout(t)
	ours := answered(l, textRow(200, "last"), all, Outcome{Cells: []grid.Cell{grid.BoolCell(false), grid.NumberCell(1)}})
	for name, c := range map[string]struct {
		last    grid.Row
		refused bool
	}{
		"all the way down":  {textRow(200, "last", "false"), true},
		"but for one TRUE":  {textRow(200, "last", "TRUE"), false},
		"but for one blank": {textRow(200, "last"), false},
		"one by rowcall":    {ours, false},
	} {
		book := memtab.New("a.csv", []grid.Row{textRow(0, "Review", "Summary", "Score", "triage status", "triage receipt"), textRow(1, "first", "FALSE"), c.last})
		for area, whole := range map[grid.Area]bool{Top(l.job): false, grid.Rows(0, grid.End): true} {
			g, layout, err := Read(t.Context(), book, 0, l.job, area)
			if err == nil {
				err = layout.Check(g, all)
			}
			if refused := err != nil && strings.Contains(err.Error(), `"Summary" holds FALSE`); refused != (c.refused && whole) {
				t.Errorf("%s, in rows %v: got %v", name, area, err)
			}
		}
	}
}

func TestAColumnOfPeoplesDataTakesNoReceiptsThoughItsRowsAreSkipped(t *testing.T) {
	t.Parallel()
	j, err := job.Parse([]byte("sheet: a.csv\nprompt: '{{Review}}'\noutputs: {Summary: text}\nwhere: {Year: 2027}\nreceipt_column: Proof"), "triage")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		row     grid.Row
		refused bool
	}{
		"a row to answer":        {textRow(1, "old", "2027", "scan.pdf"), true},
		"a row that fails where": {textRow(1, "old", "2026", "scan.pdf"), true},
		"a row with no input":    {textRow(1, "", "2027", "scan.pdf"), true},
		"more of the header":     {textRow(5, `{"ImportId":"QID1"}`, "", `{"ImportId":"QID2"}`), false},
		"a banner":               {grid.NewRow(1, []grid.Cell{grid.TextCell("March"), {Kind: grid.Covered}, {Kind: grid.Covered}}), false},
		"a count below the rows": {grid.NewRow(3, []grid.Cell{{}, {}, {Kind: grid.Formula, Entered: "=COUNTA(C2:C3)", Shown: "0"}}), false},
		"a Table's footer":       {grid.NewRow(3, []grid.Cell{{}, {}, {Kind: grid.Number, Entered: "2", Shown: "2", Footer: true}}), false},
		"a receipt":              {textRow(1, "old", "2026", "rowcall/1"), false},
	} {
		g := &grid.Grid{Rows: []grid.Row{textRow(0, "Review", "Year", "Proof"), c.row, textRow(9, "new", "2027")}}
		l, err := Locate(j, g)
		if err == nil {
			err = l.Check(g, all)
		}
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "C2 holds something else") {
			t.Errorf("in %s: got %v", name, err)
		}
	}
}
