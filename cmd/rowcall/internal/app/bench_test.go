package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/table"
)

func BenchmarkATableOf100000Rows(b *testing.B) {
	h := newHome(b)
	p := h.launch()
	h.write("reviews.csv", strings.ReplaceAll(reviewsCSV(100_000), ",review", ","+strings.Repeat("a long review ", 10)))
	p.open(h.write("triage.yaml", triage))
	form := p.edit(nil)
	for _, step := range []struct {
		name, route string
		body        object
	}{
		{"read", "table", object{"limit": 100, "reload": true}},
		{"page", "table", object{"limit": 100, "offset": 90_000, "filter": "remaining"}},
		{"row", "row", object{"row": 90_000}},
		{"preview", "host/preview", form},
		{"count", "host/count", nil},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				ask[object](p, step.route, step.body)
			}
		})
	}
}

func BenchmarkReviewing100000Rows(b *testing.B) {
	const rows = 100_000
	h := newHome(b)
	p := h.answeredCSV(reviewsCSV(1))
	v, _ := p.server.works[p.work].file.read()
	s, _, err := p.server.works[p.work].survey(b.Context(), v)
	if err != nil {
		b.Fatal(err)
	}
	var text strings.Builder
	text.WriteString(h.read("reviews.csv"))
	for i := range rows {
		row := grid.NewRow(i+2, []grid.Cell{grid.TextCell(fmt.Sprint(i)), grid.TextCell(fmt.Sprint(strings.Repeat("a long review ", 10), i))})
		answer := table.Outcome{Cells: []grid.Cell{grid.TextCell("fine"), grid.NumberCell(3)}}
		for column, cell := range row.With(s.Layout.Answer(row, s.Layout.Judge(row, table.Scope{All: true}), answer)).All() {
			text.WriteString(strings.Repeat(",", min(column, 1)) + `"` + cell.Entered + `"`)
		}
		text.WriteString("\n")
	}
	h.write("reviews.csv", text.String())
	shown := p.step(nil)
	for name, values := range map[string]object{"approve": nil, "correct": {"Score": "1"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				shown = ask[seen](p, "review/decide", object{"from": shown.Card.Place, "values": values})
			}
		})
		p.delivered()
	}
}
