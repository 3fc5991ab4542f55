package ingest

import (
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

// seenTTL is how long a trigger's reading of its rows may serve their top-up. A row that changes meanwhile costs one call in vain.
const seenTTL = 20 * time.Second

// A triggerID names the trigger that picks came with.
type triggerID struct {
	run     string
	trigger int
}

// keepSeen leaves a trigger's reading of its picks for the top-up that gives them tickets.
func (f *Function) keepSeen(run *ledger.Run, trigger ledger.Trigger, rows *namedRows) {
	var indexes []int
	for _, pick := range trigger.Picks {
		indexes = append(indexes, pick.Row)
	}
	areas := append(grid.RowsAt(indexes), table.Top(trigger.Spec.Job))
	if g, ok := rows.read.Read(areas...); ok && len(indexes) > 0 {
		id := triggerID{run.ID, run.Triggers}
		f.seen.Store(id, grid.Excerpt{Grid: g, Areas: areas})
		time.AfterFunc(seenTTL, func() { f.seen.Delete(id) })
	}
}

// takeSeen returns a trigger's reading, and those of the rows that it picked. It serves only once,
// so that a row which has changed is read afresh. With no such reading, it returns all the rows.
func (f *Function) takeSeen(run *ledger.Run, rows []int) (map[int64]grid.Excerpt, []int) {
	picked := map[int][]int{}
	for _, pick := range run.Picks {
		if slices.Contains(rows, pick.Row) {
			picked[pick.Trigger] = append(picked[pick.Trigger], pick.Row)
		}
	}
	for _, trigger := range slices.Sorted(maps.Keys(picked)) {
		if stored, found := f.seen.LoadAndDelete(triggerID{run.ID, trigger}); found {
			seen := stored.(grid.Excerpt)
			return map[int64]grid.Excerpt{seen.Grid.ID: seen}, slices.Compact(slices.Sorted(slices.Values(picked[trigger])))
		}
	}
	return nil, rows
}
