package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// An event is a kind of thing that happens in a history, and is counted.
type event string

const (
	killed        event = "fault: process killed"
	stalled       event = "fault: process stalled"
	storeFailed   event = "fault: ledger failed"
	commitLost    event = "fault: commit's reply lost"
	rerun         event = "fault: transaction run again"
	msgLost       event = "fault: message lost"
	msgRepeated   event = "fault: message repeated"
	msgLate       event = "fault: message late"
	msgMalformed  event = "fault: message malformed"
	sheetsRefused event = "fault: Sheets 429 or 503"
	sheetsLost    event = "fault: Sheets reply lost"
	sheetsDown    event = "fault: Sheets down"
	geminiPassing event = "fault: Gemini throttled or failed"
	geminiStops   event = "fault: Gemini refused the run"
	geminiBadRow  event = "fault: Gemini failed a row"
	geminiLost    event = "fault: Gemini reply lost"
	geminiSlow    event = "fault: Gemini slow"
	firedTwice    event = "trigger: twice"
	firedAtClose  event = "trigger: as a run closes"
	picked        event = "trigger: rows by key"
	refreshed     event = "trigger: refresh"
	limited       event = "trigger: limit"
	accepting     event = "trigger: accept"
	changedJob    event = "edit: change a job"
	cancelled     event = "trigger: cancel"

	timedOut    event = "outcome: a call to Gemini timed out"
	undone      event = "outcome: a displaced write was undone"
	wasAccepted event = "outcome: a stale answer was accepted"
	wasAddedTo  event = "outcome: a row got its cells from two calls"
	rested      event = "outcome: writeback rested"
	narrowed    event = "outcome: a batch went by a reading that left columns out"
	completed   event = "outcome: every job completed"
)

var faults = []event{
	killed, stalled, storeFailed, commitLost, rerun, msgLost, msgRepeated, msgLate, msgMalformed,
	sheetsRefused, sheetsLost, sheetsDown, geminiPassing, geminiStops, geminiBadRow, geminiLost, geminiSlow,
	firedTwice, firedAtClose, picked, refreshed, limited, accepting, cancelled,
}

// tallHeight is too tall for any column to be read before each write.
const tallHeight = 100_000

// A lock is what rowcall's account may not edit.
type lock string

const (
	lockedHeading lock = "the input's heading"
	lockedInput   lock = "the input's column"
)

// A plan is what a seed fixes before its history begins.
type plan struct {
	laptop     bool
	large      bool // the tab is too tall to be read whole whenever that helps
	wide       bool // it has enough unused columns for readings to leave them out
	told       int  // how tall batches are told that it is, if not truly: blank rows are slow to simulate
	rows       int
	jobCount   int
	beliefs    sheetsim.Beliefs
	translated bool // Sheets' errors are not in English
	lock       lock
	checkboxes bool          // the first rows are a Table, with a column of them
	typed      bool          // the first job has a date and a boolean
	maxSession time.Duration // writeback's, if not the usual
	budget     int           // about how many calls a run can afford; 0 for plenty
	daily      int           // the same, for a day
	quota      int           // of calls a minute; 0 for none
	storm      time.Duration // how long there is trouble

	// Each history has only some kinds of trouble, so that the rare ones are not drowned out.
	allowed map[event]bool
}

func newPlan(r *rand.Rand) plan {
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	p := plan{
		laptop: oneIn(3), large: oneIn(10), rows: 3 + r.IntN(6), jobCount: 1,
		beliefs: sheetsim.Beliefs{LostPinFails: oneIn(2), JoinAdjacentRows: oneIn(2), NullClears: oneIn(30)},
		storm:   time.Duration(6+r.IntN(18)) * time.Second, allowed: map[event]bool{},
	}
	if oneIn(100) {
		p.rows = 80 // more than the first window
	}
	if oneIn(4) {
		p.jobCount = 2
	}
	if oneIn(5) {
		p.budget = 2 + r.IntN(6)
	}
	if !p.laptop && oneIn(3) {
		p.maxSession = time.Duration(2+r.IntN(10)) * time.Second
	}
	if !p.laptop && oneIn(10) {
		p.daily = p.rows/2 + 3
	}
	for _, e := range slices.Concat(faults, editKinds()) {
		if oneIn(3) {
			p.allowed[e] = true
		}
	}
	if p.allowed[accepting] { // or there would seldom be anything to accept
		p.allowed[changedJob] = true
	}
	switch {
	case p.large && !oneIn(8):
		p.told = tallHeight
	case !p.large && oneIn(3):
		p.told = grid.SmallRows + 1
	}
	p.doubt(r)
	if !p.laptop && oneIn(30) { // long enough for writeback to rest while there is trouble
		p.rows, p.quota, p.storm = 36, 10, 2*time.Minute
	}
	if p.wide = !p.large && oneIn(4); p.wide { // only where less than everything is read before a write does the writer's reading count
		p.told = oneOf(r, grid.SmallRows+1, grid.SmallRows+1, tallHeight, 0)
		if p.maxSession > 0 { // a plan must fit in one, and its scan takes two more reads
			p.maxSession += 5 * time.Second
		}
	}
	return p
}

// doubt has each belief about Google go either way. Those that cost requests are rarer, which keeps histories short.
func (p *plan) doubt(r *rand.Rand) {
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	b := &p.beliefs
	b.ReadsOmitPins, b.EmptyDeleteFails, b.EchoEndsAtWrite = oneIn(8), oneIn(8), oneIn(6)
	b.IDReuseFails, b.LockStopsPins, b.LockStopsNulls, b.UntouchedBoxesUnentered = oneIn(2), oneIn(2), oneIn(2), oneIn(2)
	p.translated, p.checkboxes = oneIn(2), oneIn(8)
	switch {
	case oneIn(6):
		p.lock = oneOf(r, lockedHeading, lockedInput)
	case oneIn(4):
		b.MaxParts = 8 // as many as adding columns takes
	}
	p.typed, b.StylesFail, b.EmptyBoxesShowFalse = oneIn(3), oneIn(6), oneIn(2)
	b.EmptyWriteFails = oneIn(8)
}

// byNumber reports whether rows cannot be written through pins.
func (p plan) byNumber() bool {
	return p.lock == lockedInput && (p.beliefs.LockStopsPins || p.beliefs.LockStopsNulls || p.beliefs.NullClears)
}

func (p plan) String() string {
	return fmt.Sprintf("laptop %t, large tab %t, wide %t, told %d, %d rows, %d jobs, %+v, translated %t, lock %q, checkboxes %t, typed %t, max session %v, budget %d, daily %d, quota %d, storm %v, allowing %q",
		p.laptop, p.large, p.wide, p.told, p.rows, p.jobCount, p.beliefs, p.translated, p.lock, p.checkboxes, p.typed, p.maxSession, p.budget, p.daily, p.quota, p.storm, slices.Sorted(maps.Keys(p.allowed)))
}
