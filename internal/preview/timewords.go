package preview

import (
	"math"
	"strconv"

	"github.com/rowcall/rowcall/internal/words"
)

// Summary says how long the run should take, what limits it, and the fix if there is one.
func (t *Time) Summary() words.Message {
	total := Duration(t.Seconds)
	atOnce := words.Number(t.AtOnce)
	switch {
	case t.StopsAfter > 0:
		return words.New("time.stops", "about %s, until the budget stops the run near call %s; raise budget", total, words.Number(t.StopsAfter))
	case t.Limit == ByBudget:
		return words.New("time.budget", "about %s, limited by the budget, which keeps the calls to %s at once; raise budget or lower max_output_tokens", total, atOnce)
	case t.Limit == ByWindow:
		return words.New("time.window", "about %s, limited by the %s calls that a run keeps open at once", total, atOnce)
	case t.Limit == BySheets:
		return words.New("time.sheets", "about %s, limited by Sheets' quota; a CSV file has none", total)
	case t.Limit == ByServer && t.Measured == 0:
		return words.New("time.server_assumed", "about %s, limited by the model's server, if it answers one call at a time", total)
	case t.Limit == ByServer:
		return words.New("time.server", "about %s, limited by the model's server, which has answered %s calls a minute", total, figure(t.PerMinute))
	case t.Limit == ByLastRun:
		return words.New("time.last_run", "about %s, at the last run's %s calls a minute; that looks like the provider's quota, so a higher one would be faster", total, figure(t.PerMinute))
	case t.Flex:
		return words.New("time.flex", "about %s, limited by the time of a flex call; the standard tier is faster, at twice the price", total)
	}
	return words.New("time.call", "about %s, limited by the time of a call", total)
}

// Basis says which of the figures behind the summary are measured, and which assumed.
func (t *Time) Basis() words.Message {
	basis := words.New("time.measured", "a call has taken %s", Duration(t.CallSeconds))
	if t.Measured == 0 {
		basis = words.New("time.assumed", "a call is assumed to take %s", Duration(t.CallSeconds))
	}
	if q := t.IfQuota; q != nil {
		return words.New("time.if_quota", "%s; your quota is not known, and one of %s calls a minute would make it %s", basis, words.Number(q.PerMinute), Duration(q.Seconds))
	}
	return basis
}

// Duration words so many seconds no more exactly than an estimate deserves.
func Duration(seconds float64) words.Message {
	switch {
	case seconds < 90:
		return words.New("time.seconds", "%s s", figure(seconds))
	case seconds < 90*60:
		return words.New("time.minutes", "%s min", figure(math.Round(seconds/60)))
	}
	return words.New("time.hours", "%s h", figure(seconds/3600))
}

// figure gives a number a decimal only while it has one digit.
func figure(n float64) string {
	if n < 10 {
		return strconv.FormatFloat(max(0.1, math.Round(10*n)/10), 'f', -1, 64)
	}
	return words.Number(int(math.Round(n)))
}
