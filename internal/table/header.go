package table

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// headerSearchRows is how far down a header is looked for when the job does not give header_row.
const headerSearchRows = 100

// Top returns the area that a reading must include for [Locate] to find the header in it.
func Top(j *job.Job) grid.Area { return grid.Rows(0, headerRows(j)+extraHeaderRows) }

func headerRows(j *job.Job) int { return max(headerSearchRows, j.HeaderRow) }

// A header is one row, seen as a list of column names.
type header struct {
	grid.Row
	columns map[string][]int // by folded name
}

func newHeader(row grid.Row) header {
	h := header{Row: row, columns: map[string][]int{}}
	for column, cell := range row.All() {
		if name := names.Fold(cell.Shown); name != "" {
			h.columns[name] = append(h.columns[name], column)
		}
	}
	return h
}

func (h header) has(name string) bool { return len(h.columns[names.Fold(name)]) > 0 }

func (h header) count(wanted []string) int {
	n := 0
	for _, name := range wanted {
		if h.has(name) {
			n++
		}
	}
	return n
}

// column returns the one column with this name, or -1 if there is none.
func (h header) column(name string) (int, error) {
	found := h.columns[names.Fold(name)]
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return -1, problem.New(problem.BadSheet, "table.same_heading", "%s and %s are both headed %q, ignoring case, width and spaces; rename one of them",
		grid.A1(h.Index, found[0]), grid.A1(h.Index, found[1]), name)
}

func (h header) nearest(name string) string {
	headings := make([]string, h.Width())
	for i, cell := range h.All() {
		headings[i] = cell.Shown
	}
	return names.Nearest(name, headings)
}

// findHeader returns the first row that holds every input. A title or a legend above the
// header may hold them too, so a later row wins if it is plainly the better header.
func findHeader(j *job.Job, g *grid.Grid, inputs, others []string) (header, error) {
	var rows []header
	for _, row := range g.Rows {
		if row.Index >= headerRows(j) {
			break
		}
		if j.HeaderRow == 0 || row.Index == j.HeaderRow-1 {
			rows = append(rows, newHeader(row))
		}
	}
	var best *header
	for _, h := range rows {
		if h.count(inputs) < len(inputs) {
			continue
		}
		if best == nil || h.count(others) > best.count(others) || len(best.columns) == 1 && len(h.columns) > 1 {
			best = &h
		}
	}
	if best == nil {
		return header{}, noHeader(j, g.Title, rows, inputs)
	}
	return *best, nil
}

func noHeader(j *job.Job, tab string, rows []header, inputs []string) error {
	likeness := func(h header) int {
		n := 2 * h.count(inputs)
		for _, name := range inputs {
			if !h.has(name) && h.nearest(name) != "" {
				n++
			}
		}
		return n
	}
	if len(rows) > 0 {
		h := slices.MaxFunc(rows, func(a, b header) int { return likeness(a) - likeness(b) })
		if likeness(h) > 0 {
			return h.lacks(tab, inputs[slices.IndexFunc(inputs, func(name string) bool { return !h.has(name) })])
		}
	}
	where := words.New("table.first_rows", "its first %d rows", headerSearchRows)
	if j.HeaderRow > 0 {
		where = words.New("table.row", "row %d", j.HeaderRow)
	}
	return problem.New(problem.BadJob, "table.no_header", "tab %q has no column %q in %s; check the job's tab, its header_row and the name in {{ }}",
		tab, inputs[0], where)
}

func (h header) lacks(tab, name string) error {
	if near := h.nearest(name); near != "" {
		return problem.New(problem.BadJob, "table.no_column_near", "tab %q has no column %q in row %d; did you mean %q?", tab, name, h.Index+1, near)
	}
	return problem.New(problem.BadJob, "table.no_column", "tab %q has no column %q in row %d; add it, or correct the job", tab, name, h.Index+1)
}
