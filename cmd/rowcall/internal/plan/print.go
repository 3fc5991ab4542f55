// Package plan prints what a run would do and cost.
package plan

import (
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/texttable"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/words"
)

const shownPrompt = 2000 // characters

// A Report is a plan that can be printed.
type Report struct{ *preview.Plan }

// Print writes the plan for a person.
func (p Report) Print(c console.Console) {
	p.printJob(c)
	if p.mayBeFreeTier() {
		printFreeTier(c)
	}
}

func (p Report) mayBeFreeTier() bool { return p.Answer.Calls > 0 && p.MayBeFreeTier() }

func (p Report) printJob(c console.Console) {
	a := p.Answer
	c.Linef("plan.heading", "%s: a run would answer %d of the %d rows in %s", texttable.Line(p.Job), a.Rows, a.Rows+p.Others.Rows, texttable.Line(p.Tab))
	if a.Rows > 0 {
		c.Linef("plan.calls", "  calls     %9d  to %s, one for each distinct request", a.Calls, p.Model)
		c.Linef("plan.repeats", "  repeats   %9d  free: they ask what another row asks", a.Repeats)
		c.Linef("plan.stored", "  stored    %9d  free: already paid for", a.Stored)
	}
	if a.Replaced+a.Retried > 0 {
		c.Linef("plan.replaced", "Of these, %d replace an older answer and %d retry an error.", a.Replaced, a.Retried)
	}
	if a.Added > 0 {
		c.Linef("accept.plan_added", "Of these, %d only get their empty cells filled, and keep the others.", a.Added)
	}
	for _, items := range p.Items {
		if items.New {
			c.Linef("items.plan_new", "The items of %s go to %s, which a run makes.", texttable.Line(items.Output), texttable.Line(items.Into))
		} else {
			c.Linef("items.plan", "The items of %s go to %s.", texttable.Line(items.Output), texttable.Line(items.Into))
		}
	}
	if p.Others.Rows > 0 {
		c.Linef("plan.others", "The others would get no answer:")
		c.PrintCounts(&p.Others)
	}
	for _, note := range p.NoteWords {
		c.Linef("console.note", "Note: %s", note)
	}
	if first := p.First; first != nil {
		if first.System != "" {
			printQuoted(c, c.Sayf("plan.system", "The system text"), first.System)
		}
		heading := c.Sayf("plan.prompt", "The prompt for row %d", first.Row)
		if first.Examples > 0 {
			heading = c.Sayf("plan.after_examples", "%s, after the job's examples", heading)
		}
		printQuoted(c, heading, first.Prompt)
	}
	c.Printf("\n")
	c.Linef("provider.plan", "Provider: %s", p.Named())
	PrintCost(c, p.Cost)
	PrintTime(c, p.Time)
	switch r := p.Sheets; {
	case r == nil:
	case r.PerMinute == 0:
		c.Linef("plan.requests", "Sheets: about %d requests", r.About)
	default:
		c.Linef("plan.requests_and_more", "Sheets: about %d requests, and up to %d more for each minute that the run lasts", r.About, r.PerMinute)
	}
}

func printFreeTier(c console.Console) {
	c.Linef("plan.free_tier", `Free tier: a key without billing pays nothing, but may get as few as 20 calls a day, and Google
        may have people read the rows and use them to improve its products. Use a key with
        billing for anything private.`)
}

func printQuoted(c console.Console, heading, text string) {
	if letters := []rune(text); len(letters) > shownPrompt {
		text = string(letters[:shownPrompt]) + "\n" + c.Sayf("plan.cut_short", "(cut short here; --json has it all)")
	}
	c.Printf("\n%s:\n  | %s\n", heading, strings.NewReplacer("\r\n", "\n  | ", "\n", "\n  | ").Replace(text))
}

// PrintCost writes the cost and the budget for a person.
func PrintCost(c console.Console, cost preview.Cost) {
	if cost.InputTokens == 0 {
		c.Linef("plan.no_cost", "Cost:   nothing")
		return
	}
	if cost.Files {
		c.Linef("files.cost", "Cost:   about %s, for %d tokens in and %d out; it depends on the size of the files", console.Dollars(cost.USD), cost.InputTokens, cost.OutputTokens)
	} else {
		c.Linef("plan.cost", "Cost:   about %s, for %d tokens in and %d out; %s at the very most",
			console.Dollars(cost.USD), cost.InputTokens, cost.OutputTokens, console.Dollars(cost.WorstUSD))
	}
	if cost.Measured > 0 {
		c.Linef("plan.measured", "        going by the tokens of %s", words.Count(cost.Measured, "plan.stored_answers", "stored answer", "stored answers"))
	} else {
		c.Linef("plan.guessed", "        a guess that leaves out thinking, which can cost many times more; rowcall try measures it")
	}
	price := words.New("plan.price", "Price:  %s in and %s out, a million tokens", exactly(cost.Price.Input), exactly(cost.Price.Output))
	if coming := cost.ComingPrice; coming != (job.Price{}) {
		price = words.New("plan.coming_price", "%s; within 30 days it becomes %s and %s", price, exactly(coming.Input), exactly(coming.Output))
	}
	c.Printf("%s\n", price)
	if cost.Budget >= cost.BudgetNeeded {
		c.Linef("plan.budget_covers", "Budget: the run needs $%.2f, and the job's %s covers that", cost.BudgetNeeded, exactly(cost.Budget))
	} else {
		c.Linef("plan.budget_short", "Budget: the run needs $%.2f, and the job's %s may stop it early; raise budget", cost.BudgetNeeded, exactly(cost.Budget))
	}
	c.Linef("plan.reserved", "        each open call sets aside up to %s, so the job's budget %s", console.Dollars(cost.ReservedUSD), room(cost))
}

// PrintTime writes how long the run should take, if there would be one.
func PrintTime(c console.Console, t *preview.Time) {
	if t != nil {
		c.Linef("time.plan", "Time:   %s", t.Summary())
		c.Printf("        %s\n", t.Basis())
	}
}

// room says how the budget bears on the run's pace.
func room(c preview.Cost) words.Message {
	switch {
	case c.WorstUSD <= c.Budget:
		return words.New("plan.room_for_all", "holds none back")
	case c.CallsAtOnce == 0:
		return words.New("plan.room_for_none", "is too small for even one")
	}
	return words.New("plan.room_for_some", "allows %s at once", console.Calls(c.CallsAtOnce))
}

// exactly formats an amount that someone set, with its cents and any further digits.
func exactly(usd float64) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(usd, 'f', -1, 64), ".")
	return "$" + whole + "." + fraction + "00"[min(len(fraction), 2):]
}
