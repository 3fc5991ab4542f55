package job

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
)

// FormOutputs returns the outputs as a form of one-line fields can show them, or nil if that would lose some of what the cell says.
func (f Fields) FormOutputs() []Output {
	cell := f["outputs"]
	if strings.TrimSpace(cell) == "" {
		return []Output{}
	}
	outputs := Fields{"outputs": cell}.Sketch().Outputs
	if losesMarks(cell, OutputsCell(outputs)) || slices.ContainsFunc(WithFields(outputs), func(o Output) bool {
		texts := []string{o.Name, o.Description, o.Into}
		for _, choice := range o.Options() {
			texts = append(texts, choice.Name, choice.Meaning)
		}
		return slices.ContainsFunc(texts, hasLines)
	}) {
		return nil
	}
	return outputs
}

// losesMarks reports whether a cell has comments or anchors, which its rewriting never has.
func losesMarks(cell, rewritten string) bool {
	return strings.Count(cell, "#") > strings.Count(rewritten, "#") || strings.Count(cell, "&") > strings.Count(rewritten, "&")
}

func hasLines(text string) bool { return strings.ContainsAny(text, "\r\n") }

// OutputsCell writes outputs as YAML, each in the shortest form that holds it.
// They may come from any caller, so it leaves out a list's id.
func OutputsCell(outputs []Output) string { return cellOf(outputsNode(outputs)) }

func outputsNode(outputs []Output) *yaml.Node {
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, o := range outputs {
		addPair(root, o.Name, o.node())
	}
	return root
}

func (o Output) node() *yaml.Node {
	long := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	switch {
	case o.Type == Rows:
		long.Style = 0 // a line for each field
		addPair(long, "rows", outputsNode(o.Rows))
		addGiven(long, "into", o.Into)
	case o.From != nil:
		source := &yaml.Node{Kind: yaml.MappingNode}
		addGiven(source, "tab", o.From.Tab)
		addGiven(source, "sheet", o.From.Sheet)
		addGiven(source, "column", o.From.Column)
		addGiven(source, "description", o.From.Description)
		addGiven(source, "near", o.From.Near)
		addPair(long, "choices_from", source)
	case o.Type == Choice && len(o.Meanings) > 0:
		choices := &yaml.Node{Kind: yaml.MappingNode}
		for _, choice := range o.Options() {
			addPair(choices, choice.Name, textNode(choice.Meaning))
		}
		long.Style = 0 // a line for each choice
		addPair(long, "choices", choices)
	case o.Type == Choice:
		addPair(long, "choices", listNode(o.Choices))
	default:
		addPair(long, "type", textNode(string(o.Type)))
	}
	if o.Multiple {
		addGiven(long, "multiple", "true")
	}
	addGiven(long, "min", o.Min)
	addGiven(long, "max", o.Max)
	addGiven(long, "description", o.Description)
	if o.Required != nil {
		addGiven(long, "required", strconv.FormatBool(*o.Required))
	}
	if len(long.Content) == 2 && long.Content[1].Kind != yaml.MappingNode {
		return long.Content[1]
	}
	return long
}

// FormWhere returns the conditions as a form can show them, or nil if that would lose some of what the cell says.
// The form has a value on each line, so a blank must be a condition of its own.
func (f Fields) FormWhere() []Condition {
	cell, j := f["where"], &Job{}
	r := Fields{"where": cell}.read()
	if _, err := j.read(r.entries); err != nil || r.fault != nil {
		return nil
	}
	conditions := []Condition{}
	for _, c := range j.Where {
		filled := slices.DeleteFunc(slices.Clone(c.Values), isBlank)
		switch {
		case slices.ContainsFunc(filled, hasLines) || hasLines(c.Column):
			return nil
		case len(filled) == len(c.Values):
			conditions = append(conditions, c)
		case len(filled) == 0:
			conditions = append(conditions, Condition{c.Column, c.Test, []string{""}})
		case c.Test == Not:
			conditions = append(conditions, Condition{c.Column, Not, []string{""}}, Condition{c.Column, Not, filled})
		default:
			return nil
		}
	}
	if rewritten, err := WhereCell(conditions); err != nil || losesMarks(cell, rewritten) {
		return nil
	}
	return conditions
}

