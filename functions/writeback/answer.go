package writeback

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// An answer has one route to its cell: Ledger.Review reads it, keep holds it
// among the unwritten, and writeRows has an editor put it in each row that wants it.

// An answer is an outcome that has been taken from the ledger and has yet to reach its rows.
type answer struct {
	table.Outcome
	row    int // where ingest saw a row that wanted it; -1 once the tab has been read since
	urgent bool
	later  bool // it is left for the next write
	placed bool // in at least one row
}

// keep holds a review's result for writing, if it has one.
func (c *runCache) keep(run *ledger.Run, review ledger.Review) {
	if outcome, ok := run.Outcome(review.Result); ok {
		c.unwritten[review.Ticket.Key] = &answer{Outcome: outcome, row: review.Ticket.Row, urgent: review.Ticket.Urgent}
	}
}

// An editor is the rule for what goes in a row. It goes by what the row holds at the moment
// of writing, never by where the row was, so it is right for whichever row it meets.
type editor struct {
	view      *view
	scope     table.Scope
	unwritten map[table.AnswerKey]*answer
	cutoff    int                      // the first row beyond the run's limit
	closing   bool                     // no more answers will come
	ticketed  map[table.AnswerKey]bool // the answers on their way; nil if no row is to be marked as queued

	accepts  func(id string) bool // see [ledger.Run.Accepts]
	accepted map[int]bool         // the rows whose latest edit accepts their answer

	placed map[table.Placement]bool // the items that are in their targets; nil until a write
	early  bool                     // a row has wanted an answer whose items were not
}

// newEditor returns the editor for a plan or, given none, for the pass that is under way.
func newEditor(run *ledger.Run, c *runCache, plan *passPlan) *editor {
	e := &editor{view: c.view, scope: run.Scope(), unwritten: c.unwritten, cutoff: grid.End, accepts: run.Accepts(), accepted: map[int]bool{}}
	if plan != nil {
		e.cutoff, e.closing = plan.cutoff, plan.closing
	} else if !run.Pass.Cut {
		e.ticketed = make(map[table.AnswerKey]bool, len(run.Tickets))
		for _, t := range run.Tickets {
			e.ticketed[t.Key] = true
		}
	}
	return e
}

func (e *editor) edit(row grid.Row) (changes []grid.Change, used *answer) {
	v := e.view
	verdict := v.Judge(row, e.scope)
	if changes := e.accept(row, verdict); len(changes) > 0 {
		return changes, nil
	}
	switch answer := e.answerFor(row, verdict); {
	case answer != nil && answer.Items != nil && e.placed != nil && !e.placed[v.Placement(row, verdict.Key)]:
		e.early = true
	case answer != nil:
		return v.Answer(row, verdict, answer.Outcome), answer
	case !verdict.Wanted() || e.closing:
		return v.Rest(row, verdict), nil
	case e.ticketed != nil && (e.ticketed[verdict.Key] || verdict.Picked):
		return v.Queue(row), nil
	}
	return nil, nil
}

// answerFor returns the answer that is to go in a row now, if any.
func (e *editor) answerFor(row grid.Row, verdict table.Verdict) *answer {
	if verdict.Wanted() && len(e.view.Missing) == 0 && (row.Index < e.cutoff || verdict.Picked) {
		return e.unwritten[verdict.Key]
	}
	return nil
}

// writeRows edits rows in as many batches as it takes. If rows or columns have moved, it stops and drops the view.
func (w *runWriter) writeRows(ctx context.Context, run *ledger.Run, rows []int, plan *passPlan) error {
	e := newEditor(run, &w.cache, plan)
	if len(rows) > 0 && !w.cache.probed && w.cache.view != nil {
		if err := w.probeWrite(ctx, run, rows[0], len(rows)-1); err != nil {
			return err
		}
	}
	for len(rows) > 0 && w.cache.view != nil {
		used, batch := map[int]*answer{}, rows
		if run.Spec.Job.HasItems() {
			batch = rows[:min(len(rows), ledger.BatchRows)]
			if err := w.placeItems(ctx, run, e, batch); err != nil || w.cache.view == nil {
				return err
			}
		}
		edits := e.view.batch(batch, func(row grid.Row) (changes []grid.Change) {
			changes, used[row.Index] = e.edit(row)
			return changes
		})
		if run.Pass.Onward() {
			edits.Ahead = run.Pass.End - run.Pass.Cursor
		}
		applied, err := w.apply(ctx, run, edits)
		for _, row := range applied.Written {
			if answer := used[row.Index]; answer != nil {
				answer.placed = true
				w.cache.progress.Written++
			} else if e.accepted[row.Index] {
				w.cache.accepted++
			}
		}
		if err != nil || e.early {
			w.cache.view = nil
			return err
		}
		if rows = rows[applied.Taken:]; len(rows) > 0 && w.session.timeUp() {
			return errTimeUp
		}
	}
	return nil
}

func (w *runWriter) apply(ctx context.Context, run *ledger.Run, batch grid.Batch) (grid.Applied, error) {
	if err := w.markJob(ctx, run); err != nil {
		return grid.Applied{}, err
	}
	ctx, cancel := w.session.whileWritesFit(ctx)
	defer cancel()
	began := time.Now()
	applied, err := w.session.book.Apply(ctx, batch)
	if err == nil {
		w.cache.writeTook = time.Since(began)
	}
	for _, note := range applied.Notes {
		if !slices.ContainsFunc(w.cache.notes, func(known words.Message) bool { return known.Error() == note.Error() }) {
			w.cache.notes = append(w.cache.notes, note)
		}
	}
	// A write that met trouble may have left a mark all the same. A problem is a refusal, which has not.
	unsure := applied.Moved || err != nil && problem.From(err) == nil
	w.cache.progress.Touched = w.cache.progress.Touched || len(applied.Written) > 0 || unsure
	if applied.Moved || err != nil {
		w.cache.view = nil
	}
	return applied, err
}
