package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

const keyHeading, inputHeading, checkboxHeading = "Key", "Text", "Seen"

// A wide tab has so many more columns, whose headings start alike.
const unusedColumns, unusedHeading = 44, "Unused"

// A sheet is the tab that the jobs work on, and what the simulation knows of its past.
type sheet struct {
	tab, jobsTab *sheetsim.Tab
	header       int
	columns      []int // an id for each, which follows it as rows' ids do
	serial       int

	inputs       map[int]map[string]bool // by row: every input that it has had
	edits        []edit
	applications map[*application]bool // those under way
	readAt       map[*grid.Grid]int
	scarred      map[int]bool // rows that an edge has left damaged
	abandoned    bool         // a command has given up on Sheets after Ctrl-C
}

type cellID struct{ row, column int }

func (w *world) setUpSheet() {
	r, book := w.rand("sheet"), w.Sheets.AddSpreadsheet(spreadsheet)
	w.sheet = sheet{
		tab: book.AddTab("Data"), jobsTab: book.AddTab(job.Tab, jobKeys),
		inputs: map[int]map[string]bool{}, applications: map[*application]bool{}, readAt: map[*grid.Grid]int{}, scarred: map[int]bool{},
	}
	w.jobsTab.Resize(3, len(jobKeys))
	w.saveJobs()

	headings := []any{keyHeading, inputHeading, "Note", ""}
	if r.IntN(2) == 0 { // the job's columns are there already, among people's own
		headings = append(headings, "Summary", w.jobs[0].outputs[1], "Later")
	}
	if w.checkboxes {
		headings = append(headings, checkboxHeading)
	}
	if r.IntN(2) == 0 {
		r.Shuffle(len(headings), func(i, j int) { headings[i], headings[j] = headings[j], headings[i] })
	}
	if w.wide {
		unused := make([]any, unusedColumns)
		for i := range unused {
			unused[i] = fmt.Sprint(unusedHeading, i)
		}
		headings = slices.Insert(headings, r.IntN(len(headings)+1), unused...)
	}
	height, width := w.rows+10, len(headings)+r.IntN(3)
	if w.large {
		height = grid.SmallRows + 100
	}
	w.tab.Resize(height, width)
	w.columns = w.newColumns(width)
	if r.IntN(3) == 0 {
		w.header = w.tab.AppendRow("A title") + 1
	}
	w.tab.AppendRow(headings...)
	for range w.rows {
		w.tab.AppendRow(w.newRow()...)
	}
	if w.checkboxes {
		area := grid.Area{Top: w.header, Bottom: w.tab.Len(), Right: len(headings)}
		w.tab.AddTable(sheetsim.Table{Area: area, Checkboxes: []int{w.column(checkboxHeading)}})
	}
	switch input := w.column(inputHeading); w.lock {
	case lockedHeading:
		w.tab.Protect(sheetsim.Protection{Area: grid.Area{Top: w.header, Bottom: w.header + 1, Left: input, Right: input + 1}})
	case lockedInput:
		w.tab.Protect(sheetsim.Protection{Area: grid.Area{Bottom: grid.End, Left: input, Right: input + 1}})
	}
	w.Sheets.Translated = w.translated
	w.noteInputs()
}

func (w *world) next() int {
	w.serial++
	return w.serial
}

func (w *world) newColumns(n int) (ids []int) {
	for range n {
		ids = append(ids, w.next())
	}
	return ids
}

// newRow has a key of its own, and sometimes the input of another row.
func (w *world) newRow() []any {
	r, values := w.rand("sheet"), make([]any, len(w.columns))
	for column, heading := range w.headings() {
		switch _, role := w.owner(heading); {
		case heading == keyHeading:
			values[column] = fmt.Sprint("k", w.next())
		case heading == inputHeading && r.IntN(5) == 0:
			values[column] = "same"
		case heading == inputHeading:
			values[column] = fmt.Sprint("t", w.next())
		case heading == checkboxHeading:
		case strings.HasPrefix(heading, unusedHeading) && r.IntN(4) > 0: // most are the same in every row
			values[column] = "v"
		case role == theirs && r.IntN(2) == 0, role == output && r.IntN(6) == 0:
			values[column] = w.newValue()
		}
	}
	return values
}

// newValue returns something that a person might enter, and that no other cell holds.
func (w *world) newValue() any {
	n := w.next()
	return oneOf[any](w.rand("sheet"), fmt.Sprint("p", n), fmt.Sprint("p", n), fmt.Sprint("00", n), n, sheetsim.Formula(fmt.Sprintf("=F(%d)", n), fmt.Sprint("f", n)))
}

func (w *world) headings() []string { return w.tab.Row(w.header).Strings() }

func (w *world) column(heading string) int {
	return slices.IndexFunc(w.tab.Row(w.header).Cells, func(c sheetsim.Cell) bool { return c.String() == heading })
}

func (w *world) under(row sheetsim.Row, heading string) string {
	cell := row.At(w.column(heading))
	if heading == booleanOutput && cell.Entered() == nil { // an empty checkbox may show FALSE
		return ""
	}
	return cell.String()
}

func (w *world) data() []sheetsim.Row { return w.tab.Rows()[w.header+1:] }

func (w *world) noteInputs() {
	column := w.column(inputHeading)
	for _, row := range w.data() {
		if input := row.At(column).String(); input != "" {
			if w.inputs[row.ID] == nil {
				w.inputs[row.ID] = map[string]bool{}
			}
			w.inputs[row.ID][input] = true
		}
	}
}

// A role is what a column is for.
type role int

const (
	theirs role = iota
	output
	status
	receipt
)

func (w *world) owner(heading string) (*simJob, role) {
	for _, j := range w.jobs {
		switch {
		case slices.Contains(j.outputs, heading):
			return j, output
		case heading == j.status():
			return j, status
		case heading == j.receipt():
			return j, receipt
		}
	}
	return nil, theirs
}

func (w *world) picture() string {
	var picture strings.Builder
	for _, row := range w.tab.Rows() {
		fmt.Fprintf(&picture, "    #%d %.40q\n", row.ID, row.Strings())
	}
	for _, row := range w.itemRows() {
		fmt.Fprintf(&picture, "    item #%d %.70q\n", row.ID, row.Strings())
	}
	return picture.String()
}
