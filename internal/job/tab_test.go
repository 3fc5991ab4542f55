package job

import (
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	headings = "name|tab|prompt|outputs"
	goodRow  = "triage|Reviews|Sum up {{Review}}|Summary: text"
)

// tabOf makes a tab from rows whose cells are parted by |.
func tabOf(rows ...string) *grid.Grid {
	g := &grid.Grid{Tab: grid.Tab{Title: Tab}}
	for i, text := range rows {
		row := grid.Row{Index: i}
		for cell := range strings.SplitSeq(text, "|") {
			row.Set(row.Width(), grid.TextCell(cell))
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func TestFromTabGivesTheSameJobAsAFile(t *testing.T) {
	t.Parallel()
	g := tabOf(
		"Our jobs", "",
		"Budget|Create Columns|Tab|Name|Prompt|Outputs|Where|Notes|Owner|Model",
		"lots|||broken|{{|[",
		"|||Triage|{{Review}}: #1\r\nnull |Summary: text\nMood: [007, no]|{Ask: true}|anything: [|| |stray",
	)
	row := &g.Rows[4]
	row.Set(0, grid.Cell{Shown: "$3", Entered: "2.5", Kind: grid.Number})
	row.Set(1, grid.BoolCell(false))
	row.Set(2, grid.Cell{Shown: "2026-01", Entered: "46023", Kind: grid.Number})
	got, err := FromTab(g, " ＴＲＩＡＧＥ")
	if err != nil {
		t.Fatal(err)
	}
	want := mustParse(t, "sheet: abc\nname: Triage\ntab: 2026-01\nbudget: 2.5\ncreate_columns: false\nwhere: {Ask: true}\n"+
		"prompt: |\n  {{Review}}: #1\n  null\noutputs: {Summary: text, Mood: [007, no]}")
	want.Sheet = ""
	same(t, "job", got, want)
}

func TestFromTabNeedsNoNameForTheOnlyJob(t *testing.T) {
	t.Parallel()
	if j, err := FromTab(tabOf(headings, "", goodRow), ""); err != nil || j.Name != "triage" {
		t.Errorf("got %+v, %v; want triage", j, err)
	}
}

func TestFromTabNamesTheCell(t *testing.T) {
	t.Parallel()
	failed := tabOf(headings, goodRow)
	failed.Rows[1].Set(2, grid.Cell{Shown: "#REF!", Kind: grid.Formula, Failed: true})
	for _, c := range []struct {
		tab  *grid.Grid
		name string
		code problem.Code
		want string
	}{
		{tabOf(goodRow), "triage", problem.BadJob, "no header"},
		{tabOf(headings), "", problem.NotFound, "no job"},
		{tabOf(headings, goodRow), "triag", problem.NotFound, `did you mean "triage"`},
		{tabOf(headings, goodRow, "other"), "", problem.BadJob, "has 2 jobs"},
		{tabOf(headings, goodRow, "TRIAGE"), "triage", problem.BadJob, "cells A2 and A3"},
		{tabOf(headings+"|sheet", goodRow+"|abc"), "", problem.BadJob, "cell E2: a job in a tab"},
		{tabOf(headings+"|budgt", goodRow+"|1"), "", problem.BadJob, `cell E2: unknown key "budgt"`},
		{tabOf(headings+"|Tab", goodRow+"|x"), "", problem.BadJob, "cell E2: tab is already given"},
		{tabOf(headings+"|where", goodRow+"|{a: ["), "", problem.BadJob, "cell E2: where is not valid YAML"},
		{tabOf(headings+"|version", goodRow+"|2"), "", problem.NewerVersion, "cell E2"},
		{tabOf(headings+"|system", goodRow+"|"+strings.Repeat("語", 50_000)), "", problem.BadJob, "128 KiB"},
		{tabOf(headings, "a||{{A}}|B: text"), "", problem.BadJob, "row 2: the job has no tab"},
		{tabOf(headings, "a|t|{{A}}|B: txt"), "", problem.BadJob, "cell D2: the output"},
		{failed, "", problem.BadJob, "cell C2: prompt shows a formula error"},
	} {
		_, err := FromTab(c.tab, c.name)
		wantProblem(t, err, c.code, c.want)
	}
}

func FuzzFromTab(f *testing.F) {
	f.Add(headings+"|examples|where", goodRow+"|[{Review: a, Summary: b}]|A: [1]")
	f.Fuzz(func(t *testing.T, header, row string) {
		j, err := FromTab(tabOf(header, row), "")
		if err != nil && problem.From(err) == nil {
			t.Errorf("%v is not a problem", err)
		}
		if err == nil && (j.Sheet != "" || j.Tab == "" || len(j.Outputs) == 0 || len(j.Template().Inputs()) == 0) {
			t.Errorf("accepted %+v", j)
		}
	})
}
