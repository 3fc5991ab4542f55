package app

import (
	"context"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// queued is how the table tells apart, among the rows that need an answer, those for which one is on its way.
const queued table.State = "queued"

// A snapshot is one reading of a tab, with the state of each row.
type snapshot struct {
	grid    *grid.Grid
	survey  *preview.Survey  // nil unless the tab is that of a saved job that fits it
	problem *problem.Problem // why the saved job does not
	columns []column
	rows    []grid.Row    // of data, which are the last of the grid's
	states  []table.State // of each of rows
	deck    *deck         // nil until it is reviewed
}

type column struct {
	Name   string `json:"name"`
	Letter string `json:"letter"` // empty for one that a run will add
	Role   string `json:"role"`
	index  int
}

// readSnapshot reads the job's tab, or another by its title.
func (w *work) readSnapshot(ctx context.Context, v version, title string) (*snapshot, error) {
	var fault *problem.Problem
	if v.live {
		s, _, err := w.survey(ctx, v)
		if fault = problem.From(err); err != nil && fault == nil {
			return nil, err
		} else if err == nil && (title == "" || title == s.Grid.Title) {
			return judged(s), nil
		}
	}
	source, tabs, err := w.openBook(ctx, v)
	if err != nil {
		return nil, err
	}
	j := v.sketch()
	tab, err := tabToShow(j, tabs)
	if title != "" && title != tab.Title {
		tab, err = table.TabNamed(title, tabs)
		j.HeaderRow = 0
	}
	if err != nil {
		return nil, err
	}
	g, _, err := grid.Scan(ctx, source.Open(source.ID), tab)
	if err != nil {
		return nil, err
	}
	top := &grid.Grid{Tab: g.Tab, Rows: g.Rows[:len(g.Rows)-len(g.From(table.Top(j).Bottom))]}
	outline := preview.NewOutline(j, top)
	s := newSnapshot(g, outline.HeaderRow-1, outline.FirstRow-1)
	s.problem = fault
	return s, nil
}

func newSnapshot(g *grid.Grid, header, first int) *snapshot {
	s := &snapshot{grid: g, rows: g.From(first), columns: []column{}}
	for len(s.rows) > 0 && widthOf(s.rows[len(s.rows)-1]) == 0 {
		s.rows = s.rows[:len(s.rows)-1]
	}
	s.states = make([]table.State, len(s.rows))
	headings := g.Row(header)
	width := widthOf(headings)
	for _, row := range s.rows {
		width = max(width, widthOf(row))
	}
	for i := range width {
		if name := strings.Join(strings.Fields(headings.At(i).Shown), " "); !isReceipts(name, headings) {
			s.columns = append(s.columns, column{Name: name, Letter: grid.ColumnName(i), Role: "other", index: i})
		}
	}
	return s
}

func widthOf(row grid.Row) int {
	width := row.Width()
	for width > 0 && row.At(width-1).Shown == "" {
		width--
	}
	return width
}

// isReceipts recognises any job's hidden column, which a CSV file cannot hide.
func isReceipts(heading string, header grid.Row) bool {
	name, found := strings.CutSuffix(names.Fold(heading), job.ReceiptSuffix)
	return found && header.Any(func(c grid.Cell) bool { return names.Fold(c.Shown) == name+job.StatusSuffix })
}

func judged(survey *preview.Survey) *snapshot {
	l, j := survey.Layout, survey.Job
	s := newSnapshot(survey.Grid, l.Header, l.First)
	s.survey = survey
	s.columns = slices.DeleteFunc(s.columns, func(c column) bool { return c.index == l.Receipt })
	for i, c := range s.columns {
		switch {
		case c.index == l.Status:
			s.columns[i].Role = "status"
		case slices.Contains(l.Outputs, c.index):
			s.columns[i].Role = "output"
		case slices.Contains(l.Inputs, c.index):
			s.columns[i].Role = "input"
		}
	}
	for i, o := range j.Outputs {
		if l.Outputs[i] < 0 {
			s.columns = append(s.columns, column{Name: o.Name, Role: "output", index: -1})
		}
	}
	if l.Status < 0 {
		s.columns = append(s.columns, column{Name: j.StatusColumn, Role: "status", index: -1})
	}
	for i, row := range s.rows {
		s.states[i] = s.stateOf(row)
	}
	return s
}

func (s *snapshot) stateOf(row grid.Row) table.State {
	v := s.survey.Layout.Judge(row, table.Scope{All: true})
	if (v.State == table.Remaining || v.State == table.Stale) && s.survey.Layout.IsQueued(row) {
		return queued
	}
	return v.Reported()
}

// find returns the place among rows of the one at an index.
func (s *snapshot) find(index int) (int, bool) {
	return slices.BinarySearchFunc(s.rows, index, func(r grid.Row, index int) int { return r.Index - index })
}

// put takes in rows that a run has written. It reports false if the tab is no longer laid out as it was read.
func (s *snapshot) put(tab int64, written []grid.Row) bool {
	if tab != s.grid.ID {
		return true
	}
	if s.survey == nil || len(s.survey.Layout.Missing) > 0 {
		return false
	}
	for _, row := range written {
		at, found := s.find(row.Index)
		if !found || slices.ContainsFunc(s.survey.Layout.Inputs, func(i int) bool { return !row.At(i).Same(s.rows[at].At(i)) }) {
			return false
		}
		s.rows[at], s.states[at] = row, s.stateOf(row)
	}
	return true
}
