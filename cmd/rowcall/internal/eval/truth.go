package eval

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/label"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// A Truth names an output, and the column that holds its known answers.
type Truth struct {
	Output string `json:"output"`
	Column string `json:"truth"`
}

// ParseTruth reads OUTPUT=COLUMN.
func ParseTruth(text string) (Truth, error) {
	output, column, _ := strings.Cut(strings.Replace(text, "＝", "=", 1), "=")
	if names.Fold(output) == "" || names.Fold(column) == "" {
		return Truth{}, problem.New(problem.BadRequest, "eval.bad_truth", "--truth cannot be %q; name an output and the column of its known answers, as in --truth Mood=Gold", text)
	}
	return Truth{Output: strings.TrimSpace(output), Column: strings.TrimSpace(column)}, nil
}

// A field is a truth that has been found in the sheet and in the jobs.
type field struct {
	Truth
	column  int
	outputs []int           // its place among each job's outputs
	readers []*label.Reader // of those outputs
}

// known reports whether the row has a truth. A lookup that found none shows #N/A.
func (f field) known(row grid.Row) bool {
	cell := row.At(f.column)
	return names.Fold(cell.Shown) != "" && !cell.Failed
}

func locate(surveys []*preview.Survey, truths []Truth) ([]field, error) {
	fields := make([]field, len(truths))
	for i, truth := range truths {
		column, err := findColumn(surveys[0], truth.Column)
		if err != nil {
			return nil, err
		}
		fields[i] = field{Truth: truth, column: column}
		for _, s := range surveys {
			output, err := findOutput(s, truth, column)
			if err != nil {
				return nil, err
			}
			fields[i].outputs = append(fields[i].outputs, output)
			fields[i].readers = append(fields[i].readers, label.For(s.Job.Outputs[output]))
		}
	}
	return fields, nil
}

func findColumn(s *preview.Survey, name string) (int, error) {
	var (
		found    []int
		headings []string
	)
	for column, cell := range s.Grid.Row(s.Layout.Header).All() {
		if headings = append(headings, cell.Shown); names.Fold(cell.Shown) == names.Fold(name) {
			found = append(found, column)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, problem.New(problem.BadSheet, "eval.repeated_heading", "%s and %s are both headed %q; rename one of them",
			grid.A1(s.Layout.Header, found[0]), grid.A1(s.Layout.Header, found[1]), name)
	}
	if nearest := names.Nearest(name, headings); nearest != "" {
		return 0, problem.New(problem.BadRequest, "eval.misspelt_column", "tab %q has no column %q; did you mean %q?", s.Grid.Title, name, nearest)
	}
	return 0, problem.New(problem.BadRequest, "eval.no_column", "tab %q has no column %q in row %d; add it, with the known answers", s.Grid.Title, name, s.Layout.Header+1)
}

func findOutput(s *preview.Survey, truth Truth, column int) (int, error) {
	j, l := s.Job, s.Layout
	at := slices.IndexFunc(j.Outputs, func(o job.Output) bool { return names.Fold(o.Name) == names.Fold(truth.Output) })
	switch {
	case at < 0:
		return 0, problem.New(problem.BadRequest, "eval.no_output", "%s has no output %q; --truth takes OUTPUT=COLUMN, and its outputs are %s",
			j.Name, truth.Output, strings.Join(table.OwnColumns(j)[:len(j.Outputs)], ", "))
	case slices.Contains(l.Inputs, column):
		return 0, problem.New(problem.BadRequest, "eval.truth_is_input", "%q is an input of %s, so the model would see the answers; take it out of the prompt", truth.Column, j.Name)
	case slices.Contains(l.Outputs, column), column == l.Status, column == l.Receipt:
		return 0, problem.New(problem.BadRequest, "eval.truth_is_output", "%s writes the column %q, so it would be scored against itself; keep the known answers in a column of their own",
			j.Name, truth.Column)
	}
	return at, nil
}

// LeftOut counts the rows that a sample cannot hold, each under its first reason.
type LeftOut struct {
	Skipped  int `json:"skipped"` // marked skip, with blank inputs, not matching where, or waiting
	NoTruth  int `json:"no_truth"`
	Examples int `json:"examples"` // a job shows the model their answers
}

// findPool returns the rows that can be scored for every job.
func findPool(surveys []*preview.Survey, fields []field) (pool []int, leftOut LeftOut, err error) {
	first := surveys[0]
	examples := make([]map[string]bool, len(surveys))
	for i, s := range surveys {
		examples[i] = s.Examples()
	}
	for row := range first.Rows(false) {
		skipped, example := false, false
		for i, s := range surveys {
			v := s.Layout.Judge(row, table.Scope{})
			skipped = skipped || v.Key == table.AnswerKey{} || v.State == table.Waiting || row.Index < s.Layout.First || s.Layout.Awaits(row)
			example = example || len(examples[i]) > 0 && examples[i][names.Fold(v.Request.Prompt)]
		}
		switch {
		case skipped:
			leftOut.Skipped++
		case !slices.ContainsFunc(fields, func(f field) bool { return f.known(row) }):
			leftOut.NoTruth++
		case example:
			leftOut.Examples++
		default:
			if err := checkTruths(fields, row); err != nil {
				return nil, leftOut, err
			}
			pool = append(pool, row.Index)
		}
	}
	if len(pool) == 0 {
		return nil, leftOut, problem.New(problem.BadSheet, "eval.no_rows", "no row can be scored: %s; it takes rows with both inputs and a known answer under %q", leftOut.Counts(), fields[0].Column)
	}
	return pool, leftOut, nil
}

// checkTruths refuses a truth that is not of its output's type. One that is merely
// not among the choices is scored: it shows that the job lacks a choice.
func checkTruths(fields []field, row grid.Row) error {
	for _, f := range fields {
		for _, o := range f.readers {
			if o.Type == job.Choice || !f.known(row) {
				continue
			}
			if _, ok := o.Read(row.At(f.column)); ok {
				continue
			}
			kind := words.New("eval.a_number", "a number")
			switch o.Type {
			case job.Boolean:
				kind = words.New("eval.a_boolean", "true or false")
			case job.Date:
				kind = words.New("eval.a_date", "a date that can be read only one way, such as 2027-03-01")
			}
			return problem.New(problem.BadSheet, "eval.wrong_type", "%s holds %.60q, but the output %q is %s; correct the cell, or clear it to leave the row out",
				grid.A1(row.Index, f.column), row.At(f.column).Shown, o.Name, kind)
		}
	}
	return nil
}

func checkSample(s *preview.Survey, fields []field, rows []int) error {
	for _, f := range fields {
		if !slices.ContainsFunc(rows, func(index int) bool { return f.known(s.Grid.Row(index)) }) {
			return problem.New(problem.BadSheet, "eval.blank_truth", "the column %q is blank in every row of the sample; fill it in, or score it with a --truth alone", f.Column)
		}
	}
	return nil
}
