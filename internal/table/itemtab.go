package table

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
)

// An ItemTab is a whole reading of the target of an output with rows, in which each parent's items can be found.
type ItemTab struct {
	Target
	Output  int // its place among the job's
	Grid    *grid.Grid
	Columns *Layout // of the fields, the status and the receipt; its inputs are the key

	parents  *Layout
	origin   string           // what receipts call the parents' tab
	byParent map[string][]int // the rows that rowcall added, by their parents' tags
	byTag    map[string]int   // every column, since a field that has left the job may still hold values
}

// An itemRow is a row that rowcall added. Its receipt's Answered is the answer
// that it stands for or, once withdrawn, one that now lacks it.
type itemRow struct {
	grid.Row
	Receipt
	parent, origin string
}

// ItemTargets returns the target of each output with rows, by its place among the job's.
func ItemTargets(j *job.Job) map[int]Target {
	targets := map[int]Target{}
	for i, o := range j.Outputs {
		if o.Type == job.Rows {
			targets[i] = newTarget(j, o.Into, o.Rows)
		}
	}
	return targets
}

// Items finds an output's items in a whole reading of its target. It refuses a tab that has another use.
func (l *Layout) Items(output int, g *grid.Grid) (*ItemTab, error) {
	t := &ItemTab{Target: ItemTargets(l.job)[output], Output: output, Grid: g, parents: l, origin: l.originTag(), byParent: map[string][]int{}, byTag: map[string]int{}}
	if err := t.locate(); err != nil {
		return nil, err
	}
	t.Index(g.From(t.Columns.First))
	if err := t.Columns.checkTarget(g); err != nil {
		return nil, err
	}
	if owner := t.Columns.Owner(g); owner != nil {
		return nil, problem.New(problem.BadJob, "items.owned", "another job fills the column %q of %q; give into another name", owner.Output, g.Title)
	}
	return t, nil
}

// originTag tells apart two jobs of one name. A group's row can be made again, so a grouped job goes by none.
func (l *Layout) originTag() string {
	origin := strconv.FormatInt(l.tab.ID, 10)
	if source, _ := job.ParseSource(l.job.Sheet); l.job.Grouped() {
		origin = ""
	} else if source.IsCSV() {
		origin = filepath.Base(source.Path)
	}
	return shortHash(origin, 4)
}

// locate takes for the header the row that has the most of the target's headings.
func (t *ItemTab) locate() error {
	j, headings := *t.parents.job, slices.Concat(t.Inputs, t.Own)
	j.Outputs = t.Outputs
	var h header
	for _, row := range t.Grid.Rows[:len(t.Grid.Rows)-len(t.Grid.From(headerSearchRows))] {
		if next := newHeader(row); next.count(headings) > h.count(headings) {
			h = next
		}
	}
	if h.count(t.Own) == 0 {
		return problem.New(problem.BadJob, "items.other_use", `%q holds other things, and none of the columns "%s"; give into another name, or add those headings`,
			t.Grid.Title, strings.Join(t.Own[:len(t.Outputs)], `", "`))
	}
	l := &Layout{job: &j, tab: t.Grid.Tab, header: h, Header: h.Index, First: h.Index + 1, Key: -1}
	columns := make([]int, len(headings))
	for i, name := range headings {
		var err error
		if columns[i], err = h.column(name); err != nil {
			return err
		} else if columns[i] < 0 {
			l.Missing = append(l.Missing, name)
		}
	}
	if len(l.Missing) > 0 && !j.CreateColumns {
		return problem.New(problem.BadSheet, "items.lacks_columns", `%q lacks the columns "%s", and the job may not create columns; add them to row %d`,
			t.Grid.Title, strings.Join(l.Missing, `", "`), l.Header+1)
	}
	status := len(columns) - 2
	l.Inputs, l.Outputs, l.Status, l.Receipt = columns[:len(t.Inputs)], columns[len(t.Inputs):status], columns[status], columns[status+1]
	for _, field := range t.Outputs {
		l.tags = append(l.tags, outputTag(field.Name))
	}
	for name, found := range h.columns {
		t.byTag[outputTag(name)] = found[0]
	}
	t.Columns = l
	return nil
}

// Index takes note of rows that have been added to the reading.
func (t *ItemTab) Index(rows []grid.Row) {
	for _, row := range rows {
		if item, ok := t.item(row); ok {
			t.byParent[item.parent] = append(t.byParent[item.parent], row.Index)
		}
	}
}

