package audit

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	formatVersion = 1
	rowsAtOnce    = 1000
)

// A Line is one row's record. docs/audit.md describes its format.
type Line struct {
	Version int                `json:"version"`
	Row     int                `json:"row"` // from 1
	Key     string             `json:"key,omitempty"`
	State   table.State        `json:"state"`
	Reason  table.Reason       `json:"reason,omitempty"`
	Status  string             `json:"status,omitempty"`
	Outputs map[string]string  `json:"outputs"`
	Items   map[string][]Item  `json:"items,omitempty"` // by output
	Edits   map[string]Edit    `json:"edits,omitempty"`
	KeptOut map[string]*string `json:"kept_out,omitempty"` // answers that a filled cell kept out; nil if the ledger no longer holds one
	*Call                      // whose answer was written to the row

	EarlierCalls []*Call         `json:"earlier_calls,omitempty"` // whose answers still fill some of its cells, oldest first
	AcceptedFor  table.AnswerKey `json:"accepted_for,omitzero"`   // a later request, for which the answer was accepted
	Failure      *Call           `json:"failure,omitempty"`       // a later call that gave no answer to write
}

// An Edit is a person's change to one of rowcall's answers.
type Edit struct {
	From *string `json:"from,omitempty"` // nil if the ledger no longer holds it
	To   string  `json:"to"`
}

// What the ledger has of a call.
const (
	Held = "held"
	Gone = "gone"
)

// A Call says what was asked, and what came back.
type Call struct {
	Request table.AnswerKey `json:"request"`
	Ledger  string          `json:"ledger"`
	System  string          `json:"system,omitempty"`
	Prompt  string          `json:"prompt,omitempty"`
	Filled  []string        `json:"filled,omitempty"` // its outputs, in a row of several calls

	Answer       string    `json:"answer,omitempty"`
	Cause        string    `json:"cause,omitempty"`
	ModelVersion string    `json:"model_version,omitempty"`
	Time         time.Time `json:"time,omitzero"`
	LatencyMS    int64     `json:"latency_ms,omitempty"`
	model.Destination
	*ledger.Bill
	BilledInRow int `json:"billed_in_row,omitempty"` // an earlier row with the same request, which has the bill
}

// Exported sums up an export.
type Exported struct {
	Rows int
	Gone []int // the rows, from 1, with a call that the ledger no longer holds
}

// Print writes the summary for a person.
func (e Exported) Print(c console.Console) {
	c.Linef("export.done", "Exported %s.", words.Rows(e.Rows))
	if len(e.Gone) > 0 {
		c.Linef("export.gone", `The ledger does not hold the calls for %d of them, marked "ledger":"gone": %s.`, len(e.Gone), rowList(e.Gone))
		c.Linef("export.why_gone", "Calls expire, by default after %d days. Each machine has its own ledger; --project reads a deployment's.",
			ledger.DefaultRetention/(24*time.Hour))
	}
}

// Export writes a line of JSON for each row of the tab.
func Export(ctx context.Context, s *preview.Survey, l *ledger.Ledger, w io.Writer) (Exported, error) {
	if err := cmp.Or(s.Layout.Check(s.Grid, table.Scope{}), s.ItemsFault); err != nil {
		return Exported{}, err
	}
	e := exporter{Survey: s, billed: map[table.AnswerKey]int{}}
	out := bufio.NewWriter(w)
	for rows := range slices.Chunk(s.Grid.From(s.Layout.First), rowsAtOnce) {
		results, err := e.lookUp(ctx, l, rows)
		if err != nil {
			return e.Exported, err
		}
		for _, row := range rows {
			if line := e.line(row, results); line != nil {
				if _, err := out.WriteString(encode(line)); err != nil {
					return e.Exported, err
				}
			}
		}
	}
	return e.Exported, out.Flush()
}

// Record returns what Export would say of one row if it were the only one, or nil for a row with nothing in it.
func Record(ctx context.Context, s *preview.Survey, l *ledger.Ledger, row grid.Row) (*Line, error) {
	e := exporter{Survey: s, billed: map[table.AnswerKey]int{}}
	results, err := e.lookUp(ctx, l, []grid.Row{row})
	if err != nil {
		return nil, err
	}
	return e.line(row, results), nil
}

type exporter struct {
	*preview.Survey
	Exported
	billed map[table.AnswerKey]int // the first row of each request
}

func (e *exporter) lookUp(ctx context.Context, l *ledger.Ledger, rows []grid.Row) (map[table.AnswerKey]*ledger.Result, error) {
	var keys []table.AnswerKey
	for _, row := range rows {
		receipt := ReceiptOf(e.Survey, row)
		keys = append(append(keys, receipt.Calls()...), receipt.Failed)
	}
	keys = slices.DeleteFunc(keys, func(key table.AnswerKey) bool { return key == table.AnswerKey{} })
	results := make(map[table.AnswerKey]*ledger.Result, len(keys))
	return results, e.LookUp(ctx, l, keys, func(i int, call *ledger.Call) { results[keys[i]] = call.Result })
}

// ReceiptOf reads the receipt of any row: a skipped one may have been answered before.
func ReceiptOf(s *preview.Survey, row grid.Row) table.Receipt {
	receipt, _ := table.ParseReceipt(row.At(s.Layout.Receipt)) // one that cannot be read makes the row's state an error
	return receipt
}

