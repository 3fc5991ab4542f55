package table

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

// noTab is the id of a target that has yet to be made.
const noTab = -1

// grouping is what the layout of a grouped job's target knows beyond its header.
type grouping struct {
	groups  *Groups
	planned map[int]string // the ids of the groups whose rows are only in the reading, by index
}

// Read reads the groups' target as a run would first make it: with its headings, and with a planned row for each group that has none.
func (gs *Groups) Read(ctx context.Context, book grid.Reader, tabs []grid.Tab) (g *grid.Grid, l *Layout, steady bool, err error) {
	g, steady = &grid.Grid{}, true
	if tab, found := grid.Titled(tabs, gs.job.Into); found {
		if g, steady, err = grid.Scan(ctx, book, tab); err != nil {
			return nil, nil, false, err
		}
	}
	if g.Blank() {
		tab := gs.NewTab()
		g = &grid.Grid{Tab: grid.Tab{ID: noTab, Title: tab.Title, Height: 1, Width: len(tab.Names)}, Rows: []grid.Row{grid.Row{}.With(tab.Header())}}
	}
	if l, err = gs.Locate(g); err != nil {
		return nil, nil, false, err
	}
	l.plan(g)
	return g, l, steady, l.checkTarget(g)
}

// readGrouped is [ReadWhole] for a grouped job, given its source.
func readGrouped(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job, source *grid.Grid, members *Layout) (*grid.Grid, *Layout, error) {
	gs, err := FormGroups(j, source, members)
	if err != nil {
		return nil, nil, err
	}
	g, l, steady, err := gs.Read(ctx, book, tabs)
	if err == nil && !steady {
		err = moving(g.Title)
	}
	return g, l, err
}

// headings returns the names by which the target's header is found.
func (gs *Groups) headings(g *grid.Grid) []string {
	if len(gs.job.GroupBy) == 0 && (len(g.Rows) == 0 || g.Rows[0].Index >= headerSearchRows) {
		return []string{gs.job.StatusColumn}
	}
	return gs.job.GroupBy
}

// NewTab returns the groups' target as it is first made.
func (gs *Groups) NewTab() grid.NewTab {
	return newTarget(gs.job, gs.job.Into, gs.job.Outputs).NewTab()
}

// Locate finds the job's columns in a reading of its target that includes [Top].
func (gs *Groups) Locate(g *grid.Grid) (*Layout, error) {
	j := *gs.job
	j.HeaderRow, j.Where, j.Feeders = 0, nil, nil // which are about the source
	return locateFor(&j, g, false, gs)
}

// Relocate is [Locate] for another job, in the reading that the layout was made from.
func (l *Layout) Relocate(j *job.Job, g *grid.Grid) (*Layout, error) {
	if l.groups == nil {
		return Locate(j, g)
	}
	members, err := Locate(j, l.groups.source)
	if err != nil {
		return nil, err
	}
	gs, err := FormGroups(j, l.groups.source, members)
	if err != nil {
		return nil, err
	}
	next, err := gs.Locate(g)
	if err == nil {
		next.planned = l.planned
	}
	return next, err
}

// Regroup returns a target's reading as it would be if the source were another, in which members places the job.
func (l *Layout) Regroup(g, source *grid.Grid, members *Layout) (*grid.Grid, *Layout, error) {
	gs, err := FormGroups(l.groups.job, source, members)
	if err != nil {
		return nil, nil, err
	}
	g = &grid.Grid{Tab: g.Tab, Rows: slices.Clone(g.Rows[:len(g.Rows)-len(l.planned)])}
	next, err := gs.Locate(g)
	if err == nil {
		next.plan(g)
	}
	return g, next, err
}

// Source returns the tab that the groups were formed from.
func (gs *Groups) Source() grid.Tab { return gs.source.Tab }

// Groups returns those that the layout's rows stand for, or nil if its job has none.
func (l *Layout) Groups() *Groups { return l.groups }

// plan puts a row below the others for each group that has none.
func (l *Layout) plan(g *grid.Grid) {
	housed := map[*group]bool{}
	for _, row := range g.From(l.First) {
		group, _ := l.groupOf(row)
		housed[group] = true
	}
	next := l.First
	if rows := g.From(l.First); len(rows) > 0 {
		next = rows[len(rows)-1].Index + 1
	}
	l.planned = map[int]string{}
	for _, group := range append(slices.Clone(l.groups.ordered), l.groups.undecided) {
		if group != nil && !housed[group] {
			g.Rows = append(g.Rows, grid.Row{Index: next}.With(l.labelChanges(group)))
			l.planned[next] = group.id
			next++
		}
	}
}

func (l *Layout) labelChanges(g *group) (changes []grid.Change) {
	for i, label := range g.labels {
		if !label.Empty() {
			changes = append(changes, grid.Change{Column: l.Inputs[i], Cell: label})
		}
	}
	return changes
}

// HasPlanned reports whether the reading holds rows that the sheet does not.
func (l *Layout) HasPlanned() bool { return len(l.planned) > 0 }

