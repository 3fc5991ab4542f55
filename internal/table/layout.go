// Package table holds the rules of the sheet: where a job's columns are, what each row
// needs, and what to write in it.
package table

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
)

// A Layout places a job's columns in one reading of a tab. A column that is not there is -1.
type Layout struct {
	Header  int // the header's row
	First   int // the first row of data
	Inputs  []int
	Outputs []int
	Status  int
	Receipt int
	Key     int
	Missing []string // the job's own columns that have yet to be added, in order

	job      *job.Job
	template *job.Template
	tab      grid.Tab
	where    []int
	tags     []string // what receipts call each output

	responseID int  // the column by which a Qualtrics export is known
	end        int  // the row below the table that has the header, or 0
	partial    bool // the reading leaves out rows, so it cannot show what a whole column holds

	header       header
	readNames    []string // of Inputs, then of where
	filters      []job.Filter
	whereFault   error
	whole        bool // it has the [Findings] of a whole reading, its own or another
	expected     map[Place]bool
	repeatedKeys map[string][2]int // of a job with items: two rows that hold each
	chain
	grouping
}

// Locate finds the job's columns in a reading that includes [Top]. For a grouped job, that is of its source.
func Locate(j *job.Job, g *grid.Grid) (*Layout, error) { return locate(j, g, false) }

func locate(j *job.Job, g *grid.Grid, partial bool) (*Layout, error) {
	if j.Grouped() {
		j = j.Members()
	}
	return locateFor(j, g, partial, nil)
}

// locateFor takes groups if the reading is of their target.
func locateFor(j *job.Job, g *grid.Grid, partial bool, groups *Groups) (*Layout, error) {
	if j.LacksList() {
		return nil, job.ErrNoList
	}
	l := &Layout{job: j, template: j.Template(), tab: g.Tab, Key: -1, partial: partial, readNames: j.Reads()}
	own, headings := OwnColumns(j), HeaderInputs(j)
	if l.groups = groups; groups != nil {
		l.readNames, headings = j.GroupBy, groups.headings(g)
	}
	h, err := findHeader(j, g, headings, own)
	if err != nil {
		return nil, err
	}
	read := slices.Clone(l.readNames)
	if j.Key != "" {
		read = append(read, j.Key)
	}

	var columns []int
	for i, name := range slices.Concat(own, read) {
		column, err := h.column(name)
		switch {
		case err != nil:
			return nil, err
		case name == "": // a grouped job has no status or receipt in its source
		case column < 0 && i < len(own):
			l.Missing = append(l.Missing, name)
		case column < 0 && !toCome(j, name):
			return nil, h.lacks(g.Title, name)
		}
		columns = append(columns, column)
	}
	take := func(n int) (taken []int) {
		taken, columns = columns[:n:n], columns[n:]
		return taken
	}
	l.Outputs, l.Status, l.Receipt = take(len(j.Outputs)), take(1)[0], take(1)[0]
	l.Inputs, l.where = take(len(l.readNames)-len(j.Where)), take(len(j.Where))
	if j.Key != "" {
		l.Key = take(1)[0]
	}
	for _, output := range j.Outputs {
		l.tags = append(l.tags, outputTag(output.Name))
	}

	l.header, l.Header, l.First = h, h.Index, h.Index+1
	for _, merge := range g.Merges {
		if slices.ContainsFunc(l.Inputs, func(column int) bool { return merge.Contains(l.Header, column) }) {
			l.First = max(l.First, merge.Bottom)
		}
	}
	l.findEnd(g)
	l.skipExtraHeadings(g, h)
	l.study(g)
	if len(l.Missing) > 0 && !j.CreateColumns && l.Owner(g) == nil { // Check has better advice for a copied job
		return nil, problem.New(problem.BadSheet, "table.lacks_columns", `tab %q lacks the columns "%s" and the job says create_columns: false; add them to row %d, or run rowcall init --columns`,
			g.Title, strings.Join(l.Missing, `", "`), l.Header+1)
	}
	return l, nil
}

// OwnColumns names the columns that a job writes: its outputs, its status and its receipt.
func OwnColumns(j *job.Job) []string {
	var own []string
	for _, output := range j.Outputs {
		own = append(own, output.Name)
	}
	return append(own, j.StatusColumn, j.ReceiptColumn)
}

// NewColumns places the missing columns right of every used cell in a whole reading.
func (l *Layout) NewColumns(whole *grid.Grid) grid.NewColumns {
	columns := grid.NewColumns{Tab: whole.ID, Header: l.Header, Names: l.Missing}
	for _, row := range whole.Rows {
		for column := columns.At; column < row.Width(); column++ {
			if row.At(column) != (grid.Cell{}) {
				columns.At = column + 1
			}
		}
	}
	if l.Receipt < 0 {
		columns.Hidden = l.job.ReceiptColumn
	}
	return columns
}

func (l *Layout) own() []int { return slices.Concat(l.Outputs, []int{l.Status, l.Receipt}) }