// edited reports whether a person has changed what rowcall wrote in a cell. Clearing it only asks for it again.
func edited(receipt table.Receipt, o job.Output, cell grid.Cell) bool {
	wrote, same := receipt.Wrote(o.Name, cell)
	return wrote && !same && !cell.Empty()
}

func (e *exporter) line(row grid.Row, results map[table.AnswerKey]*ledger.Result) *Line {
	v, receipt := e.Layout.Judge(row, table.Scope{All: true}), ReceiptOf(e.Survey, row)
	if v.State == "" {
		return nil
	}
	line := &Line{
		Version: formatVersion, Row: row.Index + 1, Key: e.Layout.RowKey(row), State: v.Reported(), Reason: v.Reason,
		Status: row.At(e.Layout.Status).Shown, Outputs: map[string]string{}, Edits: map[string]Edit{}, KeptOut: map[string]*string{},
	}
	line.Items = itemsOf(e.Survey, row)
	calls, answers := receipt.Calls(), map[table.AnswerKey]*ledger.Result{}
	for _, key := range calls {
		if result := results[key]; result != nil && e.produced(key, result, receipt, row) {
			answers[key] = result
		}
	}
	for i, o := range e.Job.Outputs {
		cell, answered := row.At(e.Layout.Outputs[i]), answers[receipt.Source(o.Name)]
		if line.Outputs[o.Name] = cell.Shown; edited(receipt, o, cell) {
			line.Edits[o.Name] = Edit{From: written(answered, receipt, o, cell), To: cell.Shown}
		}
		// A refresh leaves the receipt of an edited cell as it was, so its new answer is not the one written.
		edit, isEdit := line.Edits[o.Name]
		if given := answerFor(answered, o); given != nil && (slices.Contains(v.KeptOut, i) || isEdit && edit.From == nil) {
			line.KeptOut[o.Name] = &given.Shown
		} else if slices.Contains(v.KeptOut, i) {
			line.KeptOut[o.Name] = nil
		}
	}
	failed := results[receipt.Failed]
	if failed != nil && failed.Cause == "" { // answered since, and not yet written here
		failed = nil
	}
	var made []*Call
	for _, key := range calls {
		made = append(made, e.call(row, key, answers[key], e.filledBy(key, receipt, row)))
	}
	if last := len(made) - 1; last >= 0 {
		if line.Call, line.EarlierCalls = made[last], made[:last]; last == 0 {
			line.Filled = nil
		}
		if !slices.Contains(calls, receipt.Answered) {
			line.AcceptedFor = receipt.Answered
		}
	}
	line.Failure = e.call(row, receipt.Failed, failed, nil)

	e.Exported.Rows++
	if slices.ContainsFunc(append(made, line.Failure), func(c *Call) bool { return c != nil && c.Ledger == Gone }) {
		e.Gone = append(e.Gone, line.Row)
	}
	return line
}

// filledBy names the outputs that a call's answer was written to.
func (e *exporter) filledBy(key table.AnswerKey, receipt table.Receipt, row grid.Row) (outputs []string) {
	for i, o := range e.Job.Outputs {
		if wrote, _ := receipt.Wrote(o.Name, row.At(e.Layout.Outputs[i])); wrote && receipt.Source(o.Name) == key {
			outputs = append(outputs, o.Name)
		}
	}
	return outputs
}

// produced reports whether the result is the one that filled its cells of the row. Once a record
// has expired, another row can buy the same request again and get a different answer.
func (e *exporter) produced(key table.AnswerKey, result *ledger.Result, receipt table.Receipt, row grid.Row) bool {
	for i, o := range e.Job.Outputs {
		cell := row.At(e.Layout.Outputs[i])
		_, untouched := receipt.Wrote(o.Name, cell)
		if untouched && receipt.Source(o.Name) == key && answerFor(result, o) != nil && written(result, receipt, o, cell) == nil {
			return false
		}
	}
	return result.Cause == ""
}

func (e *exporter) call(row grid.Row, key table.AnswerKey, result *ledger.Result, filled []string) *Call {
	if key == (table.AnswerKey{}) {
		return nil
	}
	c := &Call{Request: key, Ledger: Gone, Filled: filled}
	if result != nil {
		c.Ledger, c.System, c.Prompt, c.Answer, c.Cause = Held, result.System, result.Prompt, result.Answer, result.Cause
		c.ModelVersion, c.Time, c.LatencyMS, c.BilledInRow = result.ModelVersion, result.At.UTC(), result.LatencyMS, e.billed[key]
		if c.Destination = result.Destination; c.BilledInRow == 0 {
			bill := result.Bill
			bill.USD = math.Round(bill.USD*1e15) / 1e15 // or 0.0000181 prints as 0.000018100000000000003
			c.Bill, e.billed[key] = &bill, row.Index+1
		}
	}
	if c.Prompt == "" {
		if request, same := e.Layout.RequestOf(row, key); same {
			c.System, c.Prompt = request.System, request.Prompt
		}
	}
	return c
}

func encode(line *Line) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // plain data
	return escapeControls(text.String())
}

// escapeControls spells out the characters that JSON and YAML leave raw in
// a quoted string and that could steer a terminal. The value stays the same.
func escapeControls(quoted string) string {
	if console.Plain(quoted) == quoted {
		return quoted
	}
	var text strings.Builder
	for _, r := range quoted {
		if letter := string(r); console.Plain(letter) == letter {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, `\u%04x`, r)
		}
	}
	return text.String()
}
