package table

import (
	"fmt"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// locateIn returns a column of values under a heading, and the layout of a job that asks about it.
func locateIn(t *testing.T, more, heading string, values ...string) (*Layout, *grid.Grid) {
	t.Helper()
	j, err := job.Parse(fmt.Appendf(nil, "sheet: a.csv\nprompt: '{{%s}}'\noutputs: {A: text}\n%s", heading, more), "triage")
	if err != nil {
		t.Fatal(err)
	}
	g := &grid.Grid{Rows: []grid.Row{textRow(0, heading)}}
	for i, value := range values {
		g.Rows = append(g.Rows, textRow(i+1, value))
	}
	l, err := Locate(j, g)
	if err != nil {
		t.Fatal(err)
	}
	return l, g
}

func TestOnlyAnInputThatHidesItsMeaningIsAFault(t *testing.T) {
	t.Parallel()
	const link = " https://drive.google.com/open?id=1A"
	for _, c := range []struct {
		heading string
		cell    grid.Cell
		fault   bool
	}{
		{"Review", grid.TextCell("届いた時に壊れていました" + link), false},
		{"Review", grid.TextCell("領収書の写真：" + link), true},
		{"Review", grid.TextCell("4.8112E+15"), true},
		{"Paid", grid.TextCell("1.25E+12"), false},
		{"tweet_id", grid.TextCell("1.25E+18"), true},
		{"orderId", grid.TextCell("1.25E+18"), true},
		{"JANコード", grid.TextCell("4.9E+12"), true},
		{"Code", grid.TextCell("12E3"), false},
		{"Photo", grid.Cell{Kind: grid.Formula, Entered: "=image(C2)"}, true},
		{"Photo", grid.Cell{Kind: grid.Formula, Entered: `=IF(C2="","",C2)`}, false},
	} {
		l, _ := locateIn(t, "", c.heading)
		if got := l.inputFault(grid.NewRow(1, []grid.Cell{c.cell})); got.IsZero() == c.fault {
			t.Errorf("%s under %s: got %q", c.cell.Entered, c.heading, got)
		}
	}
}

func TestWhereRefusesAComparisonButNotABandThatNoRowIsIn(t *testing.T) {
	t.Parallel()
	numbers, bands := []string{"0.4", "<0.01", "1,200", ""}, []string{"20歳未満", "50代"}
	for _, c := range []struct {
		value   string
		column  []string
		refused bool
	}{
		{"<0.6", numbers, true}, {"0.6より小さい", numbers, true}, {"0.2-0.6", numbers, true}, {"not 5", numbers, true},
		{"-7", numbers, false}, {"1e3", numbers, false}, {"n/a", numbers, false}, {"<0.01", numbers, false},
		{"60歳以上", bands, false}, {"60代", bands, false},
		{"!=done", []string{"open", "<3", "done"}, true}, {">2026-01-01", []string{"2026-03-01"}, true},
		{"2026-03-02", []string{"2026-03-01"}, false},
	} {
		l, g := locateIn(t, fmt.Sprintf("where: {C: %q}", c.value), "C", c.column...)
		if err := l.checkWhere(g); (err != nil) != c.refused {
			t.Errorf("%s over %q: got %v", c.value, c.column, err)
		}
	}
}

func TestQualtricsQuestionsAreHeadingsInAnyLanguage(t *testing.T) {
	t.Parallel()
	for text, first := range map[string]int{"Response ID": 2, "回答ID": 2, "Antwort-ID": 2, "R_1": 1, "ID-17": 1, "xIDq": 1, "test": 1} {
		if l, _ := locateIn(t, "", "ResponseId", text, "R_2"); l.First != first {
			t.Errorf("with %q below the header, data starts at %d", text, l.First)
		}
	}
}
