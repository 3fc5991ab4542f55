package writeback

import (
	"maps"
	"slices"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

func (c *runCache) newPicks(run *ledger.Run) (rows []int) {
	for id, pick := range run.Picks {
		if c.picks[id] != pick && !run.Pass.Cut {
			rows = append(rows, pick.Row)
		}
	}
	return rows
}

// holdBack leaves the answers furthest down the tab for the next write, if they would only begin another batch and more are to come.
func (c *runCache) holdBack(run *ledger.Run) {
	for _, answer := range c.unwritten {
		answer.later = false
	}
	if len(c.unwritten) <= ledger.BatchRows || run.PassOver() {
		return
	}
	answers := slices.SortedFunc(maps.Values(c.unwritten), func(a, b *answer) int { return a.row - b.row })
	for _, answer := range answers[len(answers)-len(answers)%ledger.BatchRows:] {
		answer.later = !answer.urgent
	}
}

// rowsToWrite returns picks first, then answers, then rows to mark as queued, which get one chance.
func (c *runCache) rowsToWrite(run *ledger.Run) (rows []int) {
	first := c.newPicks(run)
	for key, answer := range c.unwritten {
		if answer.urgent {
			first = append(first, c.rowsFor(run, key, answer.row)...)
		} else if !answer.later {
			rows = append(rows, c.rowsFor(run, key, answer.row)...)
		}
	}
	slices.Sort(first)
	slices.Sort(rows)
	rows = append(first, rows...)
	room := ledger.BatchRows
	if c.view.unread != nil { // marking a wide row costs as much as answering it, so it fills only a small batch
		room = min(room, run.Pass.PageRows/4)
	}
	for _, t := range run.Tickets {
		if !c.queued[t.Serial] && !run.Pass.Cut && len(rows) < room {
			waiting := slices.DeleteFunc(c.rowsFor(run, t.Key, t.Row), func(row int) bool { return c.view.IsQueued(c.view.grid.Row(row)) })
			rows, c.queued[t.Serial] = append(rows, waiting[:min(len(waiting), room-len(rows))]...), true
		}
	}
	return distinct(rows)
}

// rowsFor returns where the rows that want a key should be. Under a limit,
// rows beyond it get nothing just because they repeat one within it.
func (c *runCache) rowsFor(run *ledger.Run, key table.AnswerKey, seenAt int) []int {
	rows := c.view.byKey.rows(key)
	if _, limited := run.Allowance(0); limited {
		within, _ := slices.BinarySearch(rows, run.Pass.End)
		rows = rows[:min(len(rows), max(within, 1))]
	}
	if seenAt >= 0 && !slices.Contains(rows, seenAt) {
		return append(rows, seenAt)
	}
	return rows
}

// visitPicks notes the picks among the rows just written, and returns those that need nothing more.
func (c *runCache) visitPicks(run *ledger.Run, rows []int) (served map[string]ledger.ServedPick) {
	c.picks, served = map[string]table.Pick{}, map[string]ledger.ServedPick{}
	maps.Copy(c.picks, run.Picks)
	if len(run.Picks) == 0 {
		return nil
	}
	for _, index := range rows {
		if verdict := c.view.Judge(c.view.grid.Row(index), run.Scope()); verdict.Picked && !verdict.Pending && (!verdict.Wanted() || c.unwritten[verdict.Key] != nil) {
			served[verdict.ID] = ledger.ServedPick{Pick: run.Picks[verdict.ID], Verdict: verdict}
		}
	}
	return served
}

// dropWritten drops the unwritten answers, but for those whose rows were not where they should be:
// these wait for the tab to be read again. An answer that no row wants even then is a stray.
func (c *runCache) dropWritten(run *ledger.Run) (strays, placed int) {
	v, lost := c.view, false
	for key, answer := range c.unwritten {
		if answer.later {
			continue
		}
		rows := c.rowsFor(run, key, answer.row)
		elsewhere := func(row int) bool { return v.Judge(v.grid.Row(row), run.Scope()).Key != key }
		if answer.row >= 0 && slices.ContainsFunc(rows, elsewhere) {
			lost = true
			continue
		}
		if answer.placed || slices.ContainsFunc(rows, func(row int) bool { return !elsewhere(row) }) {
			placed++
		} else {
			strays++
		}
		delete(c.unwritten, key)
		v.byKey.drop(key)
	}
	if lost {
		c.view = nil
	}
	return strays, placed
}

// withoutWritten lets a write that a handover cut short go on with the rows that are left.
func (c *runCache) withoutWritten(run *ledger.Run, rows []int) []int {
	if !slices.ContainsFunc(slices.Collect(maps.Values(c.unwritten)), func(a *answer) bool { return a.placed }) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
		verdict := c.view.Judge(c.view.grid.Row(row), run.Scope())
		return !verdict.Wanted() && c.unwritten[verdict.Key] != nil && c.unwritten[verdict.Key].placed
	})
}

// distinct drops repeats, and keeps the order.
func distinct(rows []int) []int {
	seen := make(map[int]bool, len(rows))
	return slices.DeleteFunc(rows, func(row int) bool {
		repeated := seen[row]
		seen[row] = true
		return repeated
	})
}
