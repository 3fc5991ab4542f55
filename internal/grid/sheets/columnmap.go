package sheets

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// A columnMap gives, for each column of an earlier reading, where it is now, or -1 if it is gone.
type columnMap []int

func (m columnMap) now(before int) int {
	if before < 0 || before >= len(m) {
		return -1
	}
	return m[before]
}

func (m columnMap) before(now int) int { return slices.Index(m, now) }

// mapColumns follows each column by its heading. Those without a heading
// of their own are paired with the columns that are left, best fit first.
func mapColumns(at *attempt, header grid.Row, after *snapshot) columnMap {
	width := at.header.Width()
	for _, w := range at.writes {
		width = max(width, w.before.Width(), w.width())
	}
	m, unchanged := make(columnMap, width), sameHeadings(header, at.header)
	for column := range m {
		switch name := at.header.At(column).Shown; {
		case unchanged:
			m[column] = column
		case name != "" && onlyColumn(at.header, name) == column:
			m[column] = onlyColumn(header, name)
		default:
			m[column] = -1
		}
	}

	var guesses []guess
	grown := after.Width - at.recent.Width
	for column := range m {
		if m[column] >= 0 {
			continue
		}
		left, right := m.beside(column, grown)
		for now := range min(after.Width, max(width, header.Width())+width) {
			g := guess{before: column, now: now, sameHeading: alike(at.header.At(column), header.At(now)), left: now == left, right: now == right}
			// A tab that has changed its width has had columns inserted or deleted, not dragged or renamed.
			beside := g.left || g.right
			if (g.sameHeading && beside || grown == 0 && (g.sameHeading || beside)) && m.before(now) < 0 && g.weigh(at, after) {
				guesses = append(guesses, g)
			}
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return b.fit() - a.fit() })
	for _, g := range guesses {
		if m[g.before] < 0 && m.before(g.now) < 0 {
			m[g.before] = g.now
		}
	}
	return m
}

// beside returns where a column is if it has moved with its nearest known neighbour on the left, or on the right.
// The tab's edges stand in for neighbours that it lacks.
func (m columnMap) beside(column, grown int) (left, right int) {
	left, right = column, column+grown
	for c, now := range m {
		if now >= 0 && c < column {
			left = column + now - c
		} else if now >= 0 {
			return left, column + now - c
		}
	}
	return left, right
}

// onlyColumn returns the column with a heading, or -1 if there are none or several.
func onlyColumn(header grid.Row, name string) int {
	only := -1
	for column, cell := range header.All() {
		if cell.Shown != name {
			continue
		}
		if only >= 0 {
			return -1
		}
		only = column
	}
	return only
}

// A guess is that a column is now another.
type guess struct {
	before, now              int
	sameHeading, left, right bool
	found, covered           bool // some of its cells are there; some may have been written over
}

// weigh looks at the cells, and reports whether most of them allow the guess.
func (g *guess) weigh(at *attempt, after *snapshot) bool {
	balance := 0
	for _, w := range at.writes {
		row, ok := after.pinned(w.pin)
		switch was, is := w.before.At(g.before), row.At(g.now); {
		case !ok, was.Entered == "" && (is.Entered == "" || w.changed(g.now)):
		case w.changed(g.now):
			g.covered, balance = true, balance+1
		case alike(was, is), was.Kind == grid.Formula && is.Kind == grid.Formula: // a move rewrites references
			g.found, balance = true, balance+1
		default:
			balance--
		}
	}
	return balance >= 0
}

// fit ranks guesses. Covered comes before a single neighbour, since a column that is not placed is not put back.
func (g *guess) fit() int {
	fit := 0
	for _, sign := range []bool{g.found, g.sameHeading, g.left && g.right, g.covered, g.left, g.right} {
		if fit *= 2; sign {
			fit++
		}
	}
	return fit
}

// shiftedFirst reports whether columns moved before the write landed, so that it hit the wrong ones.
// If they moved after it, what was written has moved with them.
func (m columnMap) shiftedFirst(at *attempt, after *snapshot) bool {
	stayed, moved, affected := 0, 0, false
	for _, w := range at.writes {
		row, ok := after.pinned(w.pin)
		for _, change := range w.changes {
			now := m.now(change.Column)
			if !ok || now == change.Column {
				continue
			}
			affected = true
			if holds(row.At(change.Column), change.Cell) {
				stayed++
			}
			if now >= 0 && holds(row.At(now), change.Cell) {
				moved++
			}
		}
	}
	return affected && stayed >= moved
}
