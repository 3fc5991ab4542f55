// Package preview tells the commands and the sidebar what a run would do: where it would work,
// what it would cost, and what it would answer for a sample. It never writes to a sheet.
package preview

import (
	"context"
	"iter"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

const lookupsAtOnce = 2000

// A Survey is one steady reading of a tab, as one job sees it. For a grouped job it is of the target, with a row for every group.
type Survey struct {
	Job    *job.Job
	Source string // what the ledger files the tab's answers under
	Grid   *grid.Grid
	Layout *table.Layout

	Setting Setting // set by a caller that wants to know how long a run takes

	Items      map[int]*table.ItemTab // the target of each output with rows; nil for one that has yet to be made
	ItemsFault error                  // why one of them cannot be used

	tabs []grid.Tab
}

// Read reads every column of the job's tab in a book.
func Read(ctx context.Context, book grid.Reader, source string, j *job.Job) (*Survey, error) {
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	return read(ctx, book, tabs, source, j, true)
}

// ReadUsed is Read for planning, checking or trying this job alone. It may leave out columns that the job does not use.
func ReadUsed(ctx context.Context, book grid.Reader, source string, j *job.Job) (*Survey, error) {
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	return ReadAmong(ctx, book, tabs, source, j)
}

// ReadAmong is ReadUsed for a caller that has listed the book's tabs.
func ReadAmong(ctx context.Context, book grid.Reader, tabs []grid.Tab, source string, j *job.Job) (*Survey, error) {
	return read(ctx, book, tabs, source, j, false)
}

func read(ctx context.Context, book grid.Reader, tabs []grid.Tab, source string, j *job.Job, whole bool) (*Survey, error) {
	j, err := table.ListReader{Book: book, Tabs: tabs}.Read(ctx, j)
	if err != nil {
		return nil, err
	}
	readTab := table.ReadUsed
	if whole {
		readTab = table.ReadWhole
	}
	g, layout, err := readTab(ctx, book, tabs, j)
	if err != nil {
		return nil, err
	}
	s := &Survey{Job: j, Source: source, Grid: g, Layout: layout, tabs: tabs}
	return s, s.readItems(ctx, book)
}

// For returns the same reading as another job on the same tab sees it.
func (s *Survey) For(j *job.Job) (*Survey, error) {
	tab, err := table.FindTab(j, s.tabs)
	if err != nil {
		return nil, err
	}
	if j.Grouped() != s.Job.Grouped() || !slices.Equal(j.GroupBy, s.Job.GroupBy) || j.Into != s.Job.Into {
		return nil, problem.New(problem.BadJob, "preview.two_groupings", "the jobs do not answer for the same groups; give both the same group_by and into")
	}
	if tab.ID != s.sourceTab().ID {
		return nil, problem.New(problem.BadJob, "preview.two_tabs", "the jobs work on different tabs, %q and %q; give both the same tab", s.sourceTab().Title, tab.Title)
	}
	layout, err := s.Layout.Relocate(j, s.Grid)
	if err != nil {
		return nil, err
	}
	return &Survey{Job: j, Source: s.Source, Grid: s.Grid, Layout: layout, tabs: s.tabs}, nil
}

// sourceTab returns the tab that holds the job's inputs.
func (s *Survey) sourceTab() grid.Tab {
	if groups := s.Layout.Groups(); groups != nil {
		return groups.Source()
	}
	return s.Grid.Tab
}

// Rows yields each row of data with what a run of all rows would make of it.
func (s *Survey) Rows(refresh bool) iter.Seq2[grid.Row, table.Verdict] {
	return func(yield func(grid.Row, table.Verdict) bool) {
		for _, row := range s.Grid.From(s.Layout.First) {
			if v := s.Layout.Judge(row, table.Scope{All: true, Refresh: refresh}); v.State != "" && !yield(row, v) {
				return
			}
		}
	}
}

// Examples returns the prompts of the job's examples, each as [names.Fold] gives it.
func (s *Survey) Examples() map[string]bool {
	prompts := map[string]bool{}
	for _, shot := range s.Job.Template().Shots() {
		prompts[names.Fold(shot.Prompt)] = true
	}
	return prompts
}

// LookUp shows visit the ledger's call for each key in turn, holding only a few at once.
func (s *Survey) LookUp(ctx context.Context, l *ledger.Ledger, keys []table.AnswerKey, visit func(i int, call *ledger.Call)) error {
	done := 0
	for chunk := range slices.Chunk(keys, lookupsAtOnce) {
		calls, _, err := l.Calls(ctx, s.Source, chunk)
		if err != nil {
			return err
		}
		for i := range calls {
			visit(done+i, &calls[i])
		}
		done += len(chunk)
	}
	return nil
}
