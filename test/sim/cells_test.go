package sim

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

// The promises.
const (
	rightRow     = "right row"
	paidOnce     = "paid once"
	nothingLost  = "nothing lost"
	withinBudget = "within the budget"
	finishes     = "runs finish"
)

// The edges of the promises, as docs/guarantees.md states them. Nothing else excuses anything.
const (
	edgeTyped       event = "edge: typed into the very cell between its read and its write"
	edgeCrash       event = "edge: the writer died or was replaced between a displaced write and its undo"
	edgeTwoEdits    event = "edge: a second edit before a displaced write was undone"
	edgeFrozen      event = "edge: a frozen writer that was replaced still wrote by row number"
	edgeLargeTab    event = "edge: a row of a very tall tab was changed, then cut and pasted under a write, and that was reported"
	edgeInterrupted event = "edge: after Ctrl-C, Sheets failed before a write could be checked, and that was reported"
	edgeOutage      event = "edge: a run gave up while Sheets had been down for minutes"
	edgeAbandoned   event = "edge: after Ctrl-C, a command gave up on Sheets and left its marks"
	edgeCrashBudget event = "edge: calls lost in a crash do not count against the next command's budget"
)

var edges = []event{edgeTyped, edgeCrash, edgeTwoEdits, edgeFrozen, edgeLargeTab, edgeInterrupted, edgeOutage, edgeAbandoned, edgeCrashBudget}

// excusesLeftovers reports whether an edge allows pins or "queued" to outlast their run.
func (w *world) excusesLeftovers() bool {
	switch {
	case slices.ContainsFunc(w.jobs, func(j *simJob) bool { return j.leftAsIs }):
		w.happened[edgeOutage] = true
	case w.abandoned && (w.happened[sheetsDown] || w.happened[stalled] || w.happened[sheetsRefused] || w.happened[sheetsLost]):
		w.happened[edgeAbandoned] = true
	default:
		return false
	}
	return true
}

// misplaced reports whether a cell is a receipt in another column, or anything else in a receipt's.
func (w *world) misplaced(role role, cell sheetsim.Cell) bool {
	if strings.HasPrefix(cell.String(), "rowcall/") {
		return role != receipt || len(w.jobs) > 1
	}
	return role == receipt && !cell.Empty()
}

// A damage is a cell that holds what it should not, or has lost what it should hold.
type damage struct {
	cellID
	*mark
	promise, where string
}

// checkWrite holds each write to the promises at once, unless cells were moved from under its pins.
func (a *application) checkWrite() {
	if a.displacements() == 0 {
		a.judge()
	} else if len(a.damages()) > 0 {
		a.displaced = true
	}
}

func (a *application) settle() {
	if a.beliefs.NullClears && a.displacements() > 1 { // writing has stopped for good, so no later pass clears a stray mark
		for cell := range a.marks {
			a.happened[edgeTwoEdits], a.scarred[cell.row] = true, true
		}
	}
	if a.judge() && a.displaced {
		a.happened[undone] = true
	}
}

// judge reports whether the application has done no damage at all.
func (a *application) judge() bool {
	damages := a.damages()
	for _, d := range damages {
		edge := a.excuse(d)
		if edge == "" {
			a.breaks(d.promise, "%s changed %s from %q to %q", a.name, d.where, d.was, d.is)
			continue
		}
		a.note("%s: %s", d.where, edge)
		a.happened[edge], d.was = true, sheetsim.Cell{}
		if a.displacements() > 0 || edge == edgeFrozen {
			a.scarred[d.row] = true
		}
	}
	return len(damages) == 0
}

// displacements counts what has happened during the application that pins are no guard against.
func (a *application) displacements() int {
	n := a.editsSince(a.firstRead, func(e edit) bool { return e.displace })
	if a.beliefs.NullClears {
		n++
	}
	if a.misled {
		n += 2
	}
	return n
}

func (w *world) editsSince(step int, match func(edit) bool) (n int) {
	for _, e := range w.edits {
		if e.at >= step && match(e) {
			n++
		}
	}
	return n
}

func typedIn(row int) func(edit) bool {
	return func(e edit) bool { return slices.ContainsFunc(e.typed, func(c cellID) bool { return c.row == row }) }
}

func (a *application) typedInWrittenRow(e edit) bool {
	for cell := range a.marks {
		if typedIn(cell.row)(e) {
			return true
		}
	}
	return false
}

func (a *application) excuse(d damage) event {
	displacements := a.displacements()
	wasCut := a.editsSince(d.readAt, func(e edit) bool { return slices.Contains(e.moved, d.row) || e.reorders && e.displace }) > 0
	switch {
	case d.promise == nothingLost && a.editsSince(d.readAt, func(e edit) bool { return slices.Contains(e.typed, d.cellID) }) > 0:
		return edgeTyped
	case a.outdated:
		return edgeFrozen
	case displacements == 0:
		return ""
	case a.dead || a.overtaken:
		return edgeCrash
	case displacements+a.editsSince(a.firstRead, a.typedInWrittenRow) > 1:
		return edgeTwoEdits
	case a.gaveUp && strings.Contains(a.notes, "could be checked"):
		return edgeInterrupted
	case a.told == tallHeight && wasCut && a.editsSince(a.knownAt, typedIn(d.row)) > 0 && strings.Contains(a.notes, "older reading"):
		return edgeLargeTab
	}
	return ""
}