// item passes over a row of which only the hidden receipt is left: to whoever cleared it, it is deleted.
func (t *ItemTab) item(row grid.Row) (_ itemRow, ok bool) {
	l := t.Columns
	item := itemRow{Row: row, Receipt: addedRow(row.At(l.Receipt))}
	item.parent, item.origin, ok = strings.Cut(item.Of, listSeparator)
	filled := func(column int) bool { return shows(row.At(column)) }
	return item, ok && (filled(l.Status) || slices.ContainsFunc(l.Inputs, filled) || slices.ContainsFunc(l.Outputs, filled))
}

func (t *ItemTab) rowsOf(parent string) (items []itemRow) {
	for _, index := range t.byParent[parent] {
		if item, ok := t.item(t.Grid.Row(index)); ok && item.parent == parent {
			items = append(items, item)
		}
	}
	return items
}

// Of returns the rows of a parent's items, and of those that have been withdrawn. A nil target has none.
func (t *ItemTab) Of(parent grid.Row) (standing, withdrawn []grid.Row) {
	if t == nil {
		return nil, nil
	}
	for _, item := range t.rowsOf(t.parents.keyTag(parent)) {
		if item.Withdrawn {
			withdrawn = append(withdrawn, item.Row)
		} else {
			standing = append(standing, item.Row)
		}
	}
	return standing, withdrawn
}

// ItemCounts counts the rows that were added to targets, and those that were withdrawn.
type ItemCounts struct {
	Added     int `json:"added"`
	Withdrawn int `json:"withdrawn"`
}

// Count returns what the reading shows that all runs have done.
func (t *ItemTab) Count() (counts ItemCounts) {
	for _, row := range t.Grid.From(t.Columns.First) {
		if item, ok := t.item(row); ok {
			if counts.Added++; item.Withdrawn {
				counts.Withdrawn++
			}
		}
	}
	return counts
}

// Check refuses a target that could not be written, or whose items were made from other rows than these.
func (t *ItemTab) Check(parents *grid.Grid) error {
	l := t.Columns
	end := min(t.Grid.EndOfData(l.First), t.Grid.Height-1)
	for _, column := range slices.Concat(l.Inputs, l.own()) {
		if column >= 0 && t.Grid.Locked(end, column) {
			return problem.New(problem.BadSheet, "items.protected", "%s of %q is protected; let rowcall's account edit it, under Data > Protect sheets and ranges",
				grid.A1(end, column), t.Grid.Title)
		}
	}
	if arrays := l.arrayFormulas(t.Grid); len(arrays) > 0 {
		return problem.New(problem.BadSheet, "items.in_array", "an array formula at or above %s of %q fills a column that the items need; give that field another name",
			grid.A1(arrays[0].Top, arrays[0].Left), t.Grid.Title)
	}
	return t.checkOrigin(parents)
}

// checkOrigin lets a file be renamed, or a tab copied: some parent then shows the answer that its items stand for.
// So does a fresh export under another name, in which that parent has the same key and needs the same answer.
func (t *ItemTab) checkOrigin(parents *grid.Grid) error {
	foreign, asked := map[AnswerKey]bool{}, map[string]string{}
	for _, row := range t.Grid.From(t.Columns.First) {
		if item, ok := t.item(row); ok && !item.Withdrawn && item.origin != t.origin {
			foreign[item.Answered], asked[item.parent] = true, item.Answered.Fingerprint
		}
	}
	isTheirs := func(row grid.Row) bool {
		p := t.parent(row)
		return foreign[p.shown] || asked[p.tag] != "" && asked[p.tag] == t.parents.Judge(row, Scope{}).Key.Fingerprint
	}
	if len(foreign) == 0 || slices.ContainsFunc(parents.From(t.parents.First), isTheirs) {
		return nil
	}
	return problem.New(problem.BadJob, "items.other_source", "%q holds items that were made from the rows of another tab or file; give into another name, or delete them", t.Grid.Title)
}

// ReadItems reads an output's target, and writes nothing. It returns none if that is blank, or has yet to be made.
func (l *Layout) ReadItems(ctx context.Context, book grid.Reader, tabs []grid.Tab, output int) (*ItemTab, error) {
	tab, made := grid.Titled(tabs, l.job.Outputs[output].Into)
	if !made {
		return nil, nil
	}
	g, _, err := grid.Scan(ctx, book, tab)
	if err != nil || g.Blank() {
		return nil, err
	}
	return l.Items(output, g)
}
