package table

import (
	"iter"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// keptAcceptances is how many requests that filled no cell a receipt remembers.
const keptAcceptances = 3

// An Origin is a request that a row's answer stood for before its latest, and the outputs whose answers came from it.
type Origin struct {
	Key  AnswerKey
	Tags []string
}

// Source returns the key of the call that answered an output.
func (r Receipt) Source(output string) AnswerKey { return r.source(outputTag(output)) }

func (r Receipt) source(tag string) AnswerKey {
	for _, origin := range r.Earlier {
		if slices.Contains(origin.Tags, tag) {
			return origin.Key
		}
	}
	return r.Answered
}

// Calls returns the keys of the calls whose answers were written to the row, oldest first.
func (r Receipt) Calls() []AnswerKey {
	if len(r.Earlier) == 0 && r.Answered != (AnswerKey{}) {
		return []AnswerKey{r.Answered}
	}
	return slices.DeleteFunc(r.keys(), func(key AnswerKey) bool {
		for tag := range r.Written {
			if r.source(tag) == key {
				return false
			}
		}
		return true
	})
}

// keys returns the requests that the answer has stood for, oldest first.
func (r Receipt) keys() []AnswerKey {
	keys := make([]AnswerKey, 0, len(r.Earlier)+1)
	for _, origin := range r.Earlier {
		keys = append(keys, origin.Key)
	}
	return append(keys, r.Answered)
}

// origins returns the Earlier of a receipt that follows this one under another key, and leaves some outputs as they are.
func (r Receipt) origins(next AnswerKey, left []string) []Origin {
	var origins []Origin
	spare := keptAcceptances
	for _, key := range slices.Backward(r.keys()) {
		tags := slices.DeleteFunc(slices.Clone(left), func(tag string) bool { return r.source(tag) != key })
		if key == next || len(tags) == 0 && spare == 0 {
			continue
		}
		if len(tags) == 0 {
			spare--
		}
		origins = slices.Insert(origins, 0, Origin{Key: key, Tags: tags})
	}
	return origins
}

// standsFor reports whether the row's answer is as good as one to the request with a fingerprint:
// it once stood for that, and no later call has filled any of the job's cells.
func (l *Layout) standsFor(r Receipt, fingerprint string) bool {
	if r.Answered.Fingerprint == fingerprint || len(r.Earlier) == 0 {
		return r.Answered.Fingerprint == fingerprint
	}
	for _, key := range slices.Backward(r.keys()) {
		if key.Fingerprint == fingerprint {
			return true
		}
		if slices.ContainsFunc(l.tags, func(tag string) bool { return r.Written[tag] != "" && r.source(tag) == key }) {
			break
		}
	}
	return false
}

// current reports whether the answer in a row needs no replacing. If the job has only gained
// outputs since, it also returns those that the answer was for.
func (l *Layout) current(row grid.Row, r Receipt, key AnswerKey) (asked []int, current bool) {
	switch {
	case r.Answered == AnswerKey{}:
		return nil, false
	case key != r.answeredKeyFor(key.Fingerprint) && !r.failedToAdd(): // a redo has failed, and is still owed
		return nil, false
	case l.standsFor(r, key.Fingerprint):
		return nil, true
	}
	return l.standsForPart(row, r)
}

// standsForPart returns the outputs of an earlier form of the job, if the row's answer to that still stands.
func (l *Layout) standsForPart(row grid.Row, r Receipt) (asked []int, stands bool) {
	values := l.InputValues(row)
	for outputs := range l.mayHaveAsked(row, r) {
		fewer := len(outputs) < len(l.tags)
		if fewer && l.standsFor(r, l.template.Part(outputs).Fingerprint(values)) || l.releasedAnswerStands(row, r, outputs) {
			return outputs, true
		}
	}
	return nil, false
}

// failedToAdd reports whether the request that failed was only to fill new outputs. Its
// error may advise a redo, and following that must not cost the row its other cells.
func (r Receipt) failedToAdd() bool {
	return len(r.FailedFor) > 0 && !slices.ContainsFunc(r.FailedFor, func(tag string) bool { return r.Written[tag] != "" })
}

// mayHaveAsked yields the sets of the job's outputs that the row's request may have had.
func (l *Layout) mayHaveAsked(row grid.Row, r Receipt) iter.Seq[[]int] {
	var known, others []int
	for i, tag := range l.tags {
		if r.Written[tag] != "" || slices.Contains(r.Unwritten, tag) {
			known = append(known, i)
		} else {
			others = append(others, i)
		}
	}
	return func(yield func([]int) bool) {
		if len(known) == 0 || !yield(known) || r.Inputs != "" {
			return
		}
		for _, keptOut := range l.mayHaveKeptOut(row, others) {
			if !yield(slices.Sorted(slices.Values(slices.Concat(known, keptOut)))) {
				return
			}
		}
	}
}

// RequestOf returns a row's request, and whether it has the texts of the call with a key: it may have gained outputs since.
func (l *Layout) RequestOf(row grid.Row, key AnswerKey) (_ job.Request, same bool) {
	values := l.InputValues(row)
	request := l.template.Render(values)
	if request.Fingerprint() == key.Fingerprint {
		return request, true
	}
	receipt, _ := ParseReceipt(row.At(l.Receipt))
	var filled []int
	for i, tag := range l.tags {
		if receipt.Written[tag] != "" && receipt.source(tag) == key {
			filled = append(filled, i)
		}
	}
	return request, len(filled) > 0 && l.template.Part(filled).Fingerprint(values) == key.Fingerprint
}

// keptOut returns those of some filled outputs for which a call gave an answer.
func (l *Layout) keptOut(r Receipt, filled, asked []int) []int {
	if len(filled) == 0 {
		return nil
	}
	calls := r.Calls()
	return slices.DeleteFunc(slices.Clone(filled), func(i int) bool {
		return asked != nil && !slices.Contains(asked, i) || !slices.Contains(calls, r.source(l.tags[i]))
	})
}

// Adds reports whether the row's next answer only fills empty cells, beside those of an earlier one.
func (v Verdict) Adds() bool { return v.State == Remaining && v.adds }

// Keeps reports whether such an answer leaves an output as it is.
func (v Verdict) Keeps(output int) bool { return v.Adds() && !slices.Contains(v.targets, output) }
