package app

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/audit"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/label"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// mostSuggestions is how many entries of a long list a card offers. Any other can be typed.
const mostSuggestions = 1000

// A card is one row, for a person to judge.
type card struct {
	Place    place        `json:"place"`
	Number   int          `json:"number"` // among the rows that are stepped through, from 1
	Row      int          `json:"row"`
	State    table.State  `json:"state"`
	Standing standing     `json:"standing,omitempty"`
	Mark     string       `json:"mark,omitempty"` // "right", "wrong" or "skipped", if it has been reviewed
	Error    string       `json:"error,omitempty"`
	Prompt   string       `json:"prompt,omitempty"`
	Cells    []cellDetail `json:"cells"`
	Files    []string     `json:"files,omitempty"` // the cells that name any
	Outputs  []cardOutput `json:"outputs"`
}

type cardOutput struct {
	Name        string       `json:"name"`
	Type        job.Type     `json:"type"`
	Description string       `json:"description,omitempty"`
	Value       string       `json:"value"`
	Was         *string      `json:"was,omitempty"` // the model's, if a person has changed it
	Choices     []cardChoice `json:"choices"`
	Listed      bool         `json:"listed"` // there are no other choices
	Multiple    bool         `json:"multiple"`
	Optional    bool         `json:"optional"`
	Wrong       bool         `json:"wrong"`           // it was marked so, and not corrected
	Fixed       string       `json:"fixed,omitempty"` // why it cannot be typed over: "items", "formula" or "locked"
}

type cardChoice struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning,omitempty"`
	Chosen  bool   `json:"chosen"`
}

func (w *work) cardOf(c call, s *sitting, d draw, number int) (*card, error) {
	services, err := w.backend.freeServices(local.Source{})
	if err != nil {
		return nil, err
	}
	row := s.corrected(d.row)
	details := &rowDetails{}
	if err := details.addRecord(c, s.Survey, services.Ledger, row); err != nil {
		return nil, err
	}
	shown := &card{
		Place: s.placeOf(d), Number: number, Row: row.Index + 1, State: s.snapshot.stateOf(row), Standing: d.standing,
		Error: details.Error, Prompt: details.Prompt, Cells: []cellDetail{},
	}
	for _, column := range s.snapshot.columns {
		if value := row.At(column.index).Shown; column.Role == "input" || column.Role == "other" && value != "" {
			shown.Cells = append(shown.Cells, cellDetail{Column: column.Name, Value: value, Role: column.Role})
		}
	}
	m, marked := markOf(s.Survey, d, s.kept.Marks)
	changed := changedOutputs(s.Survey, row)
	switch {
	case !marked:
		m = mark{}
	case m.Skipped:
		shown.Mark = "skipped"
	case len(m.Wrong)+len(changed) > 0 || d.standing == failed:
		shown.Mark = "wrong"
	default:
		shown.Mark = "right"
	}
	request, _ := s.Layout.Request(row)
	shown.Files = request.FileCells()
	for i, o := range s.Job.Outputs {
		output := outputOf(o, request.Outputs[i], row.At(s.Layout.Outputs[i]))
		output.Was, output.Fixed = details.Outputs[i].Was, whyFixed(s.Survey, row, i)
		output.Wrong = slices.Contains(m.Wrong, o.Name) && !slices.Contains(changed, o.Name)
		shown.Outputs = append(shown.Outputs, output)
	}
	return shown, nil
}

// outputOf takes the output both as the job has it and as the row was asked for it, with only the nearest entries of a list.
func outputOf(o, asked job.Output, cell grid.Cell) cardOutput {
	reader := label.For(o)
	value, _ := reader.Read(cell)
	output := cardOutput{
		Name: o.Name, Type: o.Type, Description: o.Description, Value: value, Choices: []cardChoice{},
		Multiple: o.Multiple, Optional: o.Optional() || o.Multiple,
	}
	options := o.Options()
	if o.Type == job.Boolean {
		options = []job.Entry{{Name: grid.BoolCell(true).Shown}, {Name: grid.BoolCell(false).Shown}}
	}
	if output.Listed = len(options) <= mostSuggestions; !output.Listed {
		options = asked.Options()
	}
	chosen, _ := reader.Labels(cell)
	for _, option := range options[:min(len(options), mostSuggestions)] {
		output.Choices = append(output.Choices, cardChoice{option.Name, option.Meaning, slices.Contains(chosen, option.Name)})
	}
	return output
}

func whyFixed(s *preview.Survey, row grid.Row, output int) string {
	switch column := s.Layout.Outputs[output]; {
	case s.Job.Outputs[output].Type == job.Rows:
		return "items"
	case !row.At(column).Literal():
		return "formula"
	case column < 0 || s.Grid.Locked(row.Index, column):
		return "locked"
	}
	return ""
}

// editsOf checks what a person typed, and leaves out whatever would change nothing.
func editsOf(s *preview.Survey, row grid.Row, typed map[string]string, reader words.Reader) (edits []table.Edit, _ error) {
	receipt := audit.ReceiptOf(s, row)
	for i, o := range s.Job.Outputs {
		text, given := typed[o.Name]
		if !given {
			continue
		}
		if whyFixed(s, row, i) != "" {
			return nil, problem.New(problem.BadRequest, "review.fixed", "%q cannot be changed here; change it in the table's own program", o.Name)
		}
		value, err := typedCell(o, text)
		if err != nil {
			return nil, err
		}
		cell := row.At(s.Layout.Outputs[i])
		if wrote, same := receipt.Wrote(o.Name, value); value.Empty() && wrote && !same { // a run would fill a blank again
			if !o.Optional() && !o.Multiple {
				return nil, problem.New(problem.BadRequest, "review.blank", "%q cannot be blank; type its value", o.Name)
			}
			value = grid.TextCell(reader.Say(words.New("review.none", "(none)")))
		}
		if !cell.Same(cell.Fit(value)) {
			edits = append(edits, table.NewEdit(o.Name, cell, value))
		}
	}
	return edits, nil
}

// typedCell reads a value however it is spelt, as eval reads a truth.
func typedCell(o job.Output, text string) (grid.Cell, error) {
	value, ok := label.For(o).Read(grid.TextCell(strings.TrimSpace(text)))
	if !ok {
		return grid.Cell{}, o.Misfit()
	}
	return o.Typed(value)
}