// damages looks at the cells that the application has changed and that no one has changed since.
// An untouched checkbox holds nothing to lose.
func (a *application) damages() (damages []damage) {
	if len(a.marks) == 0 {
		return nil
	}
	header := a.tab.Row(a.header)
	for index := range a.tab.Len() + 5 { // a row that was wiped may lie below the last
		row := a.tab.Row(index)
		for column, id := range a.columns {
			m := a.marks[cellID{row.ID, id}]
			// An emptied checkbox may show FALSE, and still has nothing entered.
			if m == nil || m.was.Equal(m.is) || m.was.Entered() == nil && m.is.Entered() == nil || !row.At(column).Equal(m.is) {
				continue
			}
			if promise := a.brokenBy(row, header.At(column).String(), id, m); promise != "" {
				damages = append(damages, damage{cellID{row.ID, id}, m, promise, grid.A1(index, column)})
			}
		}
	}
	return damages
}

// brokenBy returns the promise that a change to a cell breaks, if any.
func (a *application) brokenBy(row sheetsim.Row, heading string, column int, m *mark) string {
	j, role := a.owner(heading)
	was, is := m.was.String(), m.is.String()
	var belongs, mayReplace bool
	switch role {
	case output:
		belongs = a.askedBy(j, row.ID, func(prompt string) bool { return answers(is, heading, prompt) })
		ours := isAnswer(was)
		mayReplace = a.sawRedo(row.ID) || j.redoPicks[row.ID] || ours && (j.refreshed || j.redos[row.ID] > 0)
	case status:
		belongs = is == "" || isStatus(is) && len(a.inputs[row.ID]) > 0
		mayReplace = isStatus(was) || was == "redo" && a.redo[cellID{row.ID, column}] && is != "queued"
	case receipt:
		r, ok := table.ParseReceipt(grid.TextCell(is))
		belongs = ok && a.askedBy(j, row.ID, func(prompt string) bool {
			return j.hasAsked(prompt, r.Answered.Fingerprint) || j.hasAsked(prompt, r.Failed.Fingerprint)
		})
		if calls := r.Calls(); len(calls) > 1 {
			a.happened[wasAddedTo] = true
		} else if len(calls) == 1 && calls[0] != r.Answered {
			a.happened[wasAccepted], belongs = true, belongs && j.accepted
		}
		if old, _ := table.ParseReceipt(grid.TextCell(was)); old.ItemsUnder != r.ItemsUnder && (a.scarred[row.ID] || a.awaitsAnothersUndo(row.ID)) {
			old.ItemsUnder = r.ItemsUnder // a receipt that an edge left here only takes the row's key
			belongs = belongs || old.String() == is
		}
		mayReplace = true
	}
	switch {
	case m.was.Entered() != nil && (!mayReplace || m.is.Entered() == nil && role != status):
		return nothingLost
	case !belongs:
		return rightRow
	}
	return ""
}

// awaitsAnothersUndo reports whether a writer that has been replaced, and has yet to give up, displaced cells in a row.
func (a *application) awaitsAnothersUndo(row int) bool {
	for other := range a.applications {
		for cell := range other.marks {
			if other != a && other.overtaken && other.displaced && cell.row == row {
				return true
			}
		}
	}
	return false
}

func (a *application) sawRedo(row int) bool {
	for cell := range a.redo {
		if cell.row == row {
			return true
		}
	}
	return false
}

// askedBy reports whether any prompt that a row has ever stood for matches.
func (w *world) askedBy(j *simJob, row int, match func(prompt string) bool) bool {
	for input := range w.inputs[row] {
		for version := range j.version + 1 {
			if match(j.prompt(version, input)) {
				return true
			}
		}
	}
	return false
}

func isStatus(text string) bool {
	return slices.Contains([]string{"queued", "done", "edited", "stale"}, text) || strings.HasPrefix(text, "error: ")
}

const answerPrefix = "→"

// An answer says which output and prompt it is for, and no two calls give the same text.
func answer(output, prompt string, call int) string {
	if output == dateOutput {
		return dayFor(prompt).Shown
	}
	return fmt.Sprintf("%s%s|%s|%d", answerPrefix, prompt, output, call)
}

// dayFor returns a day between 2040 and 2099 that stands for a prompt.
func dayFor(prompt string) grid.Cell {
	return grid.DateCell(time.Date(2040, time.January, 1+int(crc32.ChecksumIEEE([]byte(prompt))%20_000), 0, 0, 0, 0, time.UTC))
}

// typedAnswer matches a boolean, a number of items, and a day or its number, which shows where a format is refused or left behind.
var typedAnswer = regexp.MustCompile(`^(TRUE|[0-3]|20\d\d-\d\d-\d\d|[5-7]\d{4})$`)

func isAnswer(text string) bool {
	return strings.HasPrefix(text, answerPrefix) || typedAnswer.MatchString(text)
}

func answers(text, output, prompt string) bool {
	switch output {
	case booleanOutput:
		return text == "TRUE"
	case itemsOutput:
		return text == fmt.Sprint(len(itemsFor(prompt, 0)))
	case dateOutput:
		return text == dayFor(prompt).Shown || text == dayFor(prompt).Entered
	}
	return strings.HasPrefix(text, strings.TrimSuffix(answer(output, prompt, 0), "0"))
}
