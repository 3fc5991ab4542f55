package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
)

// Any row of a tab may be pasted under a write, so an undo needs to know what each held a moment before.

const (
	smallTabBytes = 3 << 20
	// A tab within both limits has some columns of every row read before each write.
	guardedRows   = 20_000
	guardedHeight = 25_000 // blank rows included
	// Beyond these weights a reply is too much for every batch: first the inputs are left out, then all.
	inputBytes = 16 << 20
	guardBytes = 48 << 20

	sampleRows = 200
)

// A coverage says what the read before a write takes of the rows that are not pinned.
// The zero coverage takes nothing.
type coverage struct {
	whole   bool
	keys    []int // the columns that tell rows apart
	written []int // the columns that the write may change
}

// cover returns the coverage for writing some columns of a tab.
func cover(batch grid.Batch, written []int) coverage {
	rows := batch.Known.From(batch.Header + 1)
	switch {
	case readWhole(batch.Known):
		return coverage{whole: true}
	case batch.Known.Height > guardedHeight || len(rows) > guardedRows:
		return coverage{}
	}
	inputs := batch.Inputs
	if weigh(rows, inputs) > inputBytes {
		inputs = nil
	}
	c := coverage{keys: keyColumns(rows, inputs, written, batch.Known.Unread), written: written}
	if weigh(rows, slices.Concat(c.keys, written)) > guardBytes {
		return coverage{}
	}
	return c
}

func readWhole(known *grid.Grid) bool {
	if known.Height > grid.SmallRows {
		return false
	}
	weight := 0
	for row := range slices.Chunk(known.Rows, 1) {
		if weight += grid.Weight(row); weight > smallTabBytes {
			return false
		}
	}
	return true
}

func weigh(rows []grid.Row, columns []int) (weight int) {
	for _, row := range rows {
		for _, column := range columns {
			if column < row.Width() {
				weight += grid.Weight([]grid.Row{grid.NewRow(0, []grid.Cell{row.At(column)})})
			}
		}
	}
	return weight
}

func (c coverage) narrow() bool { return len(c.keys)+len(c.written) > 0 }

func (c coverage) has(column int) bool {
	return c.whole || slices.Contains(c.keys, column) || slices.Contains(c.written, column)
}

func (c coverage) areas() []grid.Area {
	if c.whole {
		return []grid.Area{grid.Rows(0, grid.End)}
	}
	return columnsAt(slices.Concat(c.keys, c.written))
}

// columnsAt returns the fewest areas that cover exactly these columns.
func columnsAt(columns []int) (areas []grid.Area) {
	for _, run := range grid.RowsAt(columns) {
		areas = append(areas, grid.Area{Bottom: grid.End, Left: run.Top, Right: run.Bottom})
	}
	return areas
}

// keyColumns returns the inputs, the column most like an id, and any more that it takes to tell the rows apart.
// Unread columns come last: rows that no other tells apart have been read whole.
func keyColumns(rows []grid.Row, inputs, written, unread []int) []int {
	keys, twins := slices.Clone(inputs), [][]grid.Row{rows}
	for _, column := range inputs {
		twins, _ = split(twins, column)
	}
	var columns, last []int
	for _, column := range byVariety(rows) {
		if among(unread, column) {
			last = append(last, column)
		} else {
			columns = append(columns, column)
		}
	}
	for _, column := range append(columns, last...) {
		if slices.Contains(inputs, column) || slices.Contains(written, column) {
			continue
		}
		var helps bool
		if twins, helps = split(twins, column); helps || len(keys) == len(inputs) { // rows that are yet unseen may need it
			keys = append(keys, column)
		}
	}
	return keys
}

// split divides groups of rows by what was entered in a column, and drops the rows that are then alone.
func split(groups [][]grid.Row, column int) (twins [][]grid.Row, divided bool) {
	for _, group := range groups {
		parts := map[string][]grid.Row{}
		for _, row := range group {
			value := literal(row.At(column))
			parts[value] = append(parts[value], row)
		}
		divided = divided || len(parts) > 1
		for _, part := range parts {
			if len(part) > 1 {
				twins = append(twins, part)
			}
		}
	}
	return twins, divided
}

func literal(cell grid.Cell) string {
	if !cell.Literal() {
		return ""
	}
	return cell.Shown
}

// byVariety returns the columns that hold any value: first those with the most different ones, then the lightest.
func byVariety(rows []grid.Row) (columns []int) {
	values, weight := map[int]map[string]bool{}, map[int]int{}
	for _, row := range rows {
		for column, cell := range row.All() {
			if literal(cell) == "" {
				continue
			}
			if values[column] == nil {
				values[column], columns = map[string]bool{}, append(columns, column)
			}
			if weight[column] += len(cell.Shown); len(values[column]) < sampleRows {
				values[column][cell.Shown] = true
			}
		}
	}
	slices.SortFunc(columns, func(a, b int) int { return cmp.Or(len(values[b])-len(values[a]), weight[a]-weight[b], a-b) })
	return columns
}

// A source is a row that may have been pasted under a write, as it stood before.
type source struct {
	grid.Row
	whole bool // it was just read whole; if not, only its covered columns are sure
	alone bool // and no older reading has its other columns
}

// sources returns the tab's rows: as just read where they were, and otherwise as last known.
func (at *attempt) sources() (sources []source) {
	whole := map[int]bool{}
	for _, index := range at.recent.pins {
		whole[index] = true
	}
	older := map[string]grid.Row{}
	if at.coverage.narrow() {
		for _, row := range at.known.Rows {
			older[keyOf(row, at.coverage.keys)] = row
		}
	}
	for _, row := range at.recent.Rows {
		if at.coverage.whole || whole[row.Index] {
			sources = append(sources, source{Row: row, whole: true})
			continue
		}
		old, found := at.known.Row(row.Index), true
		if !sameIn(at.coverage.keys, old, row) {
			old, found = older[keyOf(row, at.coverage.keys)]
		}
		var fresh []grid.Change
		for _, column := range slices.Concat(at.coverage.keys, at.coverage.written) {
			fresh = append(fresh, grid.Change{Column: column, Cell: row.At(column)})
		}
		old.Index = row.Index
		sources = append(sources, source{Row: old.With(fresh), alone: !found})
	}
	if !at.coverage.whole && !at.coverage.narrow() {
		for _, row := range at.known.Rows {
			sources = append(sources, source{Row: row})
		}
	}
	return sources
}

func keyOf(row grid.Row, columns []int) string {
	shown := make([]string, len(columns))
	for i, column := range columns {
		shown[i] = row.At(column).Shown
	}
	return strings.Join(shown, "\x00")
}
