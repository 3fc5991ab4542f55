package table

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
)

// These bound the memory that a list and its index take in a function.
const (
	maxListEntries = 200_000
	maxListBytes   = 20_000_000
)

// A ListReader reads the lists that a job's outputs take their choices from.
type ListReader struct {
	Book grid.Reader // the job's own
	Tabs []grid.Tab
	// OpenFile also reports whether the file is the job's own. It is nil where no file may be read.
	OpenFile func(path string, headings []string) (_ ListFile, own bool, _ error)
}

// A ListFile is a CSV or TSV file.
type ListFile interface {
	grid.Reader
	// Check refuses rows below a header whose cells may not be the ones that were meant.
	Check(ctx context.Context, header int) error
}

// Read returns the job with its lists. A job that has them already is returned as it is.
func (r ListReader) Read(ctx context.Context, j *job.Job) (*job.Job, error) {
	if !j.LacksList() {
		return j, nil
	}
	read := map[job.ListSource]*job.List{}
	loaded, err := j.WithLists(func(source job.ListSource) (_ *job.List, err error) {
		if source.Near = ""; read[source] == nil {
			read[source], err = r.list(ctx, j, source)
		}
		if p := problem.From(err); p != nil {
			err = problem.New(p.Code, "list.unreadable", "the list of choices cannot be read: %s", p.Worded()).Until(p.RetryAt)
		}
		return read[source], err
	})
	if err != nil {
		return nil, err
	}
	if size := (job.Request{Outputs: job.SameForAllRows(loaded.Outputs)}).Size(); size > job.MaxRequestBytes {
		return nil, problem.New(problem.BadJob, "list.over_request", "the choices and their descriptions come to %d bytes, and a request holds %d; shorten the descriptions, or the list",
			size, job.MaxRequestBytes)
	}
	return loaded, nil
}

func (r ListReader) list(ctx context.Context, j *job.Job, source job.ListSource) (*job.List, error) {
	headings := []string{source.Column}
	if source.Description != "" {
		headings = append(headings, source.Description)
	}
	book, tab, own, err := r.open(ctx, j, source, headings)
	if err != nil {
		return nil, err
	}
	table := &job.Job{} // where the header is, if that is known
	if own {
		table.HeaderRow = j.HeaderRow
		for _, name := range OwnColumns(j) {
			if slices.ContainsFunc(headings, func(heading string) bool { return names.Fold(heading) == names.Fold(name) }) {
				return nil, problem.New(problem.BadJob, "list.own_column", "the job itself writes the column %q, so each answer would change the list; keep the list somewhere else", name)
			}
		}
	}
	columns, err := findListColumns(ctx, book, tab, table, headings)
	if err != nil {
		return nil, err
	}
	if file, ok := book.(ListFile); ok {
		if err := file.Check(ctx, columns.header); err != nil {
			return nil, err
		}
	}
	entries, err := columns.entries(ctx)
	if err != nil {
		return nil, err
	}
	return boundedList(entries, tab.Title)
}

func (r ListReader) open(ctx context.Context, j *job.Job, source job.ListSource, headings []string) (_ grid.Reader, _ grid.Tab, own bool, _ error) {
	if source.Sheet == "" {
		tab, err := listTab(source.Tab, r.Tabs)
		jobs, unknown := FindTab(j, r.Tabs)
		return r.Book, tab, unknown == nil && jobs.ID == tab.ID, cmp.Or(err, grid.CheckSize(tab))
	}
	if r.OpenFile == nil {
		return nil, grid.Tab{}, false, problem.New(problem.NotAllowed, "list.no_files", "no file can be read from here; copy the list to a tab")
	}
	file, own, err := r.OpenFile(source.Sheet, headings)
	if err != nil {
		return nil, grid.Tab{}, false, err
	}
	tabs, err := file.Tabs(ctx)
	if err != nil {
		return nil, grid.Tab{}, false, err
	}
	return file, tabs[0], own, nil
}

