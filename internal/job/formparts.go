package job

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Form is a job as the editor has it.
type Form struct {
	Fields Fields `json:"fields,omitempty"`
	Parts
}

// Parts are the settings that hold YAML, as a form's controls have them. Each takes the place of its field, unless it is nil.
type Parts struct {
	Outputs  []Output      `json:"outputs,omitzero"`
	Where    []Condition   `json:"where,omitzero"`
	Files    []string      `json:"files,omitzero"`
	GroupBy  []string      `json:"group_by,omitzero"`
	Hosts    []string      `json:"hosts,omitzero"`
	Price    *FormPrice    `json:"price,omitzero"`
	Examples []FormExample `json:"examples,omitzero"`
}

// A FormPrice is a [Price] as it was typed.
type FormPrice struct {
	Input  string `json:"input"`
	Output string `json:"output"`
}

// A FormExample holds an example's inputs and outputs as they were typed, by column.
// A list of rows is the JSON of one FormExample for each item.
type FormExample map[string]string

// Cells returns the fields with the parts in their cells. It writes them all, and returns the first fault.
func (f Form) Cells() (Fields, error) {
	cells := Fields{}
	maps.Copy(cells, f.Fields)
	var where, files, groupBy error
	if f.Outputs != nil {
		cells["outputs"] = OutputsCell(f.Outputs)
	}
	if f.Where != nil {
		cells["where"], where = WhereCell(f.Where)
	}
	if f.Files != nil {
		cells["files"], files = ColumnsCell("files", f.Files)
	}
	if f.GroupBy != nil {
		cells["group_by"], groupBy = ColumnsCell("group_by", f.GroupBy)
	}
	if f.Hosts != nil {
		cells["hosts"] = cellOf(listNode(f.Hosts))
	}
	if f.Price != nil {
		price := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		addGiven(price, "input", strings.TrimSpace(f.Price.Input))
		addGiven(price, "output", strings.TrimSpace(f.Price.Output))
		cells["price"] = cellOf(price)
	}
	if f.Examples != nil {
		cells["examples"] = examplesCell(f.Examples, cells.Sketch().Outputs)
	}
	return cells, cmp.Or(groupBy, files, where)
}

func examplesCell(examples []FormExample, outputs []Output) string {
	return cellOf(examplesNode(examples, outputs))
}

// examplesNode puts each example's inputs first, and then its outputs in their order.
func examplesNode(examples []FormExample, outputs []Output) *yaml.Node {
	place := func(column string) int { return outputNamed(outputs, column) }
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, example := range examples {
		item := &yaml.Node{Kind: yaml.MappingNode}
		for _, column := range slices.SortedFunc(maps.Keys(example), func(a, b string) int { return cmp.Or(place(a)-place(b), cmp.Compare(a, b)) }) {
			node := textNode(example[column])
			var items []FormExample
			if i := place(column); i >= 0 && outputs[i].Type == Rows && json.Unmarshal([]byte(example[column]), &items) == nil {
				node = examplesNode(items, outputs[i].Rows)
			}
			addPair(item, column, node)
		}
		list.Content = append(list.Content, item)
	}
	return list
}

// FormPrice returns the price as a form can show it, or nil if that would lose some of what the cell says.
func (f Fields) FormPrice() *FormPrice {
	r, j := Fields{"price": f["price"]}.readLoosely(), &Job{}
	if _, err := j.read(r.entries); err != nil || r.fault != nil || losesMarks(f["price"], "") {
		return nil
	}
	if j.Price == nil {
		return &FormPrice{}
	}
	return &FormPrice{Input: strconv.FormatFloat(j.Price.Input, 'f', -1, 64), Output: strconv.FormatFloat(j.Price.Output, 'f', -1, 64)}
}

// FormExamples returns the examples as a form with one text for each column can show them,
// or nil if that would lose some of what the cell says.
func (f Fields) FormExamples() []FormExample {
	r, examples := Fields{"examples": f["examples"]}.readLoosely(), []FormExample{}
	if r.fault != nil || len(r.entries) > 0 && r.entries[0].node.Kind != yaml.SequenceNode {
		return nil
	}
	outputs := f.Sketch().Outputs
	for _, list := range r.entries {
		for _, item := range list.items(list.what) {
			example := formExample(item, outputs)
			if example == nil {
				return nil
			}
			examples = append(examples, example)
		}
	}
	if losesMarks(f["examples"], examplesCell(examples, outputs)) {
		return nil
	}
	return examples
}

func formExample(item value, outputs []Output) FormExample {
	entries, err := item.entries(item.what)
	if err != nil {
		return nil
	}
	example := FormExample{}
	for _, entry := range entries {
		var o Output // an input is read as text is
		if i := outputNamed(outputs, entry.name); i >= 0 {
			o = outputs[i]
		}
		if o.Type == Rows {
			items := formItems(entry, o.Rows)
			if items == nil {
				return nil
			}
			example[entry.name] = marshal(items)
		} else if example[entry.name], err = o.readValue(entry); err != nil {
			return nil
		}
	}
	return example
}

func formItems(list value, fields []Output) []FormExample {
	if list.node.Kind != yaml.SequenceNode {
		return nil
	}
	items := []FormExample{}
	for _, v := range list.items(list.what) {
		item := formExample(v, fields)
		if item == nil {
			return nil
		}
		items = append(items, item)
	}
	return items
}

// Defaults returns what the job's keys would be if it left them out.
func (f Fields) Defaults() Fields {
	j, named := newJob(""), Fields{"name": f["name"], "provider": f["provider"]}.Sketch()
	if !ServesGemini(named.Provider) {
		j.Model = map[string]string{OpenAI: DefaultOpenAIModel}[named.Provider]
	}
	return Fields{
		"status_column": named.StatusColumn, "receipt_column": named.ReceiptColumn, "create_columns": strconv.FormatBool(j.CreateColumns),
		"model": j.Model, "tier": j.Tier, "budget": strconv.FormatFloat(j.Budget, 'f', -1, 64),
		"max_output_tokens": strconv.Itoa(j.MaxOutputTokens), "version": strconv.Itoa(version),
	}
}