// TakePlanned takes the planned rows out of the reading. It returns their verdicts, and the rows to add in their place.
// A verdict beyond those is for the rows whose group is not known yet.
func (l *Layout) TakePlanned(g *grid.Grid) (verdicts []Verdict, rows [][]grid.Change) {
	real := len(g.Rows) - len(l.planned)
	for _, row := range g.Rows[real:] {
		verdicts = append(verdicts, l.Judge(row, Scope{All: true}))
		if group, _ := l.groupOf(row); group != l.groups.undecided {
			rows = append(rows, append(l.labelChanges(group), grid.Change{Column: l.Receipt, Cell: grid.TextCell(Receipt{Of: group.id}.String())}))
		}
	}
	g.Rows, l.planned = g.Rows[:real], nil
	return verdicts, rows
}

// groupOf returns the group that a row stands for. A row that is ours and has none is to be withdrawn.
func (l *Layout) groupOf(row grid.Row) (_ *group, ours bool) {
	switch id, planned := l.planned[row.Index]; {
	case l.groups == nil:
		return nil, false
	case id == undecidedID:
		return l.groups.undecided, true
	case planned:
		return l.groups.byID[id], true
	}
	return l.groups.find(addedRow(row.At(l.Receipt)).Of, cellsAt(row, l.Inputs))
}

// groupID returns what tells a row's group from the others however its values are spelt, even once it is withdrawn.
// It is empty for a row that stands for none.
func (l *Layout) groupID(row grid.Row) string {
	switch g, ours := l.groupOf(row); {
	case g != nil:
		return g.id
	case ours:
		return addedRow(row.At(l.Receipt)).Of
	}
	return ""
}

// Members returns how many rows of the source a row of the target stands for.
func (l *Layout) Members(row grid.Row) int {
	if g, _ := l.groupOf(row); g != nil {
		return g.size
	}
	return 0
}

// ShownInputs returns the first of a row's inputs, that say which row it is: all of them, or a group's own values.
func (l *Layout) ShownInputs(row grid.Row) []string { return l.InputValues(row)[:len(l.Inputs)] }

func (l *Layout) groupValues(row grid.Row) []string {
	if g, _ := l.groupOf(row); g != nil {
		return slices.Clone(g.values)
	}
	return make([]string, len(l.template.Inputs()))
}

// groupFault returns why the model cannot be asked about a row's group, or nothing if it can.
func (l *Layout) groupFault(row grid.Row, request job.Request) words.Message {
	switch g, _ := l.groupOf(row); {
	case g == nil:
		return words.Message{}
	case g.fault.IsZero() && request.Size() > job.MaxRequestBytes:
		return words.New("row.group_too_large", "the group's %d rows come to %d bytes, and a request holds %d; group by more columns, or leave rows out with where",
			g.size, request.Size(), job.MaxRequestBytes)
	default:
		return g.fault
	}
}

func (l *Layout) reasonToSkipGroup(row grid.Row) Reason {
	if g, _ := l.groupOf(row); g == nil {
		return NotAGroup
	} else if l.coversOwn(row) {
		return Merged
	}
	return ""
}

// judgeGroup is what a target's row needs beyond an ordinary one's verdict. It follows all the other rules.
func (l *Layout) judgeGroup(v *Verdict, row grid.Row) {
	switch g, ours := l.groupOf(row); {
	case !ours || v.Reason == TypedSkip || v.Reason == Merged:
	case g != nil:
		v.Receipt.Of, v.Receipt.Withdrawn = g.id, false
		if v.State == Remaining && g.pending {
			v.State, v.targets, v.Pending, v.Untried = Waiting, nil, true, g.untried
		}
	case l.groups.undecided != nil && !addedRow(row.At(l.Receipt)).Withdrawn: // its rows may be among those
		v.State, v.Reason, v.Pending, v.Untried = Waiting, "", true, l.groups.undecided.untried
	default:
		v.State, v.Reason, v.status = Withdrawn, "", string(Withdrawn)
		v.Receipt = addedRow(row.At(l.Receipt))
	}
}

// restGroup returns the changes that withdraw a target's row, or that say its group is back.
func (l *Layout) restGroup(row grid.Row, v Verdict) []grid.Change {
	switch {
	case l.groups == nil || v.Receipt.Of == "":
		return nil
	case v.State == Withdrawn:
		return l.withdraw(row, v.Receipt)
	case addedRow(row.At(l.Receipt)).Withdrawn:
		return set(row, l.Receipt, grid.TextCell(v.Receipt.String()))
	}
	return nil
}

// withdraw returns the changes that take rowcall's values out of a row, and leave what people typed.
func (l *Layout) withdraw(row grid.Row, receipt Receipt) (changes []grid.Change) {
	next := receipt
	next.Written, next.Withdrawn = map[string]string{}, true
	ours := l.sortOutputs(row, receipt).ours
	for i, tag := range l.tags {
		if slices.Contains(ours, i) {
			changes = append(changes, set(row, l.Outputs[i], grid.Cell{})...)
		} else if receipt.Written[tag] != "" {
			next.Written[tag] = receipt.Written[tag]
		}
	}
	next.Unwritten = l.unwritten(next)
	return append(changes, set(row, l.Receipt, grid.TextCell(next.String()))...)
}
