package table_test

import (
	"slices"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/table"
)

func TestStrayHeadingsAboveTheHeaderHideNoQueuedMark(t *testing.T) {
	t.Parallel()
	g := &grid.Grid{}
	for index, texts := range [][]string{{"", "a status", "a receipt"}, {"Text", "", "", "a status"}, {"one", "", "", "queued"}} {
		row := grid.Row{Index: index}
		for _, text := range texts {
			row.Set(row.Width(), grid.TextCell(text))
		}
		g.Put(row)
	}
	if batch := table.Unqueue(&job.Job{StatusColumn: "a status"}, g); batch.Header != 1 || !slices.Equal(batch.Rows, []int{2}) {
		t.Errorf("got the header %d and the rows %v", batch.Header, batch.Rows)
	}
}
