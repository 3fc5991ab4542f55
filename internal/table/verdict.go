package table

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

// A State is what a row counts as.
type State string

// The states. Every row of data is in exactly one; a row with nothing in it has none.
const (
	Done      State = "done"
	Edited    State = "edited"
	Stale     State = "stale"
	Error     State = "error"
	Skipped   State = "skipped"
	Remaining State = "remaining" // it needs an answer
	Withdrawn State = "withdrawn" // rowcall added it, for a group or an item that is no more
	Waiting   State = "waiting"   // it needs one, once another job has filled what it reads
)

// A Reason says why a row is skipped.
type Reason string

// The reasons to skip a row.
const (
	TypedSkip   Reason = "typed_skip"
	BlankInputs Reason = "blank_inputs"
	Filled      Reason = "already_filled"
	Unmatched   Reason = "where"
	Merged      Reason = "merged_cells"
	NotData     Reason = "not_data"     // totals, or more of the header
	NotAGroup   Reason = "not_a_group"  // a person added it to a grouped job's target
	TypedStatus Reason = "typed_status" // a new answer would stand, unread, under a person's word for the old one
)

// The words of the status column, beside the names of the states.
const (
	statusQueued = "queued"
	statusSkip   = "skip"
	statusRedo   = "redo"
	errorPrefix  = "error:"
)

// A Verdict says what one row needs.
type Verdict struct {
	State   State
	Reason  Reason      // if Skipped
	Request job.Request // zero if the row was skipped before it came to that
	Key     AnswerKey   // of the answer that the row has or needs
	ID      string      // what a [Pick] of this row is filed under
	Picked  bool
	InScope bool
	Receipt Receipt

	Pending bool // another job's answer may yet make it need one
	Untried bool // and that job has not failed at it

	Outdated bool  // it is Edited and has changed since, but holds no answer of rowcall's to replace
	KeptOut  []int // the outputs whose answers were not written, as their cells were already filled

	reader  words.Reader
	status  string // what the status cell should say while no answer is on its way
	targets []int  // the outputs that an answer would go to
	adds    bool   // and the others hold an answer that is current
}

// Wanted reports whether the run should get this row an answer.
func (v Verdict) Wanted() bool { return v.InScope && v.State == Remaining }

// Erred reports whether the row still needs the answer that its status says it failed to get.
func (v Verdict) Erred() bool {
	return v.State == Remaining && v.Receipt.Failed == v.Key && strings.HasPrefix(v.status, errorPrefix)
}

// Reported is the state that people are told. A row that shows an error counts as that, though a run will try it again.
func (v Verdict) Reported() State {
	if v.Erred() {
		return Error
	}
	return v.State
}

// Fault returns why the row is in error, as its status says or will say, or "" if it is not.
func (v Verdict) Fault() string {
	if v.Reported() != Error {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(v.status, errorPrefix))
}

// NextGeneration is the generation that a redo of the row would buy.
func (v Verdict) NextGeneration() int { return v.Receipt.generation() + 1 }

// Judge decides what a row needs. docs/columns.md gives the same rules as a table.
func (l *Layout) Judge(row grid.Row, scope Scope) Verdict {
	v := Verdict{reader: scope.Reader, status: row.At(l.Status).Entered}
	if l.status(row) == statusQueued {
		v.status = ""
	}
	reason := l.reasonToSkip(row)
	if reason == "" {
		v.Request = l.template.Render(l.InputValues(row))
		v.Key.Fingerprint = v.Request.Fingerprint()
	}
	v.ID = l.chainID(row, l.rowID(row, v.Key.Fingerprint), scope.Picks)
	pick, picked := scope.Picks[v.ID]
	v.Picked, v.InScope = picked, picked || scope.All

	switch {
	case reason == "":
		l.judgeOutputs(&v, row, scope.Refresh || pick.Refresh, pick.Redo)
	case row.Any(shows):
		v.State, v.Reason = Skipped, reason
	}
	l.judgeChain(&v, row)
	l.judgeGroup(&v, row)
	return v
}

func (l *Layout) reasonToSkip(row grid.Row) Reason {
	switch {
	case l.status(row) == statusSkip:
		return TypedSkip
	case l.groups != nil:
		return l.reasonToSkipGroup(row)
	case !l.hasInput(row) && !l.isFed(row):
		return BlankInputs
	case !l.isData(row):
		return NotData
	case l.coversOwn(row):
		return Merged
	case !l.matches(row):
		return Unmatched
	}
	return ""
}

func (l *Layout) isData(row grid.Row) bool {
	return !l.isHeading(row) && !l.isTotals(row) && !isWithdrawn(row)
}

func (l *Layout) coversOwn(row grid.Row) bool {
	covered := func(column int) bool { return row.At(column).Kind == grid.Covered }
	return slices.ContainsFunc(l.Outputs, covered) || covered(l.Status) || covered(l.Receipt)
}

