package job

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

const maxOutputs = 50

var (
	plainTypes = []string{string(Text), string(Number), string(Integer), string(Boolean), string(Date)}
	outputKeys = []string{"type", "choices", "choices_from", "multiple", "description", "required", "min", "max", "rows", "into"}
)

func readOutputs(v value) ([]Output, error) {
	entries, err := v.entries(samples["outputs"])
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 || len(entries) > maxOutputs {
		return nil, v.errorf("job.output_count", "the job has %d outputs; give it from 1 to %d", len(entries), maxOutputs)
	}
	outputs := make([]Output, len(entries))
	for i, entry := range entries {
		o := &outputs[i]
		o.Name = entry.name
		entry.what = words.New("job.the_output", "the output %s", quote(o.Name))
		switch entry.node.Kind {
		case yaml.MappingNode:
			err = o.readLongForm(entry)
		case yaml.SequenceNode:
			o.Type, err = Choice, o.readChoices(entry)
		default:
			err = o.readType(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

func (o *Output) readType(v value) error {
	s, err := v.text()
	if err != nil {
		return err
	}
	if !slices.Contains(plainTypes, names.Fold(s)) {
		return v.errorf("job.output_type", "the output %s cannot have the type %s; use text, number, integer, boolean, date or a list of choices such as [good, bad]", quote(o.Name), quote(s))
	}
	o.Type = Type(names.Fold(s))
	return nil
}

func (o *Output) readRequired(v value) error {
	if v.absent() {
		return nil
	}
	required, err := v.boolean()
	o.Required = &required
	return err
}

func (o *Output) readLongForm(v value) error {
	entries, err := v.entries(words.New("job.sample_output", "{type: number, description: 0 to 10}"))
	if err != nil {
		return err
	}
	o.Type = Text
	for _, entry := range entries {
		switch key := keyOf(entry.name); {
		case key == "type":
			err = o.readType(entry)
		case key == "choices":
			err = o.readChoices(entry)
		case key == "choices_from":
			o.From, err = readListSource(entry)
		case key == "rows":
			err = o.readFields(entry)
		case key == "into":
			o.Into, err = entry.label()
		case key == "multiple":
			o.Multiple, err = entry.boolean()
		case key == "min":
			o.Min, err = entry.text()
		case key == "max":
			o.Max, err = entry.text()
		case key == "description":
			o.Description, err = entry.text()
		case key == "required":
			err = o.readRequired(entry)
		case entry.absent() && o.Description != "":
			err = entry.errorf("job.description_comma", "a comma ends the description of %s before %s; put the description in quotes", quote(o.Name), quote(entry.name))
		default:
			err = entry.unknown(aKey, outputKeys)
		}
		if err != nil {
			return err
		}
	}
	o.Description = tidy(o.Description)
	return o.check(v)
}

// check holds the keys of the long form against each other.
func (o *Output) check(v value) error {
	hasChoices := len(o.Choices) > 0 || o.From != nil
	switch {
	case o.Rows != nil || o.Into != "":
		return o.checkRows(v)
	case len(o.Choices) > 0 && o.From != nil:
		return v.errorf("job.two_lists", "%s has both choices and choices_from; remove one", v.what)
	case hasChoices && o.Type != Text:
		return v.errorf("job.type_and_choices", "%s has both a type and choices, which are always text; remove one", v.what)
	case o.Multiple && !hasChoices:
		return v.errorf("job.multiple_of_nothing", "%s is multiple, but has no choices; list them, or remove multiple", v.what)
	case o.near() != "" && !o.Optional():
		return v.errorf("job.near_required", "%s cannot be required, as the right entry may not be among those that are near; remove required", v.what)
	case o.Multiple && o.Required != nil && *o.Required:
		return v.errorf("job.multiple_required", `%s cannot be required, as no choice may apply; remove required, and add a choice such as "other" if you need one`, v.what)
	case hasChoices:
		o.Type = Choice
	}
	if o.Optional() == o.Type.optional() || o.near() != "" || o.Multiple {
		o.Required = nil
	}
	return o.checkBounds(v)
}

// outputNamed returns an output's position, or -1.
func outputNamed(outputs []Output, name string) int {
	return slices.IndexFunc(outputs, func(o Output) bool { return sameName(o.Name, name) })
}
