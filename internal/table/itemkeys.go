package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// keyTag is what receipts call a row's key. Items go by it, so whatever happens to their own key cells, they keep their parent.
func (l *Layout) keyTag(row grid.Row) string {
	if id := l.groupID(row); id != "" {
		return shortHash(id, 16)
	}
	var key strings.Builder
	for _, column := range l.keyColumns() {
		key.WriteString(strconv.Quote(FoldKey(row.At(column).InFull())))
	}
	return shortHash(key.String(), 16)
}

// keyCells returns a row's key as its items get it. A plain number stays one, so that lookups match; anything else is its spelling.
func (l *Layout) keyCells(row grid.Row) (cells []grid.Cell) {
	for _, column := range l.keyColumns() {
		cell, spelt := row.At(column).Value(), row.At(column).InFull()
		if cell.Shown = spelt; cell.Kind != grid.Number || cell.Entered != spelt {
			cell = grid.TextCell(spelt)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (l *Layout) needsKeys() bool { return l.Key >= 0 && l.job.HasItems() }

// findRepeatedKeys looks among the rows that may get items, or have them.
func (l *Layout) findRepeatedKeys(rows []grid.Row) {
	l.repeatedKeys = map[string][2]int{}
	if !l.needsKeys() {
		return
	}
	first := make(map[string]int, len(rows))
	for _, row := range rows {
		key := l.RowKey(row)
		if key == "" || l.reasonToSkip(row) != "" && !strings.Contains(row.At(l.Receipt).Entered, " "+itemsUnderField+"=") {
			continue
		}
		if at, seen := first[key]; seen {
			l.repeatedKeys[key] = [2]int{at, row.Index}
		} else {
			first[key] = row.Index
		}
	}
}

// keyFault returns why a row's items could not be told from another's, or nothing if they can.
func (l *Layout) keyFault(row grid.Row) words.Message {
	if !l.needsKeys() {
		return words.Message{}
	}
	if _, repeated := l.repeatedKeys[l.RowKey(row)]; repeated {
		return words.New("row.repeated_key", "another row has the same %s; give each row its own", l.job.Key)
	} else if l.RowKey(row) == "" || row.At(l.Key).Failed {
		return words.New("row.no_key", "the row has no %s, which its items need; fill it in", l.job.Key)
	}
	return words.Message{}
}

// CheckKeys refuses to begin a job with items on rows that lack a key of their own.
func (l *Layout) CheckKeys(g *grid.Grid, scope Scope) error {
	for _, row := range g.From(l.First) {
		if l.keyFault(row).IsZero() {
			continue
		}
		if v := l.Judge(row, scope); !v.InScope || v.State != Error {
			continue
		}
		if rows, repeated := l.repeatedKeys[l.RowKey(row)]; repeated {
			return problem.New(problem.BadSheet, "items.repeated_key", "%s and %s hold the same key, so their items could not be told apart; give each row a key of its own",
				grid.A1(rows[0], l.Key), grid.A1(rows[1], l.Key))
		}
		return problem.New(problem.BadSheet, "items.missing_key", "%s holds no key, which the row's items need; fill in %q in every row", grid.A1(row.Index, l.Key), l.job.Key)
	}
	return nil
}

// TakesItems reports whether the answer that a row needs is to become an output's items.
// They follow a new answer even where a person has corrected their number.
func (l *Layout) TakesItems(v Verdict, output int) bool {
	return l.job.Outputs[output].Type == job.Rows && (slices.Contains(v.targets, output) || !v.adds && v.Receipt.Written[l.tags[output]] != "")
}

// itemsUnder returns the tag of the key that a row's items have once its answer is written.
func (l *Layout) itemsUnder(row grid.Row, v Verdict) string {
	for output := range l.Outputs {
		if l.TakesItems(v, output) {
			return l.keyTag(row)
		}
	}
	return v.Receipt.ItemsUnder
}

// A Placement names a parent's items under one answer.
type Placement struct {
	parent string
	key    AnswerKey
}

// Placement returns the name of a row's items under an answer.
func (l *Layout) Placement(row grid.Row, key AnswerKey) Placement {
	return Placement{l.keyTag(row), key}
}
