package sheets

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// An attempt is a write that may have landed, with what was known just before it.
// Its methods are pure.
type attempt struct {
	known    *grid.Grid // the writer's reading, which may be older
	recent   *snapshot  // the read before the write
	coverage coverage   // of that read
	inputs   []int
	header   grid.Row
	writes   []write
	echo     echo    // nil if the reply was lost
	repairs  int     // how many times its damage has been repaired
	unsure   cellSet // see findings
}

// suspect reports whether the echo fails to show that a write met the row that it was made for.
func (at *attempt) suspect(w write) bool {
	return at.echo[w.pin].reach < at.recent.Width || at.contradicted(w)
}

// contradicted reports whether the echo shows that a write met something else.
func (at *attempt) contradicted(w write) bool {
	row := at.echo[w.pin]
	for column := range max(min(w.before.Width(), row.reach), len(row.shown)) {
		cell, echoed := w.before.At(column), row.at(column)
		if (at.identifies(column, cell) || cell == grid.Cell{}) && cell.Kind != grid.Covered && !w.changed(column) && echoed != cell.Shown {
			return true
		}
	}
	return false
}

// echoesHeader reports whether the echo shows the whole header as it was read.
func (at *attempt) echoesHeader(header pin) bool {
	row := at.echo[header]
	for column := range max(at.header.Width(), len(row.shown)) {
		if row.at(column) != at.header.At(column).Shown {
			return false
		}
	}
	return row.reach >= at.recent.Width
}

// identifies reports whether a cell helps to tell its row from others. Formulas that are
// not inputs do not: they may depend on the very cells that were written.
func (at *attempt) identifies(column int, cell grid.Cell) bool {
	return cell.Literal() && cell.Entered != "" || slices.Contains(at.inputs, column)
}

// findings say what an attempt did.
type findings struct {
	landed  []write // these stand where they belong
	repairs []write // these put back what the others displaced
	unsure  cellSet // what these held before is known only from an older reading, or by a guess
	moved   bool
}

// inspect compares the attempt with a later reading of its rows. A cell is repaired only
// while it holds what was written, so inspecting again after a repair finds nothing more.
func (at *attempt) inspect(header grid.Row, after *snapshot) findings {
	columns := mapColumns(at, header, after)
	shifted := columns.shiftedFirst(at, after)
	f := findings{unsure: cellSet{}, moved: !sameHeadings(header, at.header)}
	search := rowSearch{attempt: at, columns: columns}
	for _, w := range at.writes {
		row, ok := after.pinned(w.pin)
		if !ok {
			f.moved = true
			continue
		}
		var hit []grid.Change // the changes, in the columns that now hold them
		for _, change := range w.changes {
			if !shifted {
				change.Column = columns.now(change.Column)
			}
			if change.Column >= 0 {
				hit = append(hit, change)
			}
		}
		was := origin{source: source{Row: w.before, whole: true}, own: true}
		if at.suspect(w) {
			was = search.origin(w, row, hit)
		}
		if was.own && !shifted {
			// With no reply, a write that would change nothing has left no sign that it was made.
			if (write{changes: hit}).landed(row) && (at.echo != nil || !w.landed(w.before)) || at.echo != nil && !at.contradicted(w) {
				f.landed = append(f.landed, w)
			}
			continue
		}
		f.moved = true
		if !shifted && at.brought(was.Row, row) {
			continue
		}
		repair := write{pin: w.pin}
		for _, change := range hit {
			column, now := columns.before(change.Column), row.At(change.Column)
			old := was.At(column)
			if old.Kind == grid.Spilled || old.Kind == grid.Covered || old.Kind == grid.Unread {
				old = grid.Cell{}
			}
			if holds(now, change.Cell) && !was.sure(column, at.coverage) {
				f.unsure[change.Column] = append(f.unsure[change.Column], row.Index)
			}
			if holds(now, change.Cell) && !now.Same(old) {
				repair.changes = append(repair.changes, grid.Change{Column: change.Column, Cell: old})
			}
		}
		if len(repair.changes) > 0 {
			f.repairs = append(f.repairs, repair)
		}
	}
	return f
}

// brought reports whether a row that was pasted under another's pin brought its own write with it.
func (at *attempt) brought(was, now grid.Row) bool {
	return was.Width() > 0 && slices.ContainsFunc(at.writes, func(w write) bool {
		return w.before.Index == was.Index && w.landed(now) && now.Same(w.before.With(w.changes))
	})
}
