package ledger

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	// A run pauses after so many rows in a row have lost their replies, or after so long with no result.
	outageRows = 20
	silentTime = 20 * time.Minute
	// It waits less once Gemini has failed a test call too.
	outageTime = 5 * time.Minute
	// Someone is likely to be watching a run that has only just begun, and has had nothing but faults.
	firstOutageTime = 35 * time.Second
	OutagePause     = 10 * time.Minute
)

// RetireDue reports whether [Run.Retire] has anything to do, and so is worth a transaction.
func (r *Run) RetireDue(reviews []Review, now time.Time) bool {
	return slices.ContainsFunc(reviews, func(review Review) bool { return review.Phase == Finished }) || r.outgrown(reviews, now) || r.stalled(reviews, now)
}

// Retire closes the finished tickets among the reviews, turns their reservations into spend,
// and fits the window to the pace. A ticket that is no longer open is passed over.
func (r *Run) Retire(reviews []Review, now time.Time) {
	finished := map[int]Review{}
	for _, review := range reviews {
		if review.Phase == Finished {
			finished[review.Ticket.Serial] = review
		}
	}
	ordinary := false
	r.Tickets = slices.DeleteFunc(r.Tickets, func(t Ticket) bool {
		review, ok := finished[t.Serial]
		if ok {
			r.account(review, now)
			ordinary = ordinary || !t.Urgent
		}
		return ok
	})
	if ordinary || r.outgrown(reviews, now) {
		r.Window.resize(reviews, now)
	}
	if r.Window.Outages >= outageRows || r.stalled(reviews, now) {
		r.Halt(keepsFailing(r.Provider).Until(now.Add(OutagePause)))
	}
}

func keepsFailing(provider string) *problem.Problem {
	if job.ServesGemini(provider) {
		return problem.New(problem.Unavailable, "run.gemini_failing", "Gemini keeps failing or refusing calls; check its status and the project's quota, then run again")
	}
	return problem.New(problem.Unavailable, "run.server_failing", "the model's server keeps failing or refusing calls; check that it is up, and its limits, then run again")
}

// stalled reports whether a pass has gone too long without a result.
func (r *Run) stalled(reviews []Review, now time.Time) bool {
	outage := slices.ContainsFunc(reviews, func(review Review) bool { return review.Outage })
	calling := slices.ContainsFunc(reviews, func(review Review) bool { return review.Phase == Calling })
	limit := outageTime
	switch {
	case !outage || calling || r.Spec.Job.Tier == job.Flex:
		limit = silentTime
	case r.Usage.Calls == 0:
		limit = firstOutageTime
	}
	return r.State == Running && !r.PassOver() && now.Sub(r.Window.Advanced) > limit
}

func (r *Run) account(review Review, now time.Time) {
	t, try, result := review.Ticket, review.Try, review.Result
	r.Pass.noteNeed(review)
	switch {
	case try.InDoubt:
		r.Usage.InDoubt++
		r.Usage.InDoubtUSD += t.Reserved
		// Running the command again after a crash brings a new budget, which the crash must not eat.
		if !r.Pass.Superseded || t.Trigger == r.Triggers {
			r.Budget.Spent += t.Reserved
		}
	case try.Bill != Bill{}:
		r.Usage.Calls++
		r.Usage.InputTokens += try.Bill.InputTokens
		r.Usage.OutputTokens += try.Bill.OutputTokens
		r.Usage.USD += try.Bill.USD
		r.Budget.Spent += try.Bill.USD
		r.Window.Advanced = now
		if result != nil && result.ModelVersion != "" && !slices.Contains(r.ModelVersions, result.ModelVersion) {
			r.ModelVersions = append(r.ModelVersions, result.ModelVersion)
		}
	}
	switch {
	case try.Stop != nil:
		r.Halt(try.Stop)
	case result == nil:
		r.Pass.revisit(t.Row)
	case result.Outage:
		r.Window.Outages++
	case result.Cause != "" && result.PaidCap == 0:
		r.Window.Advanced = now
	default:
		r.Window.Outages, r.Window.Advanced = 0, now
	}
}
