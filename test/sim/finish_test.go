package sim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

const (
	// patience is far longer than any history's work takes, pauses apart.
	patience = 20 * time.Minute
	// maxPauses is far more than a daily budget needs, once trouble has stopped.
	maxPauses = 40
)

// finish checks that the runs end by themselves, and that one more of each leaves nothing to do. It waits.
func (w *world) finish() {
	w.awaitRest()
	if w.stranded() {
		return
	}
	w.checkRest()
	if w.beliefs.NullClears || w.unfit() {
		return // no run can work
	}
	for _, j := range w.jobs {
		w.checkOwed(j)
		j.budget = plentyOfCash
	}
	w.saveJobs()
	w.sleep(time.Until(w.downUntil))
	for _, j := range w.jobs {
		if w.upToDate(j) {
			w.checkComplete(j, w.run(j))
			continue
		}
		if w.allowed[accepting] && j.version > 0 {
			w.note("someone accepts the stale answers of job %s", j.name)
			request := j.request()
			request.Accept, j.accepted = true, true
			w.wiring.trigger(j, request, func() {})
			w.awaitRest()
		}
		w.note("someone runs job %s a last time", j.name)
		earlier := w.run(j).ID
		w.wiring.trigger(j, j.request(), func() {})
		w.awaitRest()
		if run := w.run(j); run.ID != earlier && run.State == ledger.Complete {
			w.checkComplete(j, run)
		} else {
			w.breaks(finishes, "the last run of job %s is %s: %v", j.name, run.State, run.Stop)
		}
	}
	w.checkRest()
	w.happened[completed] = true
}

// upToDate reports whether the job as it stands has run to its end over all rows, since anyone last edited the sheet.
func (w *world) upToDate(j *simJob) bool {
	run := w.run(j)
	return run.State == ledger.Complete && run.Selection.All && run.Selection.Limit == 0 && run.Spec.Job.Prompt == j.load().Prompt && len(run.Spec.Job.Outputs) == len(j.outputs) &&
		w.editsSince(j.readAt, func(edit) bool { return true }) == 0
}

// awaitRest waits until no run is open and nothing is under way.
func (w *world) awaitRest() {
	for deadline, pauses := time.Now().Add(patience), 0; w.broken == ""; w.sleep(time.Second) {
		var resumes []time.Time
		active := w.busy > 0
		for _, run := range w.runs {
			if active = active || run.Active(); run.State == ledger.Paused {
				resumes = append(resumes, run.Stop.RetryAt)
			}
		}
		switch {
		case !active && len(resumes) == 0, w.stranded():
			return
		case time.Now().After(deadline), pauses > maxPauses:
			w.breaks(finishes, "a run is still open, after %d pauses", pauses)
		case !active:
			if wait := time.Until(slices.MinFunc(resumes, time.Time.Compare)); wait > 0 {
				w.sleep(wait)
				deadline, pauses = time.Now().Add(patience), pauses+1
			}
		}
		w.wiring.tend()
	}
}

// checkRest looks for what runs must not leave behind.
func (w *world) checkRest() {
	w.checkReports()
	left := func(format string, args ...any) {
		if !w.excusesLeftovers() {
			w.breaks(finishes, format, args...)
		}
	}
	if pins := w.tab.RowMetadata(); len(pins) > 0 {
		left("%d pins are left", len(pins))
	}
	if target := w.target(); target != nil && len(target.RowMetadata()) > 0 {
		left("pins are left among the items")
	}
	w.sleep(ledger.LeaseTTL) // a dead holder's lease is free by now
	record, now, _ := w.Ledger().Spreadsheet(context.Background(), spreadsheet)
	if record.Lease.Live(now) {
		w.breaks(finishes, "the spreadsheet's lease is still held")
	}
	for _, request := range w.requests {
		for _, call := range request.calls {
			if call.Lease.Live(now) {
				w.breaks(finishes, "the lease of %q is still held", request.prompt)
			}
		}
	}
	for _, j := range w.jobs {
		for _, row := range w.data() {
			if w.under(row, j.status()) == "queued" && !w.scarred[row.ID] && !w.metNullsLate() {
				left("row #%d is still queued for job %s", row.ID, j.name)
			}
		}
	}
}

// metNullsLate reports whether rows could be marked by number before the first write that null spoils:
// one among the items, or one after the protected column went.
func (w *world) metNullsLate() bool {
	return w.beliefs.NullClears && w.lock == lockedInput && (w.hasItems || w.column(inputHeading) < 0)
}

// checkOwed looks for a trigger that was accepted and then forgotten.
func (w *world) checkOwed(j *simJob) {
	for _, row := range w.data() {
		if sent := j.owed[row.ID]; sent > j.forgiven && w.editsSince(sent, typedIn(row.ID)) == 0 && w.unanswered(j, row) {
			w.breaks(nothingLost, "row #%d was asked of job %s at step %d, and has no answer", row.ID, j.name, sent)
		}
	}
}

