package table

import (
	"maps"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// ItemChanges are what a target needs. The new rows must go first: until the old ones are
// edited, their receipts show whoever takes over that the work is unfinished.
type ItemChanges struct {
	Add   [][]grid.Change
	edits map[int]itemEdit // by row
}

type itemEdit struct {
	receipt   string // what the row is known by
	changes   func(grid.Row) []grid.Change
	withdraws bool
}

// None reports whether the target is as it should be.
func (c *ItemChanges) None() bool { return len(c.Add)+len(c.edits) == 0 }

// Rows returns the rows to edit.
func (c *ItemChanges) Rows() []int { return slices.Sorted(maps.Keys(c.edits)) }

// Withdraws reports whether a row's edit withdraws it.
func (c *ItemChanges) Withdraws(row int) bool { return c.edits[row].withdraws }

// edit notes a change to a row, unless it would change nothing.
func (c *ItemChanges) edit(t *ItemTab, item itemRow, withdraws bool, changes func(grid.Row) []grid.Change) {
	if len(changes(item.Row)) == 0 {
		return
	}
	if c.edits == nil {
		c.edits = map[int]itemEdit{}
	}
	c.edits[item.Index] = itemEdit{item.At(t.Columns.Receipt).Entered, changes, withdraws}
}

// Edit returns the changes for a row as it now stands. It is not ok if another row has come to stand there.
func (t *ItemTab) Edit(c *ItemChanges, row grid.Row) (_ []grid.Change, ok bool) {
	edit, planned := c.edits[row.Index]
	if _, ours := t.item(row); !planned || !ours || row.At(t.Columns.Receipt).Entered != edit.receipt {
		return nil, false
	}
	return edit.changes(row), true
}

// Reconcile adds to c what gives a parent the items of an answer. An item that is unchanged keeps its row,
// any other is withdrawn, and the rest are added. Once that is done, it finds nothing more to do.
func (t *ItemTab) Reconcile(c *ItemChanges, parent grid.Row, key AnswerKey, items []job.Item) {
	tag := t.parents.keyTag(parent)
	var old []itemRow
	for _, item := range t.rowsOf(tag) {
		if !item.Withdrawn {
			old = append(old, item)
		} else if item.Answered == key {
			t.withdraw(c, item, AnswerKey{})
		}
	}
	// Of equal items, one that has been kept is kept again, and then one that people have typed beside.
	slices.SortStableFunc(old, func(a, b itemRow) int { return b.worth(key) - a.worth(key) })
	for _, item := range items {
		receipt := Receipt{Answered: key, Of: t.of(tag), Written: map[string]string{}}
		for i, cell := range item {
			receipt.Written[t.Columns.tags[i]] = digest(cell.Entered)
		}
		if at := slices.IndexFunc(old, func(row itemRow) bool { return t.agree(row.Written, receipt.Written) }); at >= 0 {
			t.keep(c, old[at], item, receipt)
			old = slices.Delete(old, at, at+1)
		} else {
			c.Add = append(c.Add, t.newRow(parent, item, receipt))
		}
	}
	for _, item := range old {
		if item.Answered == key { // a lost ledger has let the request be answered twice
			item.Answered = AnswerKey{}
		}
		t.withdraw(c, item, item.Answered)
	}
}

func (t *ItemTab) of(parent string) string { return parent + listSeparator + t.origin }

func (item itemRow) worth(key AnswerKey) (n int) {
	if item.Answered == key {
		n = 1 << 16 // more than a row has cells
	}
	for _, cell := range item.All() {
		if shows(cell) {
			n++
		}
	}
	return n
}

// agree compares what rowcall wrote, so that a correction does not make another item, and only the fields that both answers have.
func (t *ItemTab) agree(old, fresh map[string]string) (shared bool) {
	for _, tag := range t.Columns.tags {
		if written, wrote := old[tag]; wrote && written != fresh[tag] {
			return false
		} else if wrote {
			shared = true
		}
	}
	return shared
}

func (t *ItemTab) newRow(parent grid.Row, item job.Item, receipt Receipt) (changes []grid.Change) {
	l := t.Columns
	columns := slices.Concat(l.Inputs, l.own())
	for i, cell := range slices.Concat(t.parents.keyCells(parent), item, []grid.Cell{grid.TextCell(string(Done)), grid.TextCell(receipt.String())}) {
		if cell.Entered != "" {
			changes = append(changes, grid.Change{Column: columns[i], Cell: cell})
		}
	}
	return changes
}

// keep has a row stand for another answer, and fills the fields that the job has gained.
func (t *ItemTab) keep(c *ItemChanges, old itemRow, item job.Item, fresh Receipt) {
	l := t.Columns
	c.edit(t, old, false, func(row grid.Row) (changes []grid.Change) {
		receipt := fresh
		receipt.Written = maps.Clone(old.Written)
		for i, tag := range l.tags {
			if cell := row.At(l.Outputs[i]); old.Written[tag] == "" && unfilled(cell) {
				changes, receipt.Written[tag] = append(changes, set(row, l.Outputs[i], cell.Fit(item[i]))...), fresh.Written[tag]
			}
		}
		return append(changes, set(row, l.Receipt, grid.TextCell(receipt.String()))...)
	})
}

// withdraw takes out of a row what rowcall wrote there, but for its key, and notes which answer now lacks it.
func (t *ItemTab) withdraw(c *ItemChanges, item itemRow, lacking AnswerKey) {
	l := t.Columns
	c.edit(t, item, !item.Withdrawn, func(row grid.Row) (changes []grid.Change) {
		for _, tag := range slices.Sorted(maps.Keys(item.Written)) {
			if column, there := t.byTag[tag]; there && !row.At(column).Empty() && holds(row.At(column), item.Written[tag]) {
				changes = append(changes, grid.Change{Column: column})
			}
		}
		if !item.Withdrawn {
			changes = append(changes, l.setStatus(row, string(Withdrawn))...)
		}
		receipt := Receipt{Answered: lacking, Of: item.Of, Withdrawn: true}
		return append(changes, set(row, l.Receipt, grid.TextCell(receipt.String()))...)
	})
}

// rekey has a row follow its parent to another key.
func (t *ItemTab) rekey(c *ItemChanges, item itemRow, parent grid.Row) {
	l, receipt := t.Columns, item.Receipt
	receipt.Of = t.of(t.parents.keyTag(parent))
	c.edit(t, item, false, func(row grid.Row) (changes []grid.Change) {
		for i, cell := range t.parents.keyCells(parent) {
			if row.At(l.Inputs[i]).Literal() && !item.Withdrawn {
				changes = append(changes, set(row, l.Inputs[i], cell)...)
			}
		}
		return append(changes, set(row, l.Receipt, grid.TextCell(receipt.String()))...)
	})
}
