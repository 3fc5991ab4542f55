package table

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
)

// chain is what a layout knows of the other jobs on its tab.
type chain struct {
	feeders  []job.Feeder
	receipts []int // the columns of other jobs' receipts
	known    []int // of those, the ones whose outputs are known
	feeds    []feed
	gates    []int // the conditions that ask for another job's status
}

// A feed is a column that the job reads and another fills. The rest are the other job's columns.
type feed struct {
	column          int
	output          string
	status, receipt int
	inputs          []int
	gated           bool // a condition on that job's status decides instead
}

// HeaderInputs returns the inputs that a header must hold. Another job may have yet to add the
// others; if that is all of them, its own inputs show the header.
func HeaderInputs(j *job.Job) []string {
	inputs := j.Template().Inputs()
	there := func(columns []string) []string {
		return slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return toCome(j, name) })
	}
	if own := there(inputs); len(own) > 0 {
		return own
	}
	for _, f := range j.Feeders {
		if theirs := there(f.Inputs); len(theirs) > 0 {
			return theirs
		}
	}
	return inputs
}

func toCome(j *job.Job, column string) bool {
	return slices.ContainsFunc(j.Feeders, func(f job.Feeder) bool { return f.Fills(column) })
}

func (l *Layout) columnOf(name string) int {
	column, _ := l.header.column(name)
	return column
}

// findFeeders finds other jobs by their receipts, which name their outputs.
func (l *Layout) findFeeders(rows []grid.Row) {
	if l.chain = (chain{}); l.groups != nil { // what it reads is in the source
		return
	}
	found := map[int]bool{}
	for name, columns := range l.header.columns {
		if other, usual := strings.CutSuffix(name, job.ReceiptSuffix); usual && l.header.has(other+job.StatusSuffix) {
			found[columns[0]] = true
		}
	}
	for _, row := range rows {
		for column, cell := range row.All() {
			if IsReceipt(cell) {
				found[column] = true
			}
		}
	}
	delete(found, l.Receipt)
	l.receipts = slices.Sorted(maps.Keys(found))
	for _, receipt := range l.receipts {
		status := l.statusBeside(rows, receipt)
		f := job.Feeder{ReceiptColumn: l.header.At(receipt).Shown, StatusColumn: l.header.At(status).Shown}
		mute := !slices.ContainsFunc(rows, func(row grid.Row) bool { return namesOutputs(row.At(receipt)) })
		for i, column := range l.reads() {
			if name := l.readNames[i]; namedIn(rows, receipt, outputTag(name)) || mute && l.whole && mayBeOutput(rows, column, status) {
				f.Outputs = append(f.Outputs, name)
			}
		}
		l.feeders = append(l.feeders, f)
	}
}

func (l *Layout) reads() []int { return slices.Concat(l.Inputs, l.where) }

func namesOutputs(cell grid.Cell) bool {
	receipt, _ := ParseReceipt(cell)
	return len(receipt.Written)+len(receipt.FailedFor) > 0
}

func namedIn(rows []grid.Row, column int, tag string) bool {
	return slices.ContainsFunc(rows, func(row grid.Row) bool {
		if !strings.Contains(row.At(column).Entered, tag) { // which saves parsing them all
			return false
		}
		receipt, _ := ParseReceipt(row.At(column))
		return receipt.names(tag)
	})
}

// mayBeOutput is for a job whose receipts name no output yet. Once it has begun, any column
// that is empty all the way down may be its own; before, one that was added with its status.
func mayBeOutput(rows []grid.Row, column, status int) bool {
	empty := func(column int) bool {
		return !slices.ContainsFunc(rows, func(row grid.Row) bool { return !unfilled(row.At(column)) })
	}
	if !empty(status) {
		return empty(column)
	}
	for between := column; between < status; between++ {
		if !empty(between) {
			return false
		}
	}
	return column < status
}

