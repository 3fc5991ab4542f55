package preview

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

// A ChainPlan is what several jobs would do, one after another.
type ChainPlan struct {
	Plans []*Plan `json:"jobs"`
	Total Total   `json:"total"`
}

// A Total sums the plans of a chain.
type Total struct {
	Calls    int     `json:"calls"`
	USD      float64 `json:"usd"`
	WorstUSD float64 `json:"worst_usd"`
	Seconds  float64 `json:"seconds"`
}

func (t *Total) add(p *Plan) {
	t.Calls, t.USD, t.WorstUSD = t.Calls+p.Answer.Calls, t.USD+p.Cost.USD, t.WorstUSD+p.Cost.WorstUSD
	if p.Time != nil {
		t.Seconds += p.Time.Seconds
	}
}

// A forecast is a tab as the jobs so far would leave it, with a stand-in for each answer to come.
type forecast struct {
	grid     *grid.Grid
	expected map[table.Place]bool
}

// PlanChain plans jobs in the order of [job.Chain]. It takes every answer to come for
// one that differs from the others and meets any condition, so it counts the most calls.
func PlanChain(ctx context.Context, surveys []*Survey, l *ledger.Ledger, options PlanOptions) (*ChainPlan, error) {
	type tab struct {
		source string
		id     int64
	}
	chain, forecasts := &ChainPlan{}, map[tab]forecast{}
	for _, read := range surveys {
		s, where := *read, tab{read.Source, read.sourceTab().ID}
		before := forecasts[where]
		if before.grid != nil {
			layout, err := table.Locate(s.Job, before.grid)
			if err != nil {
				return nil, err
			}
			if layout.Expect(before.grid, before.expected); !s.Job.Grouped() {
				s.Grid, s.Layout = before.grid, layout
			} else if s.Grid, s.Layout, err = s.Layout.Regroup(s.Grid, before.grid, layout); err != nil {
				return nil, err
			}
		}
		p, err := MakePlan(ctx, &s, l, options)
		if err != nil {
			return nil, err
		}
		chain.Plans = append(chain.Plans, p)
		chain.Total.add(p)
		if s.Job.Grouped() { // it leaves its source as it is
			continue
		}
		if forecasts[where], err = s.forecast(before.expected, options); err != nil {
			return nil, err
		}
	}
	return chain, nil
}

func (s *Survey) forecast(earlier map[table.Place]bool, options PlanOptions) (forecast, error) {
	after := forecast{grid: &grid.Grid{Tab: s.Grid.Tab, Rows: slices.Clone(s.Grid.Rows)}, expected: map[table.Place]bool{}}
	maps.Copy(after.expected, earlier)
	var headings []grid.Change
	columns := s.Layout.NewColumns(s.Grid)
	for i, name := range columns.Names {
		headings = append(headings, grid.Change{Column: columns.At + i, Cell: grid.TextCell(name)})
	}
	after.grid.Put(s.Grid.Row(s.Layout.Header).With(headings))
	layout, err := table.Locate(s.Job, after.grid)
	if err != nil {
		return after, err
	}
	answers, answered := map[table.AnswerKey][]grid.Cell{}, 0
	for row, v := range s.Rows(options.Refresh) {
		if !v.Wanted() || options.Limit > 0 && answered == options.Limit {
			continue
		}
		if answered++; answers[v.Key] == nil {
			answers[v.Key] = standIns(s.Job.Outputs, row.Index)
		}
		changes := layout.Answer(row, v, table.Outcome{Cells: answers[v.Key]})
		for _, change := range changes {
			after.expected[table.Place{Row: row.Index, Column: change.Column}] = slices.Contains(layout.Outputs, change.Column)
		}
		after.grid.Put(row.With(changes))
	}
	return after, nil
}

// standIns are about as many tokens long as the answers are guessed to be.
func standIns(outputs []job.Output, row int) (cells []grid.Cell) {
	for _, o := range outputs {
		text := fmt.Sprintf("<%s #%d>", o.Name, row+1)
		if o.Type == job.Text {
			text += strings.Repeat("·", max(0, guessedText-int(guessTokens(text))))
		}
		cells = append(cells, grid.TextCell(text))
	}
	return cells
}
