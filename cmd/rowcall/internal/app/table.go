package app

import (
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	mostPageRows = 500
	longestCell  = 300 // characters; a row's details have the rest
)

type tableRequest struct {
	Tab           string
	Filter        table.State
	Offset, Limit int
	Reload        bool
}

type tablePage struct {
	Version int                 `json:"version"`
	Tab     string              `json:"tab"`
	Columns []column            `json:"columns"`
	Total   int                 `json:"total"` // of the rows that pass the filter
	Counts  map[table.State]int `json:"counts"`
	Rows    []tableRow          `json:"rows"`
	Running bool                `json:"running"`
	Problem *problem.Problem    `json:"problem,omitempty"`
}

type tableRow struct {
	Row   int         `json:"row"` // from 1
	State table.State `json:"state"`
	Cells []string    `json:"cells"`
	Error string      `json:"error,omitempty"`
}

func (w *work) tablePage(c call, request tableRequest) (*tablePage, error) {
	page := &tablePage{Rows: []tableRow{}, Running: w.runs.active()}
	if request.Reload {
		w.rereads.drop()
	}
	return page, w.look(c, request.Tab, request.Reload, func(s *snapshot) error {
		page.Version, page.Tab, page.Columns, page.Counts, page.Problem = w.view.version, s.grid.Title, s.columns, s.counts(), s.problem.For(c.reader)
		for at, state := range s.states {
			if request.Filter != "" && request.Filter != "all" && request.Filter != state {
				continue
			}
			if page.Total++; page.Total > request.Offset && len(page.Rows) < min(request.Limit, mostPageRows) {
				page.Rows = append(page.Rows, s.tableRow(at, c.reader))
			}
		}
		return nil
	})
}

func (s *snapshot) counts() map[table.State]int {
	counts := map[table.State]int{}
	for _, state := range []table.State{table.Done, table.Edited, table.Stale, table.Error, table.Skipped, table.Withdrawn, table.Waiting, table.Remaining, queued} {
		counts[state] = 0
	}
	for _, state := range s.states {
		counts[state]++
	}
	delete(counts, "")
	counts["all"] = len(s.states)
	return counts
}

func (s *snapshot) tableRow(at int, reader words.Reader) tableRow {
	row := s.rows[at]
	shown := tableRow{Row: row.Index + 1, State: s.states[at], Cells: make([]string, len(s.columns))}
	for i, c := range s.columns {
		shown.Cells[i] = cut(row.At(c.index).Shown)
	}
	if shown.State == table.Error {
		shown.Error = s.faultOf(row, reader)
	}
	return shown
}

func (s *snapshot) faultOf(row grid.Row, reader words.Reader) string {
	return s.survey.Layout.Judge(row, table.Scope{All: true, Reader: reader}).Fault()
}

func cut(text string) string {
	n := 0
	for at := range text {
		if n++; n > longestCell {
			return text[:at] + "…"
		}
	}
	return text
}

type errorPlace struct {
	Row    int    `json:"row"`
	Status string `json:"status"`
	Number int    `json:"number"` // among the rows in error, from 1
	Count  int    `json:"count"`
}

// nextError goes round to the first after the last. With no row in error it returns nil.
func (w *work) nextError(c call, request struct{ After int }) (next *errorPlace, _ error) {
	err := w.look(c, "", false, func(s *snapshot) error {
		count := 0
		for at, state := range s.states {
			if state != table.Error {
				continue
			}
			if count++; next == nil || next.Row <= request.After && s.rows[at].Index >= request.After {
				next = &errorPlace{Row: s.rows[at].Index + 1, Status: s.faultOf(s.rows[at], c.reader), Number: count}
			}
		}
		if next != nil {
			next.Count = count
		}
		return nil
	})
	return next, err
}
