package process

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/table"
)

// shortestWait keeps row jobs that end as fast as they come from each waking writeback.
const shortestWait = time.Second / 2

// A runState is what an instance remembers of a run. Losing it costs at most a test call.
type runState struct {
	evidence
	destination model.Destination
	halted      atomic.Bool // it has just met a fault of its own, which writeback has yet to see
	fetching    *semaphore.Weighted

	users int
	most  int       // users since they were last halved
	busy  time.Time // since when it has had users
	idle  *time.Timer
}

// A runKey includes the settings, because a job can be edited while it runs.
type runKey struct {
	run, settings   string
	route           job.Route
	maxOutputTokens int
	flex            bool
}

// runStates keeps each run's state until it has had no row job for a while.
type runStates struct {
	mu     sync.Mutex
	states map[runKey]*runState
}

// use counts a row job until done is called, which reports whether to wake writeback: half of the run's have now gone,
// or the last after a wait. The few that each of several instances holds may add up to enough for writeback to rest.
func (r *runStates) use(message queue.RowJob) (_ *runState, done func() (wake bool)) {
	settings := message.Request
	settings.Prompt, settings.Outputs = "", slices.DeleteFunc(slices.Clone(settings.Outputs), settings.IsNarrowed)
	settings.Places = nil
	key := runKey{message.Claim.Run, settings.Fingerprint(), settings.Route(), message.Claim.MaxOutputTokens, message.Flex}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.states == nil {
		r.states = map[runKey]*runState{}
	}
	state := r.states[key]
	if state == nil {
		state = &runState{evidence: evidence{failing: map[table.AnswerKey]*failure{}}, fetching: semaphore.NewWeighted(fetchesAtOnce)}
		state.destination, _ = model.Resolve(key.route) // if it cannot be, the call stops the run
		state.idle = time.AfterFunc(ledger.TicketTTL, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			if state.users == 0 && r.states[key] == state {
				delete(r.states, key)
			}
		})
		r.states[key] = state
	}
	if state.users++; state.users == 1 {
		state.busy = time.Now()
	}
	state.most = max(state.most, state.users)
	return state, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if state.users--; state.users == 0 {
			state.idle.Reset(ledger.TicketTTL)
		}
		if state.most >= ledger.FewestToWake && state.users <= state.most/2 {
			state.most = state.users
			return true
		}
		return state.users == 0 && time.Since(state.busy) >= shortestWait && !message.Claim.Ticket.Urgent
	}
}

// halt keeps the run's row jobs from calling until their tickets have expired.
func (s *runState) halt() {
	s.halted.Store(true)
	time.AfterFunc(ledger.TicketTTL, func() { s.halted.Store(false) })
}
