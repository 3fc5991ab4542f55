package writeback

import (
	"cmp"
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// Corrections are a person's edits to one job's answers. They belong to no run, and the ledger holds nothing of them.
type Corrections struct {
	Spreadsheet string
	Job         *job.Job // with its lists
	List        []table.Correction
	// Done is told why each was not made, if it was not. After an error any may have been, and it is safe to send them again.
	Done func([]table.Conflict, error)
}

var errOtherSheet = words.New("review.other_sheet", "the job is still running on the table that it had before")

// Correct holds a session only to write the corrections that are waiting. If another holds the spreadsheet, it does nothing.
func (f *Function) Correct(ctx context.Context, spreadsheet string) error {
	s, err := f.beginSession(ctx, spreadsheet, func(*ledger.Spreadsheet) {})
	if s == nil {
		return err
	}
	return s.hold(ctx)
}

// takeCorrections writes any that are waiting, between the turns of the session's runs.
func (s *session) takeCorrections(ctx context.Context) {
	select {
	case c := <-s.fn.Corrections:
		if c.Spreadsheet != s.spreadsheet {
			c.Done(nil, errOtherSheet)
			return
		}
		conflicts, moved, err := s.correct(ctx, c)
		if err = cmp.Or(err, s.book.Release(ctx)); moved || err != nil { // a file says only once that it has changed
			for _, w := range s.writers {
				w.cache.view = nil
			}
		}
		c.Done(conflicts, err)
	default:
	}
}

// correct reads the tab and writes, until every correction has been made or has met a conflict.
func (s *session) correct(ctx context.Context, c Corrections) (conflicts []table.Conflict, moved bool, err error) {
	conflicts, left := make([]table.Conflict, len(c.List)), make([]int, len(c.List))
	for i := range left {
		left[i] = i
	}
	for range maxRereads {
		v, err := s.readToCorrect(ctx, c.Job)
		if err != nil {
			return nil, moved, err
		}
		list := make([]table.Correction, len(left))
		for at, i := range left {
			list[at] = c.List[i]
		}
		rows, found := v.Identify(v.grid).Place(list)
		e := corrector{view: v, met: map[int]int{}}
		for at, i := range left {
			if conflicts[i] = found[at]; found[at] == "" {
				e.add(i, rows[at], list[at])
			}
		}
		unsteady, err := e.write(ctx, s.book)
		if left, moved = e.left(), moved || unsteady; err != nil || len(left) == 0 {
			return conflicts, moved, err
		}
	}
	return nil, true, errUnsteady
}

func (s *session) readToCorrect(ctx context.Context, j *job.Job) (*view, error) {
	tabs, err := s.book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	g, layout, err := table.ReadWhole(ctx, s.book, tabs, j)
	if err != nil {
		return nil, err
	}
	if layout.HasPlanned() {
		layout.TakePlanned(g)
	}
	return &view{Layout: layout, grid: g}, layout.Check(g, table.Scope{})
}

// A corrector is the editor for corrections whose rows one reading has found.
type corrector struct {
	view   *view
	placed []placed
	met    map[int]int // which of them the row at an index was last taken for
}

type placed struct {
	table.Correction // as sighted in this reading
	number           int
	written          bool
}

func (e *corrector) add(number int, row grid.Row, c table.Correction) {
	if changes, _ := e.view.Correct(row, c); len(changes) > 0 {
		c.Seen = table.Sighting{Row: row.Index, Inputs: e.view.Identity(row), Others: e.view.Others(row)}
		e.placed = append(e.placed, placed{Correction: c, number: number})
	}
}

// edit leaves a row that has moved since the reading for the next, since it might be the twin of one that has not.
func (e *corrector) edit(row grid.Row) []grid.Change {
	seen := table.Sighting{Row: row.Index, Inputs: e.view.Identity(row), Others: e.view.Others(row)}
	at := slices.IndexFunc(e.placed, func(p placed) bool { return p.Seen == seen })
	if at < 0 {
		return nil
	}
	changes, _ := e.view.Correct(row, e.placed[at].Correction)
	e.met[row.Index] = at
	return changes
}

func (e *corrector) write(ctx context.Context, book grid.Book) (moved bool, err error) {
	var rows []int
	for _, p := range e.placed {
		rows = append(rows, p.Seen.Row)
	}
	for len(rows) > 0 {
		applied, err := book.Apply(ctx, e.view.batch(rows, e.edit))
		for _, row := range applied.Written {
			if at, met := e.met[row.Index]; met && e.view.Identity(row) == e.placed[at].Seen.Inputs {
				e.placed[at].written = true
			}
		}
		if err != nil || applied.Moved {
			return applied.Moved, err
		}
		rows = rows[applied.Taken:]
	}
	return false, nil
}

// left returns the numbers of the corrections that need another reading.
func (e *corrector) left() (numbers []int) {
	for _, p := range e.placed {
		if !p.written {
			numbers = append(numbers, p.number)
		}
	}
	return numbers
}