// statusBeside returns the status column that goes with another job's receipts: by its name, or else the nearest.
func (l *Layout) statusBeside(rows []grid.Row, receipt int) int {
	name, usual := strings.CutSuffix(names.Fold(l.header.At(receipt).Shown), job.ReceiptSuffix)
	if usual && l.header.has(name+job.StatusSuffix) {
		return l.columnOf(name + job.StatusSuffix)
	}
	first := slices.IndexFunc(rows, func(row grid.Row) bool { return IsReceipt(row.At(receipt)) })
	for away := 1; first >= 0 && away < rows[first].Width(); away++ {
		for _, column := range []int{receipt - away, receipt + away} {
			if status := names.Fold(rows[first].At(column).Shown); column != l.Status && status != "" && ownStatus(status) {
				return column
			}
		}
	}
	return -1
}

// Learn tells a layout of other jobs on its tab. What they say of themselves replaces what the sheet suggested.
func (l *Layout) Learn(others []*job.Job) {
	var feeders []job.Feeder
	for _, other := range others {
		if !other.Grouped() && l.groups == nil && names.Fold(other.ReceiptColumn) != names.Fold(l.job.ReceiptColumn) {
			feeders = append(feeders, other.Feeder())
		}
	}
	l.learn(feeders)
}

func (l *Layout) learn(feeders []job.Feeder) {
	l.feeders = slices.Clone(l.feeders)
	for _, f := range feeders {
		l.feeders = append(slices.DeleteFunc(l.feeders, func(old job.Feeder) bool { return names.Fold(old.ReceiptColumn) == names.Fold(f.ReceiptColumn) }), f)
		if len(f.Inputs) > 0 {
			l.known = append(l.known, l.columnOf(f.ReceiptColumn))
		}
	}
	l.feeds, l.gates = nil, nil
	for _, f := range l.feeders {
		l.addFeeds(f)
	}
}

func (l *Layout) addFeeds(f job.Feeder) {
	next := feed{status: l.columnOf(f.StatusColumn), receipt: l.columnOf(f.ReceiptColumn)}
	for _, input := range f.Inputs {
		next.inputs = append(next.inputs, l.columnOf(input))
	}
	for i, condition := range l.job.Where {
		if names.Fold(condition.Column) == names.Fold(f.StatusColumn) {
			next.gated, l.gates = true, append(l.gates, i)
		}
	}
	for i, column := range l.reads() {
		// A condition that asks for a blank is not waiting for a value.
		condition := i - len(l.Inputs)
		wantsBlank := condition >= 0 && l.job.Where[condition].Test == job.OneOf && slices.Contains(l.job.Where[condition].Values, "")
		if name := l.readNames[i]; f.Fills(name) && names.Fold(name) != names.Fold(f.StatusColumn) && !wantsBlank && (column < 0 || !slices.Contains(l.own(), column)) {
			next.column, next.output = column, name
			l.feeds = append(l.feeds, next)
		}
	}
}

func unfilled(cell grid.Cell) bool { return cell.Empty() || cell.Unticked }

// owes reports whether the other job has yet to fill the row's cell.
func (f feed) owes(row grid.Row) bool {
	if cell := row.At(f.column); f.gated && f.column >= 0 || !unfilled(cell) || names.Fold(row.At(f.status).Shown) == statusSkip {
		return false
	}
	receipt, _ := ParseReceipt(row.At(f.receipt))
	_, stands := receipt.Wrote(f.output, row.At(f.column))
	return !stands
}

// isFeed reports whether another job is known to fill a column.
func (l *Layout) isFeed(column int) bool {
	return slices.ContainsFunc(l.feeds, func(f feed) bool { return f.column == column })
}

// awaitsColumn reports whether another job has yet to fill the row's cell in a column.
func (l *Layout) awaitsColumn(row grid.Row, column int) bool {
	return slices.ContainsFunc(l.feeds, func(f feed) bool { return f.column == column && f.owes(row) })
}

// Awaits reports whether another job has yet to fill any cell of the row that the job reads.
func (l *Layout) Awaits(row grid.Row) bool {
	return slices.ContainsFunc(l.feeds, func(f feed) bool { return f.owes(row) })
}

