package job

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/words"
)

// StandardInput is the sheet of a job whose rows come through a pipe, as CSV.
const StandardInput = "<stdin>"

// Overrides are values from the command line that take the place of a job's, where they are not empty.
type Overrides struct {
	Sheet  string // a path starts from the working folder
	Budget string
	Model  string
}

// entries returns them as a job would give them, so that they meet the same checks.
func (o Overrides) entries() (entries []value) {
	for _, given := range [][2]string{{"sheet", o.Sheet}, {"budget", o.Budget}, {"model", o.Model}} {
		if key, text := given[0], given[1]; text != "" {
			entries = append(entries, value{
				node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text},
				name: key, what: words.Plain(key), cell: words.Plain("--" + key),
			})
		}
	}
	return entries
}

// over returns a job's entries with the overrides in the place of its own.
func (o Overrides) over(own []value) []value {
	entries := o.entries()
	kept := slices.DeleteFunc(slices.Clone(own), func(v value) bool {
		return slices.ContainsFunc(entries, func(override value) bool { return override.name == keyOf(v.name) })
	})
	return append(kept, entries...)
}

// Apply overrides a job that has been built already, as one from a tab has.
func (o Overrides) Apply(j *Job) error {
	_, err := j.read(o.entries())
	return err
}

// WrittenSheet returns the sheet that a job file itself names, if any, whatever faults it has.
func WrittenSheet(path string) string {
	data, _ := ReadText(path)
	root, err := decode(data)
	if err != nil {
		return ""
	}
	entries, _ := value{node: root}.entries(words.Message{})
	return Beside(path, despiteFaults(entries).Sheet)
}
