package plan

import (
	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/preview"
)

// A Chain is the plan of several jobs, which can be printed.
type Chain struct{ *preview.ChainPlan }

// Print writes each plan, and their total, for a person.
func (p Chain) Print(c console.Console) {
	freeTier := false
	for _, plan := range p.Plans {
		Report{plan}.printJob(c)
		c.Printf("\n")
		freeTier = freeTier || Report{plan}.mayBeFreeTier()
	}
	c.Linef("plan.total", "Total:  %s, about %s", console.Calls(p.Total.Calls), console.Dollars(p.Total.USD))
	if p.Total.Seconds > 0 {
		c.Linef("time.total", "        in about %s", preview.Duration(p.Total.Seconds))
	}
	c.Linef("plan.stand_ins", "        answers still to come are taken to differ and to pass where, so a later job may need fewer calls")
	if freeTier {
		printFreeTier(c)
	}
}
