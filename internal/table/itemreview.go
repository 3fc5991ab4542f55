package table

import (
	"slices"
	"strconv"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

// Items are written before their parent, which may meanwhile change or go, and the writer may die in between.
// People also delete parents, and edit their keys. A review finds all of that from the receipts in the two tabs.

// A parent is a row of the job's own tab, as one output's items see it.
type parent struct {
	grid.Row
	receipt Receipt
	tag     string    // of its key
	shown   AnswerKey // the answer whose items it counts, if any
	unclear bool      // its items are left alone until a person has mended it
}

func (t *ItemTab) parent(row grid.Row) parent {
	l := t.parents
	receipt, readable := ParseReceipt(row.At(l.Receipt))
	p := parent{Row: row, receipt: receipt, tag: l.keyTag(row), unclear: !readable || !l.keyFault(row).IsZero()}
	if tag := l.tags[t.Output]; receipt.Written[tag] != "" && !receipt.Withdrawn {
		p.shown = receipt.source(tag)
	}
	return p
}

func (p parent) moved() bool { return p.receipt.ItemsUnder != "" && p.receipt.ItemsUnder != p.tag }

// An ItemReview says where a target disagrees with the parents.
type ItemReview struct {
	Changes ItemChanges
	Again   bool   // the changes only have items follow their parents' keys, and another review must come after
	Amiss   []Owed // parents whose items are not those of the answer that they show
	Moved   []int  // parents whose receipts are to take their new keys, once the items have
}

// None reports whether the target agrees with the parents.
func (r *ItemReview) None() bool { return r.Changes.None() && len(r.Amiss)+len(r.Moved) == 0 }

// Owed is an answer whose items a parent should have.
type Owed struct {
	Parent grid.Row
	Key    AnswerKey
}

// Review holds the target against a whole and steady reading of the parents. It leaves alone a parent that
// is about to be answered, and takes a missing row for one that a person deleted.
func (t *ItemTab) Review(g *grid.Grid, scope Scope) *ItemReview {
	r, l := &ItemReview{}, t.parents
	var all []parent
	byTag, waiting := map[string]int{}, map[string]bool{}
	for _, row := range g.From(l.First) {
		if l.needsKeys() && l.RowKey(row) == "" && !l.hasInput(row) { // cleared, if not of its hidden receipt
			continue
		}
		if l.groups != nil && l.groupID(row) == "" { // a person's row, whatever receipt came with it
			continue
		}
		p := t.parent(row)
		if p.unclear {
			waiting[p.receipt.ItemsUnder] = true
		}
		// A skipped row may repeat a key, and so may a copy of a group's row.
		if at, repeated := byTag[p.tag]; !repeated || all[at].shown == (AnswerKey{}) && p.shown != (AnswerKey{}) {
			byTag[p.tag], all = len(all), append(all, p)
		} else if all[at].shown == (AnswerKey{}) && l.reasonToSkip(row) == "" {
			all[at] = p
		} else if p.shown != (AnswerKey{}) {
			all[at].unclear = true
		}
	}
	for _, p := range all {
		if at, there := byTag[p.receipt.ItemsUnder]; p.moved() && !p.unclear && (!there || all[at].shown != p.shown) {
			t.follow(&r.Changes, p)
		}
	}
	if r.Again = !r.Changes.None(); r.Again {
		return r
	}
	orphaned := map[AnswerKey]bool{}
	for tag := range t.byParent {
		if _, there := byTag[tag]; !there && !waiting[tag] {
			t.withdrawBut(&r.Changes, tag, AnswerKey{})
			for _, item := range t.rowsOf(tag) {
				orphaned[item.Answered] = true
			}
		}
	}
	for at, p := range all {
		if byTag[p.tag] == at && !p.unclear && !waiting[p.tag] {
			t.reviewParent(r, p, scope, orphaned[p.shown])
		}
	}
	return r
}

// follow has the items that a parent left under its last key take its new one.
func (t *ItemTab) follow(c *ItemChanges, p parent) {
	rowsFor := func(tag string) []itemRow {
		return slices.DeleteFunc(t.rowsOf(tag), func(item itemRow) bool { return item.Withdrawn || item.Answered != p.shown })
	}
	left, have := rowsFor(p.receipt.ItemsUnder), len(rowsFor(p.tag))
	if count, _ := strconv.Atoi(p.At(t.parents.Outputs[t.Output]).Entered); have == 0 || have+len(left) <= count {
		for _, item := range left {
			t.rekey(c, item, p.Row)
		}
	}
}

func (t *ItemTab) reviewParent(r *ItemReview, p parent, scope Scope, orphaned bool) {
	l, items, standing, agrees := t.parents, t.rowsOf(p.tag), 0, true
	for _, item := range items {
		if !item.Withdrawn {
			standing++
		}
		agrees = agrees && (item.Withdrawn != (item.Answered == p.shown) || item.Withdrawn && p.shown == AnswerKey{})
	}
	if p.moved() {
		r.Moved = append(r.Moved, p.Index)
		// A key that is edited twice may leave some items under the one between.
		agrees = agrees && (standing > 0 && !orphaned || p.shown == AnswerKey{} || t.counted(p, standing))
	}
	if agrees {
		return
	}
	switch v := l.Judge(p.Row, scope); {
	case !p.moved() && (v.Reported() == Remaining || v.State == Waiting):
	case p.shown != AnswerKey{}:
		r.Amiss = append(r.Amiss, Owed{p.Row, p.shown})
	case !t.predates(p, items, standing):
		t.withdrawBut(&r.Changes, p.tag, AnswerKey{})
	}
}

// predates reports whether a parent shows the answer of its items though its receipt
// does not say so, as the output has been renamed or the receipt cleared.
func (t *ItemTab) predates(p parent, items []itemRow, standing int) bool {
	l := t.parents
	if p.At(l.Outputs[t.Output]).Entered == strconv.Itoa(standing) {
		return true
	}
	return !p.receipt.Withdrawn && !slices.Contains(p.receipt.Unwritten, l.tags[t.Output]) &&
		!slices.ContainsFunc(items, func(item itemRow) bool { return !item.Withdrawn && !slices.Contains(p.receipt.keys(), item.Answered) })
}

func (t *ItemTab) counted(p parent, items int) bool {
	return p.receipt.Written[t.parents.tags[t.Output]] == digest(strconv.Itoa(items))
}

// withdrawBut withdraws a parent's items, but for those of one answer.
func (t *ItemTab) withdrawBut(c *ItemChanges, parent string, key AnswerKey) {
	for _, item := range t.rowsOf(parent) {
		if !item.Withdrawn && item.Answered != key {
			t.withdraw(c, item, item.Answered)
		}
	}
}

// Restore adds to c what gives a parent its items again, from the answer that the ledger holds, if any. Without
// one that fits, it reports that the parent must be asked again. If that is not to be, it withdraws what is wrong.
func (t *ItemTab) Restore(c *ItemChanges, owed Owed, answer string) (askAgain bool) {
	p, output := t.parent(owed.Parent), t.parents.job.Outputs[t.Output:t.Output+1]
	cell := p.At(t.parents.Outputs[t.Output])
	ours := holds(cell, p.receipt.Written[t.parents.tags[t.Output]])
	if _, err := job.Cells(output, answer); err == nil {
		if items := job.Items(output, answer)[0]; !ours || t.counted(p, len(items)) {
			t.Reconcile(c, p.Row, owed.Key, items)
			return false
		}
	}
	if !ours {
		t.withdrawBut(c, p.tag, owed.Key)
	}
	return ours
}

// ItemNotes tells of the parents that count some items and have none in the target, which may be nil.
// No run adds them unasked, since a person may have deleted them.
func (l *Layout) ItemNotes(g *grid.Grid, output int, t *ItemTab) []words.Message {
	var bare []int
	for _, row := range g.From(l.First) {
		cell := row.At(l.Outputs[output])
		if standing, withdrawn := t.Of(row); len(standing)+len(withdrawn) > 0 || cell.Empty() || cell.Entered == "0" || !l.keyFault(row).IsZero() {
			continue
		}
		if receipt, _ := ParseReceipt(row.At(l.Receipt)); holds(cell, receipt.Written[l.tags[output]]) {
			bare = append(bare, row.Index)
		}
	}
	if len(bare) == 0 {
		return nil
	}
	return []words.Message{words.New("items.all_missing", "%q holds none of the items of %s; to have them added, clear those rows' numbers, such as %s",
		l.job.Outputs[output].Into, words.Rows(len(bare)), grid.A1(bare[0], l.Outputs[output]))}
}

// Mend returns the changes that follow a review, for a parent that is as it was then: its receipt
// takes its key, and some outputs lose their numbers, which asks for their items again.
func (l *Layout) Mend(was, row grid.Row, outputs []int) (changes []grid.Change) {
	receipt, _ := ParseReceipt(row.At(l.Receipt))
	// Every parent has a receipt. A blank row may have been inserted where one stood.
	if row.At(l.Receipt).Empty() || !row.At(l.Receipt).Same(was.At(l.Receipt)) || l.keyTag(row) != l.keyTag(was) {
		return nil
	}
	for _, i := range outputs {
		if holds(row.At(l.Outputs[i]), receipt.Written[l.tags[i]]) {
			changes = append(changes, grid.Change{Column: l.Outputs[i]})
		}
	}
	receipt.ItemsUnder = l.keyTag(row)
	return append(changes, set(row, l.Receipt, grid.TextCell(receipt.String()))...)
}
