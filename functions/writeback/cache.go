package writeback

import (
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// A runCache is what a writer knows of a run beyond the ledger. Losing it costs only time.
type runCache struct {
	runID    string
	latest   *ledger.Run // as last read
	view     *view       // nil when the tab must be read again
	tabs     []grid.Tab  // among which a grouped job's target was last looked for
	progress ledger.Progress
	accepted int // rows
	items    itemProgress
	probed   bool // a write has worked
	heldUp   bool // most tickets were waiting for the model when all were last reviewed
	access   sheetAccess
	notes    []words.Message
	drift    table.Drift
	wait     wait
	markedAt time.Time // when the job was last marked in the spreadsheet

	unwritten map[table.AnswerKey]*answer
	queued    map[int]bool          // the tickets whose rows have been marked
	picks     map[string]table.Pick // the picks whose rows have been visited

	polledAt, askedAt, wroteAt time.Time // the latest review of all tickets, request for a top-up, and write
	writes                     int
	writeTook                  time.Duration // the latest batch, with its waits for quota
	rereads                    int           // readings in a row that people's edits have invalidated
}

func newRunCache(run *ledger.Run) runCache {
	c := runCache{
		runID: run.ID, progress: run.Progress, items: itemProgress{run.Items, map[int]table.ItemCounts{}},
		unwritten: map[table.AnswerKey]*answer{}, queued: map[int]bool{}, picks: map[string]table.Pick{},
	}
	if run.Accepted != nil {
		c.accepted = run.Accepted.Rows
	}
	return c
}

// sheetAccess is how much a run can still do in the sheet. Each trouble with the sheet takes it one step down.
type sheetAccess int

const (
	writeAll sheetAccess = iota
	clearQueued
	leaveAsIs
)
