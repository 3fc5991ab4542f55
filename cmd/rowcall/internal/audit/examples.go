package audit

import (
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/label"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// Corrections are the rows in which people changed an answer. Rows are numbered from 1.
type Corrections struct {
	Rows  []int // that make new examples
	Known []int // that repeat one of the job's examples, or an earlier row
	Unfit []int // with an output that the model could not have given

	examples []*yaml.Node
}

// FindCorrections gathers the corrected rows as examples for the job.
func FindCorrections(s *preview.Survey) (*Corrections, error) {
	if s.Job.ReadsFiles() {
		return nil, problem.New(problem.BadJob, "files.no_examples", "an example's files are not read, so this job's rows cannot be examples; say in the prompt what the corrections have taught you")
	}
	if s.Job.Grouped() {
		return nil, problem.New(problem.BadRequest, "examples.grouped", "an example is one row, and this job answers for groups; put what the corrections teach in its prompt")
	}
	if err := s.Layout.Check(s.Grid, table.Scope{}); err != nil {
		return nil, err
	}
	c, known, template := &Corrections{}, s.Examples(), s.Job.Template()
	var readers []*label.Reader
	for _, o := range s.Job.Outputs {
		readers = append(readers, label.For(o))
	}
	for row, v := range s.Rows(false) {
		if v.Reason == table.BlankInputs || !corrected(s, row) && !correctedItems(s, row) {
			continue
		}
		inputs := s.Layout.InputValues(row)
		request := template.Render(inputs)
		prompt := names.Fold(request.Prompt)
		outputs, fit := outputsOf(s, readers, row)
		switch {
		case known[prompt]:
			c.Known = append(c.Known, row.Index+1)
		case !fit || request.Size() > job.MaxRequestBytes:
			c.Unfit = append(c.Unfit, row.Index+1)
		default:
			example := &yaml.Node{Kind: yaml.MappingNode}
			for i, name := range template.Inputs() {
				example.Content = append(example.Content, text(name), text(inputs[i]))
			}
			example.Content = append(example.Content, outputs...)
			c.Rows, c.examples, known[prompt] = append(c.Rows, row.Index+1), append(c.examples, example), true
		}
	}
	return c, nil
}

func corrected(s *preview.Survey, row grid.Row) bool {
	receipt := ReceiptOf(s, row)
	for i, o := range s.Job.Outputs {
		if edited(receipt, o, row.At(s.Layout.Outputs[i])) {
			return true
		}
	}
	return false
}

// outputsOf returns the name and value of each of the row's outputs, if all are of their types.
func outputsOf(s *preview.Survey, readers []*label.Reader, row grid.Row) (pairs []*yaml.Node, fit bool) {
	for i, o := range readers {
		cell := row.At(s.Layout.Outputs[i])
		node, fit := exampleValue(o, cell)
		if fit && s.Job.Outputs[i].Type == job.Rows {
			node, fit = exampleItems(s.Items[i], row, node.Value)
		}
		if !fit {
			return nil, false
		}
		pairs = append(pairs, text(o.Name), node)
	}
	return pairs, true
}

func exampleValue(o *label.Reader, cell grid.Cell) (node *yaml.Node, fit bool) {
	value, ok := o.Read(cell)
	if !ok || cell.Failed || !o.Possible(value) {
		return nil, false
	}
	node = text(value)
	switch {
	case o.Multiple:
		node = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		chosen, _ := o.Labels(cell)
		for _, choice := range chosen {
			node.Content = append(node.Content, text(choice))
		}
	case o.Null(cell):
		node = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	case o.Type != job.Text && o.Type != job.Choice:
		node = &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToLower(value)}
	}
	return node, true
}

// text returns a string that reads back as it is, from one line of a job file.
func text(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(value, "\ufffd")}
	if console.Plain(value) != value || strings.ContainsAny(value, "\n\u2028\u2029") || strings.TrimSpace(value) != value {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// WriteYAML writes the new examples as a job file takes them, or nothing if there are none.
func (c *Corrections) WriteYAML(w io.Writer) error {
	if len(c.examples) == 0 {
		return nil
	}
	var document strings.Builder
	encoder := yaml.NewEncoder(&document)
	encoder.SetIndent(2)
	if err := encoder.Encode(map[string][]*yaml.Node{"examples": c.examples}); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeControls(document.String()))
	return err
}

// Print tells a person which rows were used, and which were not.
func (c *Corrections) Print(out console.Console) {
	if len(c.Rows)+len(c.Known)+len(c.Unfit) == 0 {
		out.Linef("examples.none", "Nobody has changed an answer yet. Type over the wrong ones in the sheet, then run this again.")
	}
	if len(c.Rows) > 0 {
		out.Linef("examples.corrected", "Corrected: %s. Each example is sent with every call, so keep the few that teach the most.", rowList(c.Rows))
	}
	if len(c.Known) > 0 {
		out.Linef("examples.known", "Left out, as the same inputs are an example already: %s.", rowList(c.Known))
	}
	if len(c.Unfit) > 0 {
		out.Linef("examples.unfit", "Left out, as an output is blank or outside its type, bounds or choices: %s.", rowList(c.Unfit))
	}
}