// isFed reports whether a row whose inputs look blank has one from another job, in an unticked checkbox, or is to get one.
func (l *Layout) isFed(row grid.Row) bool {
	return slices.ContainsFunc(l.feeds, func(f feed) bool {
		if !slices.Contains(l.Inputs, f.column) {
			return false
		}
		if receipt, _ := ParseReceipt(row.At(f.receipt)); row.At(f.column).Unticked && !f.owes(row) {
			written := receipt.Written[outputTag(f.output)]
			return written != "" && written != emptyDigest
		}
		// A job that was learnt of after a narrowed reading may have its inputs among the unread.
		asked := slices.ContainsFunc(f.inputs, func(column int) bool {
			return column < 0 || row.At(column).Kind == grid.Unread || shows(row.At(column))
		})
		return f.owes(row) && (asked || len(f.inputs) == 0) && row.Any(shows)
	})
}

// hasStrangers reports whether the tab has another job whose outputs only receipts can tell.
func (l *Layout) hasStrangers() bool {
	return slices.ContainsFunc(l.receipts, func(column int) bool { return !slices.Contains(l.known, column) })
}

// lacksUnexplained reports whether the row is blank in a column that the job reads, and no job is known to fill.
func (l *Layout) lacksUnexplained(row grid.Row) bool {
	return slices.ContainsFunc(l.reads(), func(column int) bool { return unfilled(row.At(column)) && !l.isFeed(column) }) && row.Any(shows)
}

// HasBlanks reports whether some row lacks a value that another job might be about to give it.
func (l *Layout) HasBlanks(g *grid.Grid) bool {
	return slices.ContainsFunc(g.From(l.First), l.lacksUnexplained)
}

// judgeChain holds back a row that needs an answer, while what it would ask is not there yet.
func (l *Layout) judgeChain(v *Verdict, row grid.Row) {
	note := func(status int) {
		v.Pending = true
		v.Untried = v.Untried || !strings.HasPrefix(names.Fold(row.At(status).Shown), errorPrefix)
	}
	switch {
	case v.State == Remaining:
		for _, f := range l.feeds {
			if f.owes(row) {
				note(f.status)
			}
		}
		if v.Pending = v.Pending || l.Unsure(row); v.Pending {
			v.State, v.targets = Waiting, nil
		}
	case v.Reason == Unmatched:
		for _, i := range l.gates {
			if status := names.Fold(row.At(l.where[i]).Shown); !l.passes(row, i) && ownStatus(status) && status != string(Done) && status != string(Edited) {
				note(l.where[i])
			}
		}
	}
	if v.Pending && !v.Picked && l.RowKey(row) == "" {
		v.ID = l.waitingID(row)
	}
}

// waitingID tells a row without a key from others while it waits, and after: by
// the inputs that no other job fills, its own or else those jobs', or failing that by where it stands.
func (l *Layout) waitingID(row grid.Row) string {
	var own []string
	for _, column := range l.Inputs {
		if shows(row.At(column)) && !l.isFeed(column) {
			own = append(own, row.At(column).Meaning())
		}
	}
	if len(own) == 0 {
		for _, f := range l.job.Feeders { // not l.feeders, which may learn more while the row waits
			for _, input := range f.Inputs {
				if cell := row.At(l.columnOf(input)); shows(cell) && !toCome(l.job, input) && !l.job.Feeder().Fills(input) {
					own = append(own, cell.Meaning())
				}
			}
		}
	}
	if len(own) == 0 {
		own = []string{strconv.Itoa(row.Index)}
	}
	return "w" + shortHash(strings.Join(own, "\x00"), 16)
}

// chainID returns what a pick of the row is filed under, given its usual id.
func (l *Layout) chainID(row grid.Row, id string, picks map[string]Pick) string {
	if _, picked := picks[id]; picked || len(picks) == 0 || len(l.feeds)+len(l.gates) == 0 || l.RowKey(row) != "" {
		return id
	}
	if _, picked := picks[l.waitingID(row)]; picked {
		return l.waitingID(row)
	}
	return id
}
