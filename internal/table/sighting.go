package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
)

// A Sighting is how a row that someone was shown is known again, wherever it has gone since.
type Sighting struct {
	Row    int    `json:"row"`             // where it was
	Inputs string `json:"inputs"`          // as [Layout.Identity] gives them
	Others string `json:"others"`          // a digest of its other cells, which tell apart rows with the same inputs
	Alone  bool   `json:"alone,omitempty"` // no other row had those inputs
}

// Identity returns a digest of a row's key and inputs.
func (l *Layout) Identity(row grid.Row) string {
	return digestOfAll(append(l.InputValues(row), l.RowKey(row)))
}

// Others returns a digest of the values in a row that are not the job's to write. A formula is left out, as a sort rewrites it.
func (l *Layout) Others(row grid.Row) string {
	var values []string
	own := l.own()
	for column, cell := range row.All() {
		if cell.Literal() && !cell.Empty() && !slices.Contains(own, column) {
			values = append(values, cell.Entered)
		}
	}
	return digestOfAll(values)
}

func digestOfAll(values []string) string {
	var all strings.Builder
	for _, value := range values {
		all.WriteString(strconv.Itoa(len(value)) + ":" + value)
	}
	return shortHash(all.String(), 16)
}

// Identities are the rows of a reading, by [Layout.Identity].
type Identities struct {
	layout *Layout
	rows   map[string][]grid.Row
}

// Identify indexes the rows of data in a whole reading.
func (l *Layout) Identify(g *grid.Grid) Identities {
	ids := Identities{l, map[string][]grid.Row{}}
	for _, row := range g.From(l.First) {
		id := l.Identity(row)
		ids.rows[id] = append(ids.rows[id], row)
	}
	return ids
}

// Sight returns how to know one of the rows again.
func (ids Identities) Sight(row grid.Row) Sighting {
	id := ids.layout.Identity(row)
	return Sighting{Row: row.Index, Inputs: id, Others: ids.layout.Others(row), Alone: len(ids.rows[id]) == 1}
}

// Find returns the row that was sighted. If nothing tells it from others it returns them all, with any that stands in its place first.
func (ids Identities) Find(s Sighting) (found []grid.Row) {
	rows := ids.rows[s.Inputs]
	if s.Alone && len(rows) == 1 {
		return slices.Clone(rows)
	}
	for _, row := range rows {
		switch {
		case ids.layout.Others(row) != s.Others:
		case row.Index == s.Row:
			found = slices.Insert(found, 0, row)
		default:
			found = append(found, row)
		}
	}
	return found
}
