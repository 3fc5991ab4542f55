package main

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// skipUnused compares a table that has hundreds of people's columns with the same table without them.
func skipUnused(t *testing.T, rows, width int) []figure {
	type cost struct {
		took                  time.Duration
		requests, cells, lost int
	}
	measure := func(width int) (c cost) {
		virtually(t, func(w *world) {
			w.height = 0
			tab := w.addReviews(whole, rows, ampleBudget)
			unused := width - columns
			for column := range unused {
				tab.Set(0, summaryColumn+column, fmt.Sprint("Question ", column))
			}
			for n := 1; n <= rows && unused > 0; n++ {
				tab.Set(n, summaryColumn, slices.Repeat([]any{"Agree"}, unused)...)
			}
			d := w.deploy(1, whole)
			d.trigger(whole)
			took, sheets := d.await(whole).Ended.Sub(w.began), w.Sheets.Counts()
			tab.DeleteColumns(summaryColumn, summaryColumn+unused)
			c = cost{took, sheets.Reads + sheets.Writes, sheets.CellsRead, rows - countAnswered(tab)}
		})
		return c
	}
	wide, narrow := measure(width), measure(columns)
	work := fmt.Sprintf("%s rows of %d columns, against %d", count(rows), width, columns)
	times := func(c cost, width int) float64 { return float64(c.cells) / float64(rows*width) }
	return []figure{
		{work: work, measure: "time", rowcall: seconds(wide.took) + " / " + seconds(narrow.took)},
		{work: work, measure: "Sheets requests", rowcall: fmt.Sprintf("%d / %d", wide.requests, narrow.requests)},
		{
			work: work, measure: "reads of each cell; lost", target: "≤ 2; 0", missed: times(wide, width) > 2 || wide.lost > 0,
			rowcall: fmt.Sprintf("%.1f / %.1f; %d", times(wide, width), times(narrow, columns), wide.lost+narrow.lost),
		},
	}
}
