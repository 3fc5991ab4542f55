package preview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/standin/rig/previewtest"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

func listJob(w previewtest.World, source string) *job.Job {
	return w.Job("prompt: '{{Review}}'\noutputs: {Topic: {choices_from: {" + source + "}}}")
}

func numbered(n int, meaning string) [][]any {
	rows := [][]any{{"Name", "Meaning"}}
	for i := range n {
		rows = append(rows, []any{fmt.Sprint("review topic ", i), meaning})
	}
	return rows
}

func TestAListIsReadAsPeopleKeepIt(t *testing.T) {
	previewtest.Run(t, 1, func(w previewtest.World) {
		w.Book.AddTab("Topics",
			[]any{"分類の一覧"}, nil,
			[]any{"ＭＥＡＮＩＮＧ", "Count", " name "},
			[]any{"late", 3, "配送"}, nil,
			[]any{"has no name", 1},
			[]any{nil, 2, 101},
			[]any{"a choice", 1, "Total"},
			[]any{nil, 1, "配送"},
			[]any{nil, sheetsim.Formula("=SUM(B4:B9)", 8), "合計"},
			[]any{nil, nil, sheetsim.Formula("=COUNTA(C4:C9)", 4)},
		)
		got := w.Survey(listJob(w, "tab: ｔｏｐｉｃｓ, column: Name, description: Meaning")).Job.Outputs[0].Options()
		if want := []job.Entry{{Name: "配送", Meaning: "late"}, {Name: "101"}, {Name: "Total", Meaning: "a choice"}}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAListThatWillNotDoIsRefused(t *testing.T) {
	for want, test := range map[string]struct {
		source string
		rows   [][]any
	}{
		`no tab "Topic"; did you mean "Topics"?`:    {"tab: Topic, column: Name", numbered(2, "")},
		`"Meening" in row 1; did you mean "Meaning`: {"tab: Topics, column: Name, description: Meening", numbered(2, "")},
		`no column "分類" in its first 100 rows`:      {"tab: Topics, column: 分類", numbered(2, "")},
		`A1 and B1 are both headed`:                 {"tab: Topics, column: Name", [][]any{{"Name", "NAME"}, {"a", "b"}}},
		`has no choices`:                            {"tab: Topics, column: Name", numbered(0, "")},
		`has 501 choices`:                           {"tab: Topics, column: Name", numbered(501, "")},
		`shorten the descriptions`:                  {"tab: Topics, column: Name, description: Meaning", numbered(500, strings.Repeat("説", 800))},
		`the job itself writes the column "Topic"`:  {"tab: Reviews, column: topic", nil},
		`no file can be read`:                       {"sheet: topics.csv, column: Name", nil},
	} {
		t.Run(want, func(t *testing.T) {
			previewtest.Run(t, 1, func(w previewtest.World) {
				w.Book.AddTab("Topics", test.rows...)
				j := listJob(w, test.source)
				j.Tab = "Reviews"
				_, err := preview.Read(w.T.Context(), w.Laptop().Open(rigtest.Spreadsheet), rigtest.Spreadsheet, j)
				w.WantProblem(err, want)
			})
		})
	}
}

func TestAListThatKeepsMovingIsRefused(t *testing.T) {
	previewtest.Run(t, 1, func(w previewtest.World) {
		topics := w.Book.AddTab("Topics", numbered(3, "")...)
		w.Sheets.After = func(sheetsim.Request) error {
			topics.InsertColumn(0, "New", "not a topic")
			return nil
		}
		_, err := preview.Read(w.T.Context(), w.Laptop().Open(rigtest.Spreadsheet), rigtest.Spreadsheet, listJob(w, "tab: Topics, column: Name"))
		w.WantProblem(err, "keep moving")
	})
}

func TestNoRowIsJudgedWithoutTheList(t *testing.T) {
	previewtest.Run(t, 1, func(w previewtest.World) {
		header := grid.NewRow(0, []grid.Cell{grid.TextCell("Review")})
		_, err := table.Locate(listJob(w, "tab: Topics, column: Name"), &grid.Grid{Rows: []grid.Row{header}})
		w.WantProblem(err, "list of choices")
	})
}

func TestAPlanCountsOnlyTheChoicesThatARowIsSent(t *testing.T) {
	previewtest.Run(t, 10, func(w previewtest.World) {
		meaning := strings.Repeat("説", 100)
		w.Book.AddTab("Long", numbered(3000, meaning)...)
		w.Book.AddTab("Short", numbered(job.NearChoices, meaning)...)
		cost := func(source string) preview.Cost {
			j := listJob(w, source+", column: Name, description: Meaning")
			j.Tab = "Reviews"
			return w.Plan(j, preview.PlanOptions{}).Cost
		}
		near, whole := cost("tab: Long, near: Review"), cost("tab: Short")
		for _, ratio := range []float64{float64(near.InputTokens) / float64(whole.InputTokens), near.WorstUSD / whole.WorstUSD} {
			if ratio < 0.95 || ratio > 1.05 || whole.InputTokens < 10*100*job.NearChoices {
				t.Errorf("got %+v with near, and %+v for as many choices without", near, whole)
			}
		}
	})
}
