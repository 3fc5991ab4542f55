package job

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
)

func parseWhere(tests string) (*Job, error) {
	return Parse([]byte("sheet: a.csv\nprompt: '{{A}}'\noutputs: {B: text}\nwhere: {X: "+tests+"}"), "j")
}

// passing returns the cells of a column, given between bars, that meet the tests.
func passing(tests, column string) (string, error) {
	j, err := parseWhere(tests)
	if err != nil {
		return "", err
	}
	var rows []grid.Row
	for i, text := range strings.Split(column, "|") {
		rows = append(rows, grid.NewRow(i+1, []grid.Cell{grid.TextCell(text)}))
	}
	failed := map[int]bool{}
	for _, condition := range j.Where {
		f := condition.Filter()
		if err := f.Settle(rows, 0); err != nil {
			return "", err
		}
		for i, row := range rows {
			passes, sure := f.Passes(row.At(0))
			if !sure {
				return "", fmt.Errorf("unsure of %q", row.At(0).Shown)
			}
			failed[i] = failed[i] || !passes
		}
	}
	var passed []string
	for i, row := range rows {
		if !failed[i] {
			passed = append(passed, row.At(0).Shown)
		}
	}
	return strings.Join(passed, "|"), nil
}

func TestComparisonsReadCellsAsPeopleSpellThem(t *testing.T) {
	for _, c := range []struct{ tests, in, out string }{
		{"{gte: 1200, lte: 1200}", `1,200|¥1,200|￥１，２００|\1,200|¥1,200-|1,200円|$1,200.00|1200|1 200|1.2e3|1.2千|USD 1,200`, "1,199|1201|N/A|"},
		{`{gt: "1,000"}`, "1,200|12,34,567|1.5万円", "1.5|999"},
		{"{lt: 0}", "(300)|-1|▲5|△ 5|−2|-¥3|¥-3|$(4.00)|7-", "0|300|"},
		{"{gte: 55%, lte: 0.55}", "55%|５５％|0.55|.55", "55|56%"},
		{"{lt: 13}", "12,5|1,200|-1.000,5", "1.200|13,0"},
		{"{lt: 2}", "1.200|0.125", "2.375"},
		{"{lte: 2026-11-01}", "2026/11/1|2026年11月1日|２０２６年１１月１日（日）|2026-11-01 23:59:59|2026年11月1日 午後11時5分|2026-11-01T23:00:00Z|令和8年11月1日|20261101|Nov 1, 2026|1 November 2026", "2026/11/2 0:00|未定|"},
		{"{gt: 2026/11/1}", "2026/11/2", "2026/11/1 23:59|2026/11/1"},
		{"{lt: 2026-11-01}", "2026/10/31 23:59:59", "2026/11/1"},
		{`{gte: "2026-11-01 13:30"}`, "2026/11/1 13:30|11/1/2026 1:30 PM|11/13/2026", "2026/11/1 13:29:59|11/1/2026 12:30 AM"},
		{"{gte: 2026-04-01}", "03/04/2026|13.04.2026", "04/03/2026"},
		{"{gte: 2026-04-01}", "04/03/26|4/13/26", "03/04/26"},
		{`{not: ""}`, "a|0", " |"},
		{"{not: [a, b]}", "c|", "A|ｂ"},
		{"{contains: [refund, 返品]}", "A REFUND please|ｒｅｆｕｎｄ|返品したい", "fund|"},
		{"{is: [ab, cd], contains: a}", "ab", "cd|a"},
	} {
		if got, err := passing(c.tests, c.in+"|"+c.out); got != c.in || err != nil {
			t.Errorf("%s passes %q, %v; want %q", c.tests, got, err, c.in)
		}
	}
}

func TestWhatCouldBeMisreadIsRefused(t *testing.T) {
	for _, c := range []struct{ tests, column, want string }{
		{"{gte: 2026-04-01}", "2026/1/1|03/04/2026", "A3 could be more than one day"},
		{"{gte: 2026-04-01}", "13/04/2026|04/13/2026", "A2 and A3 put day, month and year in different orders"},
		{"{gte: 2026-04-01}", "2026/1/1|11月14日", "A3 lacks its year"},
		{"{gte: 2026-04-01}", "|12|15", "A3 is not one"},
		{"{gte: 2026-04-01}", "east|west", "A2 is not one"},
		{"{gte: 2026}", "2026/1/1", "compared with a number"},
		{"{lt: 5}", "1.5|12,5", "A2 and A3 seem to use different decimal marks"},
		{"{lt: 5}", "1.200|1,200", "different decimal marks"},
		{"{lt: 03/04/2026}", "", "one date, such as 2026-11-01"},
		{"{lt: 2026-02-30}", "", "one date"},
		{"{lt: [1, 2]}", "", "one number"},
		{"{lt: }", "", "one number"},
		{"{lt: 1,200}", "", "a comma has split"},
		{"{less: 1}", "", "unknown key"},
		{"{}", "", "no condition"},
		{`{contains: ""}`, "", "contains is blank"},
		{"{gt: 5, lt: 1}", "", "can lie between"},
	} {
		if _, err := passing(c.tests, c.column); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %q: got %v, want %q", c.tests, c.column, err, c.want)
		}
	}
}

func TestAComparisonInAValueIsRespelt(t *testing.T) {
	for value, want := range map[string]string{
		"<0.6": "{lt: 0.6}", ">= 5": "{gte: 5}", "０.６以下": "{lte: 0.6}", "!=done": "{not: done}", "3..7": "{gte: 3, lte: 7}", ">1,200": `{gt: "1,200"}`,
	} {
		if got := (Condition{Column: "X"}).Respell(value); got != "X: "+want {
			t.Errorf("%s is respelt %s, want %s", value, got, want)
		}
	}
}

func TestAWholeNumberMatchesAsAFileSpellsIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		value, text string
		want        bool
	}{
		{"0", "0.00", true}, {"1200", "1,200", true}, {"1200", "¥1,200", true}, {"-300", "(300)", true},
		{"7", "007", false}, {"1.1", "1.10", false}, {"1200", "1.200", false}, {"0", "none", false},
	} {
		if got := (Condition{Values: []string{c.value}}).Holds(grid.TextCell(c.text)); got != c.want {
			t.Errorf("%s against %q: got %t", c.value, c.text, got)
		}
	}
}