func (w *world) unanswered(j *simJob, row sheetsim.Row) bool {
	status := w.under(row, j.status())
	if w.scarred[row.ID] || w.under(row, inputHeading) == "" || status == "skip" || status == "stale" || strings.HasPrefix(status, "error: ") {
		return false
	}
	// A row keeps its answer to an older request, gaps and all, until a refresh.
	return status == "redo" || !w.holdsOlder(j, row) && slices.ContainsFunc(j.outputs, func(name string) bool { return w.under(row, name) == "" })
}

func (w *world) holdsOlder(j *simJob, row sheetsim.Row) bool {
	// A run that has nothing to write does not bring back a status column that was deleted.
	mayBeStale := w.under(row, j.status()) == "stale" || w.column(j.status()) < 0 && j.version > 0
	return slices.ContainsFunc(j.outputs, func(name string) bool {
		text := w.under(row, name)
		if name == itemsOutput && isAnswer(text) && mayBeStale { // two prompts may give as many
			return true
		}
		return isAnswer(text) && !answers(text, name, j.prompt(j.version, w.under(row, inputHeading)))
	})
}

// stranded reports whether a run on a laptop waits for a command that would be refused.
func (w *world) stranded() bool {
	return w.laptop && w.busy == 0 && slices.ContainsFunc(w.jobs, func(j *simJob) bool { return w.run(j).Open() }) && w.unfit()
}

// unfit reports whether runs are rightly refused: the input has gone, or an edge has left a heading or a receipt in another column.
func (w *world) unfit() bool {
	headings := w.tab.Row(w.header)
	filled := slices.DeleteFunc(headings.Strings(), func(heading string) bool { return heading == "" })
	repeated := len(slices.Compact(slices.Sorted(slices.Values(filled)))) < len(filled)
	return w.column(inputHeading) < 0 || w.hasItems && len(w.scarred) > 0 || w.scarred[headings.ID] && repeated || slices.ContainsFunc(w.jobs, w.onlyStatusesLeft) || slices.ContainsFunc(w.data(), func(row sheetsim.Row) bool {
		for column, cell := range row.Cells {
			if _, role := w.owner(headings.At(column).String()); w.scarred[row.ID] && w.misplaced(role, cell) {
				return true
			}
		}
		return false
	})
}

// onlyStatusesLeft reports whether people have deleted a job's receipts and an answered row's
// outputs. Its status column then looks just like one of their own.
func (w *world) onlyStatusesLeft(j *simJob) bool {
	return w.column(j.receipt()) < 0 && slices.ContainsFunc(w.data(), func(row sheetsim.Row) bool {
		answered := slices.ContainsFunc(j.outputs, func(name string) bool { return w.under(row, name) != "" })
		return !answered && slices.Contains([]string{"done", "edited", "stale"}, w.under(row, j.status()))
	})
}

// checkComplete compares a complete run's counts, and each row's status, with the sheet.
func (w *world) checkComplete(j *simJob, run *ledger.Run) {
	w.checkItems(j)
	rows, done := 0, 0
	for _, row := range w.data() {
		if slices.ContainsFunc(row.Cells, func(c sheetsim.Cell) bool { return c.Entered() != nil }) || w.under(row, checkboxHeading) != "" {
			rows++
		}
		if w.unanswered(j, row) {
			w.breaks(finishes, "row #%d has no answer from job %s", row.ID, j.name)
		}
		input := w.under(row, inputHeading)
		ticked := w.under(row, booleanOutput) == "TRUE" // which may answer any prompt
		if input != "" && w.under(row, j.status()) == "stale" && !w.scarred[row.ID] && !w.holdsOlder(j, row) && !ticked {
			w.breaks(paidOnce, "row #%d says that job %s is stale, and holds no answer to another prompt", row.ID, j.name)
		}
		if input == "" || w.under(row, j.status()) != "done" {
			continue
		}
		done++
		if !w.scarred[row.ID] && !slices.ContainsFunc(j.outputs, func(name string) bool { return j.standsFor(w.under(row, name), name, input) }) {
			w.breaks(rightRow, "row #%d says that job %s is done, and does not hold its answer", row.ID, j.name)
		}
	}
	c := run.Counts
	sum := c.Done + c.Edited + c.Stale + c.Error + c.Remaining
	if !slices.ContainsFunc(w.data(), func(row sheetsim.Row) bool { return w.under(row, inputHeading) != "" }) {
		sum += c.Waiting // a column that is empty all the way down may be the other job's to fill
	}
	for _, n := range c.Skipped {
		sum += n
	}
	if c.Rows != rows || sum != rows || c.Remaining > 0 || c.Done != done && len(w.scarred) == 0 && w.column(j.status()) >= 0 {
		w.breaks(finishes, "job %s counts %+v; the sheet has %d rows, of which %d are done", j.name, *c, rows, done)
	}
}
