package table

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
)

// An Objection says why a stale answer cannot be accepted.
type Objection string

// The objections.
const (
	InputsChanged Objection = "inputs_changed"
	InputsUnknown Objection = "inputs_unknown" // nothing shows what one of them was
	Unfit         Objection = "unfit"          // the model could no longer give one of its values
	Reviewed      Objection = "typed_status"
)

// An Acceptance counts the stale rows that were marked as current, and those that were not.
type Acceptance struct {
	Rows int               `json:"rows"`
	Left map[Objection]int `json:"left,omitempty"`
}

// Evidence stands in for the record of the inputs that the first release's receipts lack.
type Evidence map[AnswerKey]string

// NeedsEvidence reports whether only the ledger can show what a stale row's inputs were.
func (v Verdict) NeedsEvidence() bool { return v.outOfDate() && v.Receipt.Inputs == "" }

func (v Verdict) outOfDate() bool { return v.State == Stale || v.Outdated }

// Witness notes a row's inputs as those of its answer, if the texts that were sent for that show them to be.
func (l *Layout) Witness(e Evidence, row grid.Row, key AnswerKey, system, prompt string) {
	if l.template.MadeFrom(l.InputValues(row), system, prompt) || l.template.MadeFrom(l.releasedInputValues(row), system, prompt) {
		e[key] = l.inputDigests(row)
	}
}

// Objection returns why a row's stale answer cannot be accepted, or nothing if it can or the row has none.
func (l *Layout) Objection(row grid.Row, v Verdict, e Evidence) Objection {
	if v.Reason == TypedStatus {
		if _, current := l.current(row, v.Receipt, v.Key); !current {
			return Reviewed
		}
	}
	if !v.outOfDate() {
		return ""
	}
	recorded := v.Receipt.Inputs
	if recorded == "" {
		recorded = e[v.Receipt.Answered]
	}
	if objection := compareInputs(strings.Split(recorded, listSeparator), strings.Split(l.inputDigests(row), listSeparator)); objection != "" {
		return objection
	}
	for _, i := range l.sortOutputs(row, v.Receipt).ours {
		cell, output := row.At(l.Outputs[i]), l.job.Outputs[i]
		if !output.Fits(asWritten(cell, v.Receipt.Written[l.tags[i]])) {
			return Unfit
		}
	}
	return ""
}

// asWritten undoes what a checkbox makes of an empty answer, and a program that saves a file of a date.
func asWritten(cell grid.Cell, written string) grid.Cell {
	if written == emptyDigest {
		return grid.Cell{}
	}
	if date, found := dateShown(cell, written); found {
		return date
	}
	return cell
}

// Accept returns the changes that mark a row's stale answer as current, and whether they do.
// A current answer of the first release gets the record of its inputs, ready for a change to the job.
func (l *Layout) Accept(row grid.Row, v Verdict, e Evidence) (changes []grid.Change, accepted bool) {
	receipt := v.Receipt
	switch {
	case v.outOfDate() && l.Objection(row, v, e) != "":
		v.InScope = true
		return l.Rest(row, v), false
	case v.outOfDate():
		receipt = l.newReceipt(row, v)
		var answered []string
		for _, tag := range l.tags {
			if receipt.Written[tag] != "" || slices.Contains(v.Receipt.Unwritten, tag) || v.Receipt.Inputs == "" {
				answered = append(answered, tag)
			}
		}
		receipt.Earlier = v.Receipt.origins(v.Key, answered)
	case v.State != Done && v.State != Edited || l.reviewed(row, receipt) || l.tab.Locked(row.Index, l.Receipt):
		return nil, false
	case receipt.Inputs == "" && receipt.Answered == v.Key:
		receipt.Inputs, receipt.Unwritten = l.inputDigests(row), l.unwritten(receipt)
	}
	changes = set(row, l.Receipt, grid.TextCell(receipt.String()))
	after := l.Judge(row.With(changes), Scope{All: true, Reader: v.reader})
	return append(changes, l.Rest(row, after)...), v.outOfDate()
}

// An input is recorded as a hash of its column's name, then one of its value.
const inputNameLength, inputValueLength = 3, 8

func (l *Layout) inputDigests(row grid.Row) string {
	digests := l.InputValues(row)
	for i, name := range l.template.Inputs() {
		digests[i] = shortHash(names.Fold(name), inputNameLength) + shortHash(digests[i], inputValueLength)
	}
	return strings.Join(digests, listSeparator)
}

// compareInputs lets the job drop an input, or rename its column.
func compareInputs(then, now []string) (objection Objection) {
	then = slices.DeleteFunc(then, func(digest string) bool { return len(digest) != inputNameLength+inputValueLength })
	named := func(digests []string, digest string) bool {
		return slices.ContainsFunc(digests, func(other string) bool { return other[:inputNameLength] == digest[:inputNameLength] })
	}
	for _, digest := range now {
		renamed := func(old string) bool { return old[inputNameLength:] == digest[inputNameLength:] && !named(now, old) }
		switch {
		case slices.Contains(then, digest):
		case named(then, digest):
			return InputsChanged
		case !slices.ContainsFunc(then, renamed):
			objection = InputsUnknown
		}
	}
	return objection
}
