package ingest

import (
	"cmp"
	"context"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

const keyPageRows = 100_000

// namedRows are the rows that a request names, in its order.
type namedRows struct {
	tab    grid.Tab
	layout *table.Layout
	rows   []grid.Row
	read   grid.Excerpt // the rows, and the top of the tab
}

// findRows checks the job against the tab's header, and reads no more than it takes to find the named rows.
func findRows(ctx context.Context, book grid.Reader, tab grid.Tab, j *job.Job, request api.Request) (*namedRows, error) {
	if j.Grouped() && request.NamesRows() {
		return nil, job.ErrGroupsNamed
	}
	if request.Keys != nil && j.Key == "" {
		return nil, problem.New(problem.BadRequest, "ingest.job_has_no_key", `the request names keys but job %q has no key; set its "key" to the column that holds them`, j.Name)
	}
	indexes := rowIndexes(request)
	areas, whole := firstAreas(tab, j, request)
	g, layout, err := table.Read(ctx, book, tab.ID, j, areas...)
	if err != nil {
		return nil, err
	}
	if err := layout.Check(g, table.Scope{All: !request.NamesRows() && request.Limit == 0 && !request.Accept, Refresh: request.Refresh}); err != nil {
		return nil, err
	}

	if request.Keys != nil {
		keys := g
		if !whole {
			if keys, err = readColumn(ctx, book, tab, layout.Key); err != nil {
				return nil, err
			}
		}
		if indexes, err = layout.FindKeys(keys, request.Keys); err != nil {
			return nil, err
		}
		if !whole {
			return readNamed(ctx, book, tab, j, indexes, request)
		}
	}
	return newNamedRows(ctx, book, j, g, layout, indexes, request)
}

func rowIndexes(request api.Request) (indexes []int) {
	for _, number := range request.Rows {
		indexes = append(indexes, number-1)
	}
	return indexes
}

// firstAreas returns what findRows reads first, and whether that is the whole tab.
func firstAreas(tab grid.Tab, j *job.Job, request api.Request) (_ []grid.Area, whole bool) {
	if request.Keys != nil && tab.Height <= grid.SmallRows {
		return []grid.Area{grid.Rows(0, grid.End)}, true
	}
	return append(grid.RowsAt(rowIndexes(request)), table.Top(j)), false
}

func readColumn(ctx context.Context, book grid.Reader, tab grid.Tab, column int) (*grid.Grid, error) {
	g := &grid.Grid{Tab: tab}
	for top := 0; top < tab.Height; top += keyPageRows {
		page, err := book.Read(ctx, tab.ID, grid.Area{Top: top, Bottom: top + keyPageRows, Left: column, Right: column + 1})
		if err != nil {
			return nil, err
		}
		g.Rows = append(g.Rows, page.Rows...)
	}
	return g, nil
}

func readNamed(ctx context.Context, book grid.Reader, tab grid.Tab, j *job.Job, indexes []int, request api.Request) (*namedRows, error) {
	g, layout, err := table.ReadRows(ctx, book, tab.ID, j, indexes)
	if err != nil {
		return nil, err
	}
	return newNamedRows(ctx, book, j, g, layout, indexes, request)
}

var errRowsMoved = problem.New(problem.Unavailable, "ingest.rows_moved", "the rows moved while they were being looked up; send the request again")

func newNamedRows(ctx context.Context, book grid.Reader, j *job.Job, g *grid.Grid, layout *table.Layout, indexes []int, request api.Request) (*namedRows, error) {
	named := &namedRows{tab: g.Tab, layout: layout, read: grid.Excerpt{Grid: g, Areas: append(grid.RowsAt(indexes), table.Top(j))}}
	for i, index := range indexes {
		switch row := g.Row(index); {
		case request.Keys != nil && layout.RowKey(row) != table.FoldKey(request.Keys[i]):
			return nil, errRowsMoved
		case index < layout.First:
			return nil, problem.New(problem.BadRequest, "ingest.row_in_header", "row %d is not below the header; rows of data start at %d", index+1, layout.First+1)
		default:
			named.rows = append(named.rows, row)
		}
	}
	return named, layout.Settle(ctx, book, named.rows)
}

// again reads the rows afresh.
func (n *namedRows) again(ctx context.Context, book grid.Reader, j *job.Job, request api.Request) (*namedRows, error) {
	indexes := make([]int, len(n.rows))
	for i, row := range n.rows {
		indexes[i] = row.Index
	}
	named, err := readNamed(ctx, book, n.tab, j, indexes, request)
	if problem.Is(err, errRowsMoved.Code) {
		return findRows(ctx, book, n.tab, j, request)
	}
	return named, err
}

// demand returns what a request asks of a run.
func (n *namedRows) demand(request api.Request) (ledger.Selection, map[string]table.Pick) {
	if !request.Accept {
		return request.Selection(), n.picks(request)
	}
	var ids []string
	for _, row := range n.rows {
		// A blank row has no id, and with none at all, every row would be accepted.
		ids = append(ids, cmp.Or(n.layout.Judge(row, table.Scope{}).ID, "-"))
	}
	return ledger.Accepting(ids...), nil
}

// picks returns the rows that need anything written.
func (n *namedRows) picks(request api.Request) map[string]table.Pick {
	picks := map[string]table.Pick{}
	for _, row := range n.rows {
		v := n.layout.Judge(row, table.Scope{All: true, Refresh: request.Refresh})
		pick := table.Pick{Row: row.Index, Refresh: request.Refresh}
		if request.Redo {
			pick.Redo = v.NextGeneration()
		}
		unmarked := v.State == table.Error && n.layout.Status < 0 || len(n.layout.Rest(row, v)) > 0
		if request.Command || v.Wanted() || v.Pending || unmarked || request.Redo && v.Key.Fingerprint != "" {
			picks[v.ID] = pick
		}
	}
	return picks
}

// statuses says where each row stands, given the picks that the run has yet to deal with.
func (n *namedRows) statuses(request api.Request, pending map[string]table.Pick) []api.RowStatus {
	statuses := make([]api.RowStatus, len(n.rows))
	for i, row := range n.rows {
		v := n.layout.Judge(row, table.Scope{Picks: pending})
		if request.Redo { // which a typed status keeps out, and the caller must not take that for done
			redone := n.layout.Judge(row, table.Scope{Picks: map[string]table.Pick{v.ID: {Redo: v.NextGeneration()}}})
			if redone.Reason == table.TypedStatus {
				v = redone
			}
		}
		status := api.RowStatus{Row: row.Index + 1, Status: string(v.Reported()), Reason: v.Reason}
		switch {
		case v.Wanted():
			status.Status = "queued"
		case v.State == "":
			status.Status, status.Reason = string(table.Skipped), table.BlankInputs
		}
		if request.Keys != nil {
			status.Key = request.Keys[i]
		}
		statuses[i] = status
	}
	return statuses
}
