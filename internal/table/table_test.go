package table

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

// The columns of the tests' tab.
const (
	review = iota
	summary
	score
	status
	receipt
)

var (
	all     = Scope{All: true}
	refresh = Scope{All: true, Refresh: true}
	answer  = Outcome{Cells: []grid.Cell{grid.TextCell("007"), grid.NumberCell(7.5)}}
)

func textRow(index int, values ...string) grid.Row {
	row := grid.Row{Index: index}
	for _, value := range values {
		row.Set(row.Width(), grid.TextCell(value))
	}
	return row
}

func testLayout(t testing.TB) *Layout {
	j, err := job.Parse([]byte("sheet: a.csv\nmodel: gemini-3.5-flash-lite\nprompt: 'Rate {{Review}}'\noutputs: {Summary: text, Score: number}"), "triage")
	if err != nil {
		t.Fatal(err)
	}
	l, err := Locate(j, &grid.Grid{Rows: []grid.Row{textRow(0, "Ｒｅｖｉｅｗ\u3000", " summary", "SCORE", "triage status", "triage receipt")}})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func typed(row grid.Row, column int, text string) grid.Row {
	return row.With([]grid.Change{{Column: column, Cell: grid.TextCell(text)}})
}

func answered(l *Layout, row grid.Row, scope Scope, outcome Outcome) grid.Row {
	return row.With(l.Answer(row, l.Judge(row, scope), outcome))
}

// Sheets hold these for ever. If this test fails, fix the code, not the test.
func TestReceiptsOfFormat1StillRead(t *testing.T) {
	t.Parallel()
	l := testLayout(t)
	for text, want := range map[string]State{
		"rowcall/1 FSs7Sp0EqhXJpO54BcVWvw.0 dht62K=eQJpm-Qs pXW3mG=xEldp1CV":                                Done,
		"rowcall/1 FSs7Sp0EqhXJpO54BcVWvw.0 dht62K=eQJpm-Qs pXW3mG=xEldp1CV !FSs7Sp0EqhXJpO54BcVWvw.1/8192": Error,
	} {
		row := textRow(1, "fine", "007", "7.5", "error: blocked", text)
		if got := l.Judge(row, all).State; got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTheFirstLineThatFitsARowDecides(t *testing.T) {
	t.Parallel()
	l := testLayout(t)
	fresh := textRow(1, "fine")
	done := answered(l, fresh, all, answer)
	changed := typed(done, review, "changed")
	for name, c := range map[string]struct {
		row     grid.Row
		scope   Scope
		state   State
		targets []int
	}{
		"new":                          {fresh, all, Remaining, []int{0, 1}},
		"blank":                        {textRow(1, " "), all, "", nil},
		"skip wins over a new answer":  {typed(fresh, status, "Skip"), all, Skipped, nil},
		"blank inputs win over redo":   {typed(typed(done, review, ""), status, "redo"), all, Skipped, nil},
		"redo replaces an edit":        {typed(typed(done, score, "1"), status, "redo"), all, Remaining, []int{0, 1}},
		"half filled":                  {typed(fresh, summary, "mine"), all, Remaining, []int{1}},
		"filled":                       {textRow(1, "fine", "mine", "1"), refresh, Skipped, nil},
		"done":                         {done, refresh, Done, nil},
		"cleared":                      {typed(done, score, ""), all, Remaining, []int{1}},
		"edited":                       {typed(done, score, "8"), refresh, Edited, nil},
		"rewritten in other types":     {typed(typed(done, score, "7.50"), summary, "7"), all, Done, nil},
		"stale":                        {changed, all, Stale, nil},
		"stale, with a cleared cell":   {typed(changed, score, ""), all, Stale, nil},
		"stale, refreshed":             {changed, refresh, Remaining, []int{0, 1}},
		"stale and edited":             {typed(changed, score, "8"), all, Stale, nil},
		"stale and edited, refreshed":  {typed(changed, score, "8"), refresh, Remaining, []int{0}},
		"a receipt that is not one":    {typed(fresh, receipt, "a note"), all, Error, []int{0, 1}},
		"a free failure of a refresh":  {answered(l, changed, refresh, Outcome{Cause: words.Plain("down")}), all, Remaining, []int{0, 1}},
		"a paid failure":               {answered(l, fresh, all, Outcome{Cause: words.Plain("blocked"), PaidCap: 8192}), all, Error, []int{0, 1}},
		"a paid failure at a less cap": {answered(l, fresh, all, Outcome{Cause: words.Plain("cut off"), PaidCap: 100}), all, Remaining, []int{0, 1}},
	} {
		if v := l.Judge(c.row, c.scope); v.State != c.state || !slices.Equal(v.targets, c.targets) {
			t.Errorf("%s: got %q for outputs %v, want %q for %v", name, v.State, v.targets, c.state, c.targets)
		}
	}
}

// Whatever people type and however calls end, an outcome settles its row and spares what people typed.
func TestAnyHistoryOfARowSettlesAndKeepsWhatPeopleTyped(t *testing.T) {
	t.Parallel()
	l, dice := testLayout(t), rand.New(rand.NewPCG(3, 4))
	pick := func(values ...string) string { return values[dice.IntN(len(values))] }
	for range 300 {
		row := textRow(1, "a")
		for range 20 {
			column := dice.IntN(receipt)
			row = typed(row, column, [...]string{pick("a", "b", ""), pick("mine", ""), pick("mine", ""), pick("redo", "skip", "", "queued")}[column])
			scope := Scope{All: true, Refresh: dice.IntN(2) == 0}
			v, before := l.Judge(row, scope), row
			switch {
			case !v.Wanted():
				row = row.With(l.Rest(row, v))
			case dice.IntN(4) == 0:
				row = answered(l, row, scope, Outcome{Cause: words.Plain("blocked"), PaidCap: 8192})
			default:
				row = answered(l, row, scope, Outcome{Cells: []grid.Cell{grid.TextCell(pick("x", "", "=1")), grid.NumberCell(dice.Float64())}})
			}
			if after := l.Judge(row, scope); after.Wanted() || len(l.Rest(row, after)) > 0 || row.At(status).Shown == statusQueued {
				t.Fatalf("%v became %v, which is not settled", before, row)
			}
			for _, column := range []int{summary, score} {
				if before.At(column).Shown == "mine" && row.At(column).Shown != "mine" && before.At(status).Shown != statusRedo {
					t.Fatalf("%v became %v", before, row)
				}
			}
		}
	}
}

func TestReceiptsSurviveTheSheet(t *testing.T) {
	t.Parallel()
	dice := rand.New(rand.NewPCG(5, 6))
	key := func() AnswerKey {
		return AnswerKey{Fingerprint: shortHash(string(dice.Int32()), 16), Generation: dice.IntN(1000)}
	}
	for range 500 {
		var want Receipt
		if dice.IntN(4) > 0 {
			want.Answered, want.Written = key(), map[string]string{}
			for range 1 + dice.IntN(50) {
				want.Written[outputTag(key().String())] = digest(key().String())
			}
		}
		if dice.IntN(2) == 0 {
			want.Failed, want.PaidCap = key(), dice.IntN(65536)
		}
		got, ok := ParseReceipt(grid.TextCell(want.String()))
		if diff := cmp.Diff(want, got); !ok || diff != "" {
			t.Fatalf("%q (-want +got):\n%s", want, diff)
		}
	}
}

func FuzzParseReceipt(f *testing.F) {
	for _, seed := range []string{"rowcall/1 abc.0 tag=value !def.1/8192", "rowcall/1", "rowcall/1 !/", "rowcall/1 .", "rowcall/01 =", "rowcall/2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, ok := ParseReceipt(grid.TextCell(text))
		if !ok {
			return
		}
		second, ok := ParseReceipt(grid.TextCell(first.String()))
		if diff := cmp.Diff(first, second); !ok || diff != "" {
			t.Errorf("%q reads differently once written:\n%s", text, diff)
		}
	})
}

func TestDigestIgnoresOnlyTypeAndFormat(t *testing.T) {
	t.Parallel()
	for pair, same := range map[string]bool{
		"7.5|7.50": true, "+3|3": true, "true|TRUE": true, "a\r\nb |a\nb": true,
		"good|Good": false, "7.5|7.51": false, "12345678901234567890|12345678901234567891": false, "0|": false,
	} {
		if a, b, _ := strings.Cut(pair, "|"); digest(a) == digest(b) != same {
			t.Errorf("%q and %q: want the same digest: %v", a, b, same)
		}
	}
}