func listTab(title string, tabs []grid.Tab) (grid.Tab, error) {
	tab, err := TabNamed(title, tabs)
	known := make([]string, len(tabs))
	for i, tab := range tabs {
		known[i] = tab.Title
	}
	if near := names.Nearest(title, known); near != "" && problem.Is(err, problem.NotFound) {
		err = problem.New(problem.NotFound, "list.no_tab_near", "the spreadsheet has no tab %q; did you mean %q?", title, near)
	}
	return tab, err
}

// withoutLists leaves out the tabs that a job takes choices from, unless it has no other.
func withoutLists(j *job.Job, tabs []grid.Tab) []grid.Tab {
	others := slices.DeleteFunc(slices.Clone(tabs), func(tab grid.Tab) bool {
		return slices.ContainsFunc(job.WithFields(j.Outputs), func(o job.Output) bool { return o.From != nil && names.Fold(o.From.Tab) == names.Fold(tab.Title) })
	})
	if len(others) == 0 {
		return tabs
	}
	return others
}

func boundedList(entries []job.Entry, title string) (*job.List, error) {
	list, size := job.NewList(entries), 0
	for _, e := range list.Entries {
		size += len(e.Name) + len(e.Meaning)
	}
	if len(list.Entries) > maxListEntries || size > maxListBytes {
		return nil, problem.New(problem.BadSheet, "list.too_long", "%q has %d entries in %d bytes, and a list may have %d in %d; shorten it, or split it between jobs",
			title, len(list.Entries), size, maxListEntries, maxListBytes)
	}
	return list, nil
}

// listColumns shows a tab as if it had only a list's names and descriptions, and reads no more of it.
type listColumns struct {
	grid.Reader
	tab      grid.Tab
	header   int
	headings []string
	columns  []int
	receipts []int // of the job that adds the tab's rows, if one does
}

func findListColumns(ctx context.Context, book grid.Reader, tab grid.Tab, table *job.Job, headings []string) (*listColumns, error) {
	top, err := book.Read(ctx, tab.ID, Top(table))
	if err != nil {
		return nil, err
	}
	h, err := findHeader(table, top, headings, nil)
	if p := problem.From(err); p != nil && p.Words.ID == "table.no_header" { // whose advice is about the job's own tab
		err = problem.New(problem.BadJob, "list.no_header", "%q has no column %q in its first %d rows; put that heading above the list, or correct the job",
			tab.Title, headings[0], headerRows(table))
	}
	if err != nil {
		return nil, err
	}
	c := &listColumns{Reader: book, tab: tab, header: h.Index, headings: headings, columns: make([]int, len(headings))}
	for i, heading := range headings {
		if c.columns[i], err = h.column(heading); err != nil {
			return nil, err
		}
	}
	for _, row := range top.From(h.Index + 1) {
		for column, cell := range row.All() {
			if addedRow(cell).Of != "" && !slices.Contains(c.receipts, column) {
				c.receipts = append(c.receipts, column)
			}
		}
	}
	return c, nil
}

func (c *listColumns) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	var narrow []grid.Area
	for _, area := range areas {
		for _, column := range slices.Concat(c.columns, c.receipts) {
			narrow = append(narrow, grid.Area{Top: area.Top, Bottom: area.Bottom, Left: column, Right: column + 1})
		}
	}
	wide, err := c.Reader.Read(ctx, tab, narrow...)
	if err != nil {
		return nil, err
	}
	g := &grid.Grid{Tab: wide.Tab, Rows: make([]grid.Row, len(wide.Rows))}
	for i, row := range wide.Rows {
		cells := make([]grid.Cell, len(c.columns))
		for n, column := range c.columns {
			cells[n] = row.At(column)
		}
		cells[0].Footer = cells[0].Footer || sumsAbove(row, c.columns[0])
		if isWithdrawn(row) {
			clear(cells)
		}
		g.Rows[i] = grid.NewRow(row.Index, cells)
	}
	return g, nil
}

