package job

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// Grouped reports whether the job gives one answer for each group of rows, in its target.
func (j *Job) Grouped() bool { return j.Into != "" }

// ErrGroupsNamed refuses a request for some rows of a grouped job.
var ErrGroupsNamed = problem.New(problem.BadRequest, "job.groups_named", "a grouped job answers whole groups, so no row or key can be named; "+
	"run all of it, after typing redo in the status of any group that should be answered anew")

// Members returns a grouped job as its source sees it: it reads the same columns, and writes none.
func (j *Job) Members() *Job {
	return &Job{
		Name: j.Name, Sheet: j.Sheet, Tab: j.Tab, HeaderRow: j.HeaderRow, Prompt: j.Prompt, System: j.System,
		GroupBy: j.GroupBy, Where: j.Where, Files: j.Files, Feeders: j.Feeders, CreateColumns: true,
	}
}

func readGroupBy(v value) ([]string, error) {
	items := []value{v}
	if v.node.Kind == yaml.SequenceNode {
		items = v.items(words.New("job.group_column", "a column in %s", v.what))
	}
	columns := []string{}
	for _, item := range items {
		column, err := item.label()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(columns, func(other string) bool { return sameName(column, other) }) {
			return nil, item.errorf("job.twice", "%s appears twice in %s; remove or rename one", quote(column), v.what)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// checkGroups holds group_by against the other keys.
func (j *Job) checkGroups(given map[string]*value) error {
	switch {
	case j.GroupBy == nil && j.Into == "":
		return nil
	case j.GroupBy == nil:
		return given["into"].errorf("job.into_alone", "into says where each group's answer goes, but the job has no group_by; add one, such as group_by: [Store], or group_by: [] for all rows")
	case j.Into == "":
		return given["group_by"].errorf("job.group_by_alone", "a grouped job needs a place for its answers; add into, with the name of a new tab or, for a CSV file, of a new file")
	}
	j.Key = "" // a group's values tell it from the others
	t := j.Template()
	once := map[string][]string{"files": j.Files}
	for _, input := range t.system.inputs {
		once["system"] = append(once["system"], t.inputs[input])
	}
	for _, o := range j.Outputs {
		if o.near() != "" {
			once["outputs"] = append(once["outputs"], o.near())
		}
	}
	for _, key := range []string{"system", "files", "outputs"} {
		for _, column := range once[key] {
			if at, known := t.positions[names.Fold(column)]; !known || at >= len(j.GroupBy) {
				return given[key].errorf("job.not_of_group", "%s needs one value of %s for each group, but that differs from row to row; take it out of %[1]s, or group by it",
					keyName(key), quote(column))
			}
		}
	}
	return nil
}

// rowSeparator parts the values of a group's rows. It is not valid UTF-8, so no value holds it.
const rowSeparator = "\xff"

// JoinRows returns what a group's rows hold in a column outside group_by, as one value for [Template.Render].
func JoinRows(values []string) string {
	valid := make([]string, len(values))
	for i, value := range values {
		valid[i] = validText(value)
	}
	return strings.Join(valid, rowSeparator)
}

// A block is a prompt in three parts, of which the second is repeated for each row of a group.
type block struct {
	before, row, after pattern
	shared             int // how many of the inputs, the first, are the same for all of the rows
	column             int // one that is not
}

// withBlock finds the lines from the first to the last that names an input beyond the shared ones.
func (p pattern) withBlock(shared int) pattern {
	varies := func(input int) bool { return input >= shared }
	first := slices.IndexFunc(p.inputs, varies)
	if first < 0 {
		return p
	}
	last := len(p.inputs) - 1
	for !varies(p.inputs[last]) {
		last--
	}
	b := &block{shared: shared, column: p.inputs[first]}
	for last++; last < len(p.inputs) && !strings.Contains(p.pieces[last], "\n"); {
		last++
	}
	for first > 0 && !strings.Contains(p.pieces[first], "\n") {
		first--
	}
	end := strings.Index(p.pieces[last]+"\n", "\n")
	b.row, b.after = p.cut(last, end)
	b.before, b.row = b.row.cut(first, strings.LastIndex(p.pieces[first], "\n")+1)
	p.block = b
	return p
}

// cut splits the pattern at a byte of one of its pieces.
func (p pattern) cut(piece, at int) (head, tail pattern) {
	text := p.pieces[piece]
	return pattern{pieces: slices.Concat(p.pieces[:piece], []string{text[:at]}), inputs: p.inputs[:piece]},
		pattern{pieces: slices.Concat([]string{text[at:]}, p.pieces[piece+1:]), inputs: p.inputs[piece:]}
}

func (b *block) rows(values []string) int { return strings.Count(values[b.column], rowSeparator) + 1 }

func (b *block) size(values []string) int {
	rows := b.rows(values)
	shared := append(slices.Clone(values[:b.shared]), make([]string, len(values)-b.shared)...)
	size := b.before.size(values) + rows*(b.row.size(shared)+len("\n")) - len("\n") + b.after.size(values)
	for _, input := range b.row.inputs {
		if input >= b.shared {
			size += len(values[input]) - (rows-1)*len(rowSeparator)
		}
	}
	return size
}

func (b *block) fill(values []string) string {
	lines := make([]string, b.rows(values))
	row, rest := slices.Clone(values), slices.Clone(values)
	for i := range lines {
		for input := b.shared; input < len(values); input++ {
			row[input], rest[input], _ = strings.Cut(rest[input], rowSeparator)
		}
		lines[i] = b.row.fill(row)
	}
	return b.before.fill(values) + strings.Join(lines, "\n") + b.after.fill(values)
}
