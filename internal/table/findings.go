package table

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// Findings are what only a whole tab can show. A run carries them, so that whoever reads
// a few of its rows judges each as the whole reading did. They hold no row's cells.
type Findings struct {
	Whole     bool                    `json:"whole,omitempty"`
	Spellings map[string]job.Spelling `json:"spellings,omitempty"` // by condition
	Feeders   []job.Feeder            `json:"feeders,omitempty"`
	Unused    *Unused                 `json:"unused,omitempty"` // from [Scan]
}

// study finds out what the reading can show.
func (l *Layout) study(g *grid.Grid) {
	rows := g.From(l.First)
	l.whole, l.filters, l.whereFault = !l.partial, nil, nil
	for i, condition := range l.job.Where {
		filter := condition.Filter()
		if l.whole && l.whereFault == nil && condition.Compares() {
			filter.Wrote = func(row grid.Row, value float64) bool { return respelt(row, l.where[i], condition.Column, value) }
			l.whereFault = filter.Settle(slices.DeleteFunc(slices.Clone(rows), func(row grid.Row) bool { return !l.isCompared(row, i) }), l.where[i])
		}
		l.filters = append(l.filters, filter)
	}
	l.findFeeders(rows)
	l.learn(l.job.Feeders)
	l.findRepeatedKeys(rows)
}

// respelt reports whether some job's receipt has a value for an output whose cell shows it in another spelling.
func respelt(row grid.Row, column int, output string, value float64) bool {
	written := digest(grid.NumberCell(value).Entered)
	return written != digest(row.At(column).Shown) && row.Any(func(cell grid.Cell) bool {
		receipt, _ := ParseReceipt(cell)
		return len(receipt.Written) > 0 && receipt.Written[outputTag(output)] == written
	})
}

func (l *Layout) isCompared(row grid.Row, condition int) bool {
	return !l.isHeading(row) && !l.isTotals(row) && l.status(row) != statusSkip && !l.expected[Place{row.Index, l.where[condition]}]
}

// Findings returns what the layout knows beyond its header.
func (l *Layout) Findings() Findings {
	if l.groups != nil {
		return l.groups.members.Findings()
	}
	found := Findings{Whole: l.whole, Feeders: l.feeders}
	for _, filter := range l.filters {
		if filter.Compares() {
			if found.Spellings == nil {
				found.Spellings = map[string]job.Spelling{}
			}
			found.Spellings[filter.String()] = filter.Spelling
		}
	}
	return found
}

// Adopt has a layout judge rows by what another reading found.
func (l *Layout) Adopt(found Findings) {
	if l.partial {
		for i, filter := range l.filters {
			if spelling, known := found.Spellings[filter.String()]; known {
				l.filters[i].Spelling = spelling
			}
		}
		l.whole = found.Whole
	}
	l.learn(found.Feeders)
}

// Unsure reports whether it takes the whole tab to judge a row. Until then the row waits.
func (l *Layout) Unsure(row grid.Row) bool {
	for i, filter := range l.filters {
		if _, sure := filter.Passes(row.At(l.where[i])); !sure && !l.expected[Place{row.Index, l.where[i]}] {
			return true
		}
	}
	return !l.whole && l.hasStrangers() && l.lacksUnexplained(row)
}

// Settle reads the whole tab, if the layout cannot judge these rows without it.
func (l *Layout) Settle(ctx context.Context, book grid.Reader, rows []grid.Row) error {
	if !l.partial || !slices.ContainsFunc(rows, l.Unsure) {
		return nil
	}
	g, _, err := grid.Scan(ctx, book, l.tab)
	if err != nil {
		return err
	}
	whole, err := Locate(l.job, g)
	if err != nil {
		return err
	}
	l.Adopt(whole.Findings())
	return whole.whereFault
}

// A Place is a cell's row and column.
type Place struct{ Row, Column int }

// Expect has a layout take some cells for answers that are yet to come, and that may meet any condition.
func (l *Layout) Expect(whole *grid.Grid, cells map[Place]bool) {
	l.expected = cells
	l.study(whole)
}