// entries refuses a list that may be incomplete: rows would be answered from it, and then be stale.
func (c *listColumns) entries(ctx context.Context) ([]job.Entry, error) {
	g, steady, err := grid.Scan(ctx, c, grid.Tab{ID: c.tab.ID, Width: len(c.columns)})
	if err != nil {
		return nil, err
	}
	for i, heading := range c.headings {
		steady = steady && names.Fold(g.Row(c.header).At(i).Shown) == names.Fold(heading)
	}
	if !steady {
		return nil, problem.New(problem.Unsettled, "list.moving", "the cells of %q keep moving while they are read; try again when nobody is sorting or inserting", c.tab.Title)
	}
	rows, err := c.withoutTotals(ctx, g.From(c.header+1))
	if err != nil {
		return nil, err
	}
	entries := make([]job.Entry, 0, len(rows))
	for _, row := range rows {
		if names.Fold(row.At(0).Shown) == "" {
			continue
		}
		if i := slices.IndexFunc(row.Cells(), func(cell grid.Cell) bool { return cell.Failed }); i >= 0 {
			return nil, problem.New(problem.BadSheet, "list.formula_error", "%s of %q shows %s; fix its formula, or clear it",
				grid.A1(row.Index, c.columns[i]), c.tab.Title, row.At(i).Shown)
		}
		entries = append(entries, job.Entry{Name: row.At(0).InFull(), Meaning: row.At(1).InFull()})
	}
	return entries, nil
}

// withoutTotals reads the whole of a row that is named like a total, since "Total" may also be a choice.
func (c *listColumns) withoutTotals(ctx context.Context, rows []grid.Row) ([]grid.Row, error) {
	var doubtful []int
	for _, row := range rows {
		if saysTotal(row.At(0)) {
			doubtful = append(doubtful, row.Index)
		}
	}
	whole, summed := &grid.Grid{}, map[int]bool{}
	if len(doubtful) > 0 {
		areas := grid.RowsAt(doubtful)
		_, isFile := c.Reader.(ListFile)
		if isFile {
			areas = []grid.Area{grid.Rows(c.header+1, slices.Max(doubtful)+1)}
		}
		var err error
		if whole, err = c.Reader.Read(ctx, c.tab.ID, areas...); err != nil {
			return nil, err
		}
		if isFile {
			summed = addUp(whole.Rows, doubtful)
		}
	}
	l := &Layout{Inputs: c.columns[:1]}
	return slices.DeleteFunc(rows, func(row grid.Row) bool {
		return row.At(0).Footer || summed[row.Index] || l.isTotals(whole.Row(row.Index))
	}), nil
}

// addUp returns those of some ascending rows that hold the sum of a column, from its top or
// from the last such row. A file has no formulas to show that.
func addUp(rows []grid.Row, doubtful []int) map[int]bool {
	summed := map[int]bool{}
	all, since, last := map[int]float64{}, map[int]float64{}, map[int]float64{}
	for _, row := range rows {
		numbers := map[int]float64{}
		for column, cell := range row.All() {
			if n, err := strconv.ParseFloat(strings.Trim(strings.ReplaceAll(cell.Shown, ",", ""), " $€£¥円件%"), 64); err == nil {
				numbers[column] = n
			}
		}
		_, named := slices.BinarySearch(doubtful, row.Index)
		for column, n := range numbers {
			const rounding = 1e-6
			numbered := n == last[column]+1 // 1, 2, 3
			if named && n != 0 && !numbered && min(math.Abs(n-all[column]), math.Abs(n-since[column])) < rounding {
				summed[row.Index] = true
			}
		}
		if summed[row.Index] {
			clear(since)
			continue
		}
		for column, n := range numbers {
			all[column], since[column], last[column] = all[column]+n, since[column]+n, n
		}
	}
	return summed
}
