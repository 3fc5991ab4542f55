package table

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

const mostCauses = 5

// A Cause is why some rows are in error. It is made of rowcall's words and the job's, and so quotes no cell.
type Cause struct {
	Text     string        `json:"cause"`
	Words    words.Message `json:"words,omitzero"` // dropped once Text is in its reader's language
	Rows     int           `json:"rows"`
	FirstRow int           `json:"first_row"` // from 1
}

// For returns the cause as a reply holds it.
func (c Cause) For(reader words.Reader) Cause {
	if !c.Words.IsZero() {
		c.Text, c.Words = reader.Say(c.Words), words.Message{}
	}
	return c
}

// Causes groups a tab's errors by what their statuses say, which is all that is left of an earlier run's.
type Causes struct {
	safe   map[string]words.Message // the values that a cause may repeat, by their wording in any language
	groups map[string]Cause
}

// Causes returns an empty tally.
func (l *Layout) Causes() *Causes {
	c := &Causes{safe: map[string]words.Message{}, groups: map[string]Cause{}}
	var values []words.Message
	for _, text := range slices.Concat(providerCodes, l.template.Inputs(), []string{l.job.Key, strconv.Quote(l.job.ReceiptColumn), strconv.Itoa(job.MaxRequestBytes)}) {
		values = append(values, words.Plain(text))
	}
	for _, o := range job.WithFields(l.job.Outputs) {
		values = append(values, o.Terms()...)
	}
	for _, value := range values {
		for _, reader := range everyReader() {
			c.safe[reader.Say(value)] = value
		}
	}
	return c
}

// Add counts a row, if it is in error. Rows must come in order.
func (c *Causes) Add(row grid.Row, v Verdict) {
	if v.Reported() != Error {
		return
	}
	cause := c.recognise(v.Fault())
	text := cause.Error()
	group, seen := c.groups[text]
	if !seen {
		group = Cause{Text: text, Words: cause, FirstRow: row.Index + 1}
	}
	group.Rows++
	c.groups[text] = group
}

// Commonest returns the few causes that have the most rows.
func (c *Causes) Commonest() []Cause {
	all := slices.SortedFunc(maps.Values(c.groups), func(a, b Cause) int { return cmp.Or(b.Rows-a.Rows, a.FirstRow-b.FirstRow) })
	return all[:min(len(all), mostCauses)]
}

// recognise returns the message that a status was made from, less any value that could be a cell's or a provider's.
func (c *Causes) recognise(status string) words.Message {
	for _, form := range causeForms() {
		values, ok := form.match(status)
		if !ok {
			continue
		}
		cause := form.cause
		cause.Args = make([]words.Message, len(cause.Args))
		for i := range cause.Args {
			if cause.Args[i] = c.safe[values[strconv.Itoa(i)]]; cause.Args[i].IsZero() {
				cause.Args[i] = words.Plain("…")
			}
		}
		return form.advise(cause)
	}
	return words.New("table.other_cause", "another cause; the row's status gives it")
}

// A causeForm is one way in which a status can word a cause.
type causeForm struct {
	cause  words.Message
	advise func(words.Message) words.Message
	pieces []string // literal text, with the index of an argument between each two
}

var causeForms = sync.OnceValue(func() (forms []causeForm) {
	const mark = "\x00"
	// Those with advice go first: a cause that ends in a value would take the advice for part of it.
	for _, advise := range []func(words.Message) words.Message{job.AskAgain, afterRedo, words.Message.Worded} {
		for _, cause := range knownCauses {
			cause.Args = slices.Clone(cause.Args)
			for i := range cause.Args {
				cause.Args[i] = words.Plain(mark + strconv.Itoa(i) + mark)
			}
			for _, reader := range everyReader() {
				forms = append(forms, causeForm{cause, advise, strings.Split(reader.Say(advise(cause)), mark)})
			}
		}
	}
	return forms
})

// match returns the status's values, by the index of their argument.
func (f causeForm) match(status string) (values map[string]string, ok bool) {
	last := len(f.pieces) - 1
	if last == 0 {
		return nil, status == f.pieces[0]
	}
	rest, starts := strings.CutPrefix(status, f.pieces[0])
	rest, ends := strings.CutSuffix(rest, f.pieces[last])
	if !starts || !ends {
		return nil, false
	}
	values = map[string]string{}
	for i := 1; i < last-1; i += 2 {
		if values[f.pieces[i]], rest, ok = strings.Cut(rest, f.pieces[i+1]); !ok {
			return nil, false
		}
	}
	values[f.pieces[last-1]] = rest
	return values, true
}

var everyReader = sync.OnceValue(func() (readers []words.Reader) {
	for _, language := range slices.Sorted(maps.Keys(words.Wordings())) {
		readers = append(readers, words.Reader{Language: language}, words.Reader{Language: language, Editor: true})
	}
	return readers
})