func isBlank(text string) bool { return names.Fold(text) == "" }

// WhereCell writes a form's conditions as YAML, with a line for each column.
func WhereCell(conditions []Condition) (string, error) {
	conditions, err := onePerTest(conditions)
	root, columns := &yaml.Node{Kind: yaml.MappingNode}, map[string]*yaml.Node{}
	for _, c := range conditions {
		id := names.Fold(c.Column)
		if columns[id] == nil {
			columns[id] = &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
			addPair(root, c.Column, columns[id])
		}
		values := listNode(c.Values)
		if len(c.Values) == 1 {
			values = values.Content[0]
		}
		addPair(columns[id], string(cmp.Or(c.Test, isKey)), values)
	}
	for _, column := range columns {
		if len(column.Content) == 2 && column.Content[0].Value == isKey {
			*column = *column.Content[1]
		}
	}
	return cellOf(root), err
}

// onePerTest joins the values that a column must not hold. A job has no way to repeat any other test.
func onePerTest(conditions []Condition) ([]Condition, error) {
	var joined []Condition
	at := map[[2]string]int{}
	for _, c := range conditions {
		id := [2]string{names.Fold(c.Column), string(c.Test)}
		i, repeated := at[id]
		switch {
		case isBlank(c.Column):
			return nil, badJob("job.condition_column", "a condition has no column; choose one, or remove the condition")
		case len(c.Values) == 0:
			return nil, badJob("job.condition_value", `the condition on %s has no value; type one, or choose "is empty" or "is not empty"`, quote(c.Column))
		case !repeated:
			at[id], joined = len(joined), append(joined, c)
		case c.Test == Not:
			joined[i].Values = slices.Concat(joined[i].Values, c.Values)
		default:
			return nil, badJob("job.condition_twice",
				"two conditions test %s in the same way; remove one. To take rows with any of several values, put them in one condition, one a line", quote(c.Column))
		}
	}
	return joined, nil
}

// FormColumns returns the columns that files or group_by lists, or the hosts, or nil if a form would lose some of what the cell says.
// Only the cell tells an empty list from none.
func (f Fields) FormColumns(key string) []string {
	r, columns := Fields{key: f[key]}.read(), []string{}
	if r.fault != nil {
		return nil
	}
	for _, v := range r.entries {
		var err error
		if columns, err = v.labels(); err != nil || v.absent() || slices.ContainsFunc(columns, hasLines) {
			return nil
		}
	}
	if rewritten, err := ColumnsCell(key, columns); err != nil || losesMarks(f[key], rewritten) {
		return nil
	}
	return columns
}

// ColumnsCell writes the columns that a form has chosen for files or group_by as YAML.
func ColumnsCell(key string, columns []string) (string, error) {
	cell := cmp.Or(cellOf(listNode(columns)), "[]")
	if slices.ContainsFunc(columns, isBlank) {
		return cell, badJob("job.no_column_chosen", "no column is chosen under %s; choose one", keyName(key))
	}
	return cell, nil
}

// A job reads these as they are spelt, so they need no quotes.
var bareText = regexp.MustCompile(`^(true|false|-?\d[\d.-]*)$`)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	switch {
	case bareText.MatchString(text):
		node.Tag = ""
	case strings.TrimSpace(text) != text: // which a job refuses bare
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func listNode(texts []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, text := range texts {
		list.Content = append(list.Content, textNode(text))
	}
	return list
}

func addPair(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, textNode(key), value)
}

func addGiven(mapping *yaml.Node, key, text string) {
	if text != "" {
		addPair(mapping, key, textNode(text))
	}
}

func cellOf(root *yaml.Node) string {
	if len(root.Content) == 0 {
		return ""
	}
	data, _ := yaml.Marshal(root) // it holds only text that came as JSON or YAML
	return strings.TrimSuffix(string(data), "\n")
}