func (l *Layout) judgeOutputs(v *Verdict, row grid.Row, refresh bool, redoTo int) {
	receipt, readable := ParseReceipt(row.At(l.Receipt))
	v.Receipt, v.Key = receipt, receipt.keyFor(v.Key.Fingerprint)
	out := l.sortOutputs(row, receipt)
	owed := receipt.Failed == v.Key
	asked, current := l.current(row, receipt, v.Key)
	typedRedo := l.status(row) == statusRedo && row.At(l.Status).Literal()
	showsError := strings.HasPrefix(l.status(row), errorPrefix)

	switch {
	case len(out.ours)+len(out.edited)+len(out.empty) == 0:
		v.State, v.Reason = Skipped, Filled
	case !current && len(out.ours) > 0:
		v.State = Stale
	case len(out.edited) > 0:
		v.State = Edited
	default:
		v.State = Done
	}
	if current {
		v.KeptOut = l.keptOut(receipt, out.theirs, asked)
	}
	resting := string(v.State)
	if v.State == Skipped || len(out.ours)+len(out.edited) == 0 || current && len(out.empty) > 0 {
		resting = ""
	}

	switch {
	case typedRedo || redoTo > receipt.generation():
		v.Key.Generation, v.targets = max(redoTo, v.NextGeneration()), out.literal
		if current && owed && receipt.failedToAdd() && len(out.empty) > 0 {
			v.targets, v.adds = out.empty, true
		}
	case current || len(out.ours) == 0:
		v.targets, v.adds = out.empty, current
	case refresh || owed:
		v.targets = slices.Concat(out.ours, out.empty)
	}
	wants := len(v.targets) > 0
	if (wants || v.State == Stale) && l.reviewed(row, receipt) {
		v.State, v.Reason, v.targets = Skipped, TypedStatus, nil
		return
	}
	// Only another redo may replace a person's values: they may be newer than the one that failed.
	redoFailed := !wants && !current && owed && showsError && receipt.Failed.Generation > receipt.Answered.Generation
	if !redoFailed && (!wants || !typedRedo && !showsError) {
		v.status = resting
	}

	cause := l.cannotAsk(row, v.Request, readable)
	if cause.IsZero() {
		cause = l.keyFault(row)
	}
	switch {
	case !cause.IsZero() && (wants || v.State == Stale || v.State == Done && !l.reviewed(row, receipt)):
		v.State, v.Reason, v.status = Error, "", row.At(l.Status).Entered
		if !saysError(v.status, cause) {
			v.status = errorStatus(v.reader, cause)
		}
	case redoFailed, wants && receipt.Failed == v.Key && receipt.PaidCap >= l.job.MaxOutputTokens && showsError && !l.mayHaveBeenEmpty(row) &&
		len(v.Request.Places) == 0: // a file may have been replaced since, which only process can tell
		v.State, v.Reason = Error, ""
	case wants:
		v.State, v.Reason = Remaining, ""
	}
	v.Outdated = v.State == Edited && !current
}

// reviewed reports whether a person has typed their own status on a row that has been answered.
func (l *Layout) reviewed(row grid.Row, receipt Receipt) bool {
	status := row.At(l.Status)
	return receipt.Answered != AnswerKey{} && status.Literal() && shows(status) && !ownStatus(l.status(row))
}

// Request returns what a row asks of the model, whatever it holds in the job's own columns, or else why it cannot be asked.
func (l *Layout) Request(row grid.Row) (_ job.Request, cause words.Message) {
	request := l.template.Render(l.InputValues(row))
	return request, l.cannotAsk(row, request, true)
}

func (l *Layout) cannotAsk(row grid.Row, request job.Request, readableReceipt bool) (cause words.Message) {
	if cause := l.groupFault(row, request); !cause.IsZero() {
		return cause
	}
	if cause := l.inputFault(row); !cause.IsZero() && l.groups == nil {
		return cause
	}
	if !readableReceipt {
		return words.New("row.not_receipt", "the hidden column %q holds something that is not a receipt; clear that cell", l.job.ReceiptColumn)
	}
	if request.Size() > job.MaxRequestBytes {
		return words.New("row.prompt_too_long", "the prompt is over %d bytes long; shorten the inputs", job.MaxRequestBytes)
	}
	return words.Message{}
}

func errorStatus(r words.Reader, cause words.Message) string { return errorPrefix + " " + r.Say(cause) }

// saysError reports whether a status gives this cause to any reader, so that runs in two languages do not rewrite each other's.
func saysError(status string, cause words.Message) bool {
	return slices.ContainsFunc(everyReader(), func(r words.Reader) bool { return status == errorStatus(r, cause) })
}

// outputs sorts a row's outputs by who filled them.
type outputs struct {
	empty, ours, edited []int
	theirs              []int // filled by a person or a formula before rowcall could
	literal             []int // all but formulas and their results
}

func (l *Layout) sortOutputs(row grid.Row, receipt Receipt) outputs {
	var (
		out   outputs
		boxes []int
	)
	for i, column := range l.Outputs {
		cell := row.At(column)
		written, wrote := receipt.Written[l.tags[i]]
		if cell.Literal() {
			out.literal = append(out.literal, i)
		}
		switch {
		case wrote && holds(cell, written):
			out.ours = append(out.ours, i)
		case cell.Empty():
			out.empty = append(out.empty, i)
		case wrote:
			out.edited = append(out.edited, i)
		case cell.Unticked:
			boxes = append(boxes, i)
		default:
			out.theirs = append(out.theirs, i)
		}
	}
	// A checkbox column is FALSE all the way down. That is a person's answer only where they filled in the rest.
	if len(out.empty)+len(out.ours) > 0 || len(boxes) == len(l.Outputs) {
		out.empty = append(out.empty, boxes...)
	} else {
		out.theirs = append(out.theirs, boxes...)
	}
	return out
}
