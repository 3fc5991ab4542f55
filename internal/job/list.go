package job

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rowcall/rowcall/internal/names/near"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	// MaxChoices is the most that the model is given for one output.
	MaxChoices = 500
	// NearChoices is how many entries of a list a row is offered under near.
	NearChoices = 30
	// keptSearches bounds the memory of a list that outlives its runs.
	keptSearches = 500_000
)

// An Entry is one choice. The model sees its meaning too, and the cell gets only its name.
type Entry struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning,omitempty"`
}

// A List holds the choices that were read from a column. It is safe for concurrent use.
type List struct {
	ID      string  // the same only for the same entries in the same order
	Entries []Entry // must not be changed

	positions map[string]int
	digest    string // for fingerprints, which ignore the order
	index     func() *near.Index

	mu       sync.Mutex
	searches map[string][]string // a row is judged many times in a run
}

// NewList drops blank and repeated names. A repeated one gets all its meanings, so that their order makes no difference.
func NewList(read []Entry) *List {
	l := &List{positions: map[string]int{}, searches: map[string][]string{}}
	meanings := map[string][]string{}
	for _, e := range read {
		name, meaning := tidy(validText(e.Name)), tidy(validText(e.Meaning))
		if _, seen := l.positions[name]; !seen && name != "" {
			l.positions[name], l.Entries = len(l.Entries), append(l.Entries, Entry{Name: name})
		}
		if meaning != "" {
			meanings[name] = append(meanings[name], meaning)
		}
	}
	encoded := make([]string, len(l.Entries))
	for i := range l.Entries {
		e := &l.Entries[i]
		slices.Sort(meanings[e.Name])
		e.Meaning = strings.Join(slices.Compact(meanings[e.Name]), "; ")
		encoded[i] = string(appendStrings(nil, e.Name, e.Meaning))
	}
	l.ID = shortSum(string(appendStrings(nil, encoded...)))
	l.digest = shortSum(encodeSet(encoded))
	l.index = sync.OnceValue(func() *near.Index { return near.New(slices.Collect(maps.Keys(l.positions))) })
	return l
}

func shortSum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}

// nearest returns the names that are spelt most like a text, sorted. A short list is offered whole.
func (l *List) nearest(text string) []string {
	if len(l.Entries) <= NearChoices {
		return slices.Sorted(maps.Keys(l.positions))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	found, known := l.searches[text]
	if !known {
		if len(l.searches) == keptSearches {
			clear(l.searches)
		}
		found = l.index().Find(text, NearChoices)
		slices.Sort(found)
		l.searches[text] = found
	}
	return found
}

// A ListSource names the column that holds an output's choices.
type ListSource struct {
	Tab         string `json:"tab,omitempty"`
	Sheet       string `json:"sheet,omitempty"` // the path of a file, in place of Tab
	Column      string `json:"column"`
	Description string `json:"description,omitempty"` // the column of meanings
	Near        string `json:"near,omitempty"`        // a column of the job's own tab

	// Once the list has been read, runs and messages hold only its id.
	ID   string `json:"id,omitempty"`
	List *List  `json:"-"`
}

// A ListFinder returns the list that a source names.
type ListFinder func(ListSource) (*List, error)

// WithLists returns the job with the lists that its outputs name. It needs them to make requests and to read answers.
func (j *Job) WithLists(find ListFinder) (*Job, error) {
	if !slices.ContainsFunc(WithFields(j.Outputs), func(o Output) bool { return o.From != nil }) {
		return j, nil
	}
	loaded := *j
	var err error
	if loaded.Outputs, err = withLists(j.Outputs, find); err != nil {
		return nil, err
	}
	for _, o := range WithFields(loaded.Outputs) {
		if o.From == nil {
			continue
		}
		switch n := len(o.From.List.Entries); {
		case n == 0:
			return nil, badJob("job.list_empty", "the output %s has no choices, as the column %s is empty; fill it in", quote(o.Name), quote(o.From.Column))
		case n > MaxChoices && o.From.Near == "":
			return nil, badJob("job.long_list", "the output %s has %d choices, and the model can be given %d; "+
				"add near: COLUMN to its choices_from, to offer each row the %d that are spelt most like that column", quote(o.Name), n, MaxChoices, NearChoices)
		}
	}
	for _, o := range loaded.Outputs {
		for _, example := range j.Examples {
			switch typed := example.Outputs[o.Name]; {
			case o.From != nil && !o.accepts(typed):
				return nil, badJob("job.example_not_listed", "an example's %s is %s, which is not in the column %s; correct the example", quote(o.Name), quote(typed), quote(o.From.Column))
			case o.Type == Rows && !o.accepts(typed):
				return nil, badJob("items.example_not_listed", "a row in an example's %s has a choice that is not in its field's list; correct the example", quote(o.Name))
			}
		}
	}
	return &loaded, nil
}

// WithLists returns a request that came in a message with the lists that it names.
func (r Request) WithLists(find ListFinder) (_ Request, err error) {
	if !slices.ContainsFunc(r.Outputs, Output.lacksList) {
		return r, nil
	}
	r.Outputs, err = withLists(r.Outputs, find)
	return r, err
}

// ErrNoList stops whatever would judge or ask for a row without the job's list.
var ErrNoList = problem.New(problem.NotFound, "list.lost", "the list of choices that this run began with has been lost; run again, which reads it afresh")

// SameForAllRows returns the outputs that near does not narrow.
func SameForAllRows(outputs []Output) []Output {
	return slices.DeleteFunc(slices.Clone(outputs), func(o Output) bool { return o.near() != "" })
}

// IsNarrowed reports whether near found an output's choices for this row.
func (r Request) IsNarrowed(o Output) bool { return slices.Contains(r.Narrowed, o.Name) }

// LacksList reports whether the job has yet to be given a list.
func (j *Job) LacksList() bool { return slices.ContainsFunc(j.Outputs, Output.lacksList) }

func (o Output) lacksList() bool {
	return o.From != nil && o.From.List == nil || slices.ContainsFunc(o.Rows, Output.lacksList)
}

func withLists(outputs []Output, find ListFinder) ([]Output, error) {
	outputs = slices.Clone(outputs)
	for i, o := range outputs {
		fields, err := withLists(o.Rows, find)
		if err != nil {
			return nil, err
		}
		if outputs[i].Rows = fields; o.From == nil {
			continue
		}
		source := *o.From
		list, err := find(source)
		if err != nil {
			return nil, err
		}
		source.ID, source.List = list.ID, list
		outputs[i].From = &source
	}
	return outputs, nil
}

// narrowed returns the output with only the entries nearest to a text, as choices of its own.
func (o Output) narrowed(text string) Output {
	list := o.From.List
	o.From, o.Choices, o.Required = nil, list.nearest(text), new(false)
	for _, name := range o.Choices {
		o.describe(name, list.Entries[list.positions[name]].Meaning)
	}
	return o
}
