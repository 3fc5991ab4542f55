package sheets

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// A rowSearch finds out whose cells a write met, from the cells that it left untouched.
type rowSearch struct {
	*attempt
	columns  columnMap
	all      []source
	byInputs map[string][]source
}

// An origin is a row as it was before a write hit it.
type origin struct {
	source
	own     bool // it is the row that the write was made for
	guessed bool // no row fits, or several do
}

func (o origin) sure(column int, c coverage) bool {
	return !o.guessed && (o.whole || c.has(column))
}

// A meeting is a row as a write left it.
type meeting struct {
	*rowSearch
	row    grid.Row
	hit    write
	before grid.Row // the row that the write was made for
}

// seen returns what the row now shows of a column as it was numbered before, if that survived.
func (m meeting) seen(column int) (grid.Cell, bool) {
	now := m.columns.now(column)
	return m.row.At(now), now >= 0 && !m.hit.changed(now)
}

// A likeness says how well a source fits a row.
type likeness struct {
	agree, differ int
	score         int  // the same, weighed by each column's say
	differsInRead bool // in a column that the writer's reading has of every row
	presumes      bool // it has let off a cell that is not known at all
	otherInputs   bool
	otherKeys     bool
}

// compare counts the cells that are like a source's. If lenient, it lets off a cell that
// was not just read, unless that cell speaks for the row that the write was made for.
func (m meeting) compare(other source, lenient bool) (l likeness) {
	for column := range max(other.Width(), m.header.Width(), m.before.Width()) {
		cell, survived := m.seen(column)
		old, unread := other.At(column), !other.whole && !m.coverage.has(column)
		unknown := old.Kind == grid.Unread
		if unread && other.alone || unknown {
			old = m.before.At(column) // which favours neither
		}
		switch {
		case !survived || !m.identifies(column, old) && !m.identifies(column, cell):
		case alike(cell, old):
			if cell.Shown != "" && cell.Shown == old.Shown {
				l.agree, l.score = l.agree+1, l.score+m.say(column)
			}
		case unknown:
			l.presumes = true
		case !lenient || !unread || alike(cell, m.before.At(column)):
			l.differ, l.score = l.differ+1, l.score-m.say(column)
			l.differsInRead = l.differsInRead || !among(m.known.Unread, column)
			l.otherInputs = l.otherInputs || slices.Contains(m.inputs, column)
			l.otherKeys = l.otherKeys || slices.Contains(m.coverage.keys, column)
		}
	}
	return l
}

func (s *rowSearch) origin(w write, row grid.Row, hit []grid.Change) origin {
	m, intended := meeting{s, row, write{changes: hit}, w.before}, source{Row: w.before, whole: true}
	own := m.compare(intended, false)
	if own.differ == 0 {
		return origin{source: intended, own: true}
	}
	// A row that was cut away has left nothing to put back.
	best, bestScore := origin{source: source{whole: true}, guessed: !m.blank()}, 0
	if !own.otherInputs || own.agree >= own.differ { // a person has typed in it
		// Or it is another, whose input has changed since it was read.
		guessed := own.otherInputs && slices.ContainsFunc(s.inputs, func(column int) bool { return !s.coverage.has(column) })
		best, bestScore = origin{source: intended, own: !own.otherInputs, guessed: guessed}, max(0, own.score)
	}
	matched := false
	for _, other := range m.candidates() {
		switch l := m.compare(other, own.otherKeys); {
		case l.otherInputs:
		case l.score > bestScore:
			best, bestScore, matched = origin{source: other, guessed: l.presumes && !own.differsInRead}, l.score, true
		case l.score == bestScore && matched:
			best.guessed = best.guessed || slices.ContainsFunc(hit, func(c grid.Change) bool {
				column := s.columns.before(c.Column)
				return !other.At(column).Same(best.At(column))
			})
		}
	}
	return best
}

func (m meeting) blank() bool {
	for column, cell := range m.row.All() {
		if !cell.Empty() && !m.hit.changed(column) {
			return false
		}
	}
	return true
}

// candidates returns the sources that have the inputs seen.
func (m meeting) candidates() []source {
	if m.byInputs == nil {
		m.all, m.byInputs = m.sources(), map[string][]source{}
		for _, s := range m.all {
			key := keyOf(s.Row, m.inputs)
			m.byInputs[key] = append(m.byInputs[key], s)
		}
	}
	var inputs []grid.Change
	for _, column := range m.inputs {
		cell, survived := m.seen(column)
		if !survived {
			return m.all
		}
		inputs = append(inputs, grid.Change{Column: column, Cell: cell})
	}
	return m.byInputs[keyOf(grid.Row{}.With(inputs), m.inputs)]
}
