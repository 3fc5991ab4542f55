package job

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

// readExamples needs the rest of the job, to tell inputs from outputs.
func readExamples(v value, j *Job) ([]Example, error) {
	if v.node.Kind != yaml.SequenceNode {
		return nil, v.errorf("job.examples_not_list", "examples must be a list, such as [{Review: Broke in a day, Mood: bad}]")
	}
	t := j.Template()
	var examples []Example
	size := 0
	for _, item := range v.items(words.New("job.an_example", "an example")) {
		example, err := readExample(item, t)
		if err != nil {
			return nil, err
		}
		examples = append(examples, example)

		// Each example repeats the prompt, so a small file can make a large request.
		for _, piece := range t.prompt.pieces {
			size += len(piece) + 1
		}
		for _, input := range t.prompt.inputs {
			size += len(example.Inputs[t.inputs[input]])
		}
		if size > MaxRequestBytes {
			return nil, item.errorf("job.examples_too_large", "the examples, each with its copy of the prompt, pass %d MiB; use fewer, or move instructions to system", MaxRequestBytes>>20)
		}
	}
	return examples, nil
}

func readExample(v value, t *Template) (Example, error) {
	entries, err := v.entries(words.New("job.sample_example", "{Review: Broke in a day, Mood: bad}"))
	if err != nil {
		return Example{}, err
	}
	e := Example{Inputs: map[string]string{}, Outputs: map[string]string{}}
	outputs := t.shared.Outputs
	for _, entry := range entries {
		if input, found := t.positions[names.Fold(entry.name)]; found {
			if e.Inputs[t.inputs[input]], err = entry.text(); err != nil {
				return Example{}, err
			}
			if err := t.checkExampleFile(input, e.Inputs[t.inputs[input]], entry); err != nil {
				return Example{}, err
			}
			continue
		}
		i := outputNamed(outputs, entry.name)
		if i < 0 {
			columns := slices.Clone(t.inputs)
			for _, o := range outputs {
				columns = append(columns, o.Name)
			}
			return Example{}, entry.unknown(words.New("job.a_column", "input or output"), columns)
		}
		o := outputs[i]
		typed, err := o.readValue(entry)
		if err != nil {
			return Example{}, err
		}
		if !o.accepts(typed) {
			return Example{}, entry.errorf("job.example_type", "the example's %s is %s; make it %s", quote(o.Name), quote(typed), o.expected())
		}
		e.Outputs[o.Name] = typed
	}
	for _, input := range t.prompt.inputs {
		if _, found := e.Inputs[t.inputs[input]]; !found {
			return Example{}, v.errorf("job.example_lacks_input", `the example lacks the input %s; add it, as "" if it is blank`, quote(t.inputs[input]))
		}
	}
	for _, o := range outputs {
		if _, found := e.Outputs[o.Name]; !found {
			return Example{}, v.errorf("job.example_lacks_output", "the example lacks the output %s; add it", quote(o.Name))
		}
	}
	return e, nil
}

// readValue returns an example's value for the output, as a cell would show it.
func (o Output) readValue(v value) (string, error) {
	if o.Type == Rows {
		return o.readItems(v)
	}
	if o.Multiple && v.node.Kind == yaml.SequenceNode {
		chosen, err := v.labels()
		return strings.Join(chosen, Separator), err
	}
	typed, err := v.text()
	if o.Type == Choice && (!o.Optional() && !o.Multiple || slices.Contains(o.Choices, v.node.Value)) {
		typed = v.node.Value // a choice may be the word null
	}
	return typed, err
}

// answer returns the example's outputs as the model should have written them.
func (e Example) answer(outputs []Output) string {
	fields := make([]string, len(outputs))
	for i, o := range outputs {
		fields[i] = marshal(o.Name) + ":" + o.literal(e.Outputs[o.Name])
	}
	return "{" + strings.Join(fields, ",") + "}"
}
