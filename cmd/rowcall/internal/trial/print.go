// Package trial shows a try to a person.
package trial

import (
	"cmp"
	"strconv"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/plan"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/texttable"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/words"
)

// A Result is a try that can be printed.
type Result struct{ *preview.Trial }

// Print writes the result for a person.
func (r *Result) Print(c console.Console) {
	if r.Sample.Keys != nil {
		c.Linef("try.heading_keys", "%s: %s named by --key", texttable.Line(r.Plan.Job), words.Rows(len(r.Rows)))
	} else {
		c.Linef("try.heading", "%s: %d of %d rows, drawn with --seed %d", texttable.Line(r.Plan.Job), len(r.Rows), r.Pool, r.Sample.Seed)
	}
	c.Printf("\n")
	t := texttable.Table{Align: "rl"}
	t.Add(c.Sayf("try.row", "row"), c.Sayf("try.column", "column"), c.Sayf("try.old", "in the sheet"), c.Sayf("try.new", "new answer"))
	for _, row := range r.Rows {
		addRow(c, &t, row)
	}
	t.Print(c)

	usage := r.Run.Usage
	c.Linef("try.paid", "This sample made %s for %s. The sheet is unchanged, and a run on this machine gets these answers free.",
		console.Calls(usage.Calls), console.Dollars(usage.USD))
	if usage.InDoubt > 0 {
		c.Linef("try.in_doubt", "%s.", console.InDoubt(usage))
	}
	c.PrintStop(r.Run.Stop)
	c.Printf("\n")
	more := words.Count(r.Plan.Answer.Calls, "try.more_calls", "more call", "more calls")
	if r.Stale > 0 {
		c.Linef("try.whole_refresh", "The whole run, with --refresh for its %s, would make %s.", words.Count(r.Stale, "try.stale_rows", "stale row", "stale rows"), more)
	} else {
		c.Linef("try.whole_run", "The whole run would make %s.", more)
	}
	plan.PrintCost(c, r.Plan.Cost)
	plan.PrintTime(c, r.Plan.Time)
	if r.BeforeRun != "" {
		c.Printf("\n")
		c.Linef("try.before_run", "Before a run: %s.", r.BeforeRun)
	}
}

func addRow(c console.Console, t *texttable.Table, r preview.Row) {
	number := strconv.Itoa(r.Row)
	for _, input := range r.Inputs {
		t.Add(number, input.Column, input.Old)
		number = ""
	}
	for i, output := range r.Outputs {
		switch {
		case output.Kept:
			t.Add("", output.Column, output.Old, c.Sayf("accept.try_kept", "(kept)"))
		case output.New != nil:
			t.Add("", output.Column, output.Old, cmp.Or(*output.New, c.Sayf("console.empty_answer", "(empty)")))
			for n, item := range output.Items {
				for _, field := range item {
					t.Add("", "  "+strconv.Itoa(n+1)+". "+field.Column, "", cmp.Or(*field.New, c.Sayf("console.empty_answer", "(empty)")))
				}
			}
		case i > 0:
			t.Add("", output.Column, output.Old)
		case r.Error != "":
			t.Add("", output.Column, output.Old, "error: "+r.Error)
		default:
			t.Add("", output.Column, output.Old, c.Sayf("try.not_reached", "(stopped before this row)"))
		}
	}
	t.Add()
}
