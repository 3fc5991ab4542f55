package table

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
)

// Read reads some areas of a tab, which must include [Top], and locates the job in them.
func Read(ctx context.Context, book grid.Reader, tab int64, j *job.Job, areas ...grid.Area) (*grid.Grid, *Layout, error) {
	g, err := book.Read(ctx, tab, areas...)
	if err != nil {
		return nil, nil, err
	}
	l, err := locate(j, g, !slices.ContainsFunc(areas, func(a grid.Area) bool { return a.Top == 0 && a.Bottom >= g.Height }))
	if err != nil {
		return nil, nil, err
	}
	return g, l, nil
}

// ReadRows is Read for the header and the rows at these indexes.
func ReadRows(ctx context.Context, book grid.Reader, tab int64, j *job.Job, rows []int) (*grid.Grid, *Layout, error) {
	return Read(ctx, book, tab, j, append(grid.RowsAt(rows), Top(j))...)
}

// ReadWhole finds a job's tab among a book's, reads all of it while it holds still, and locates the job in it.
// For a grouped job it goes on to the target, and returns that as [Groups.Read] does.
func ReadWhole(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job) (*grid.Grid, *Layout, error) {
	return readSteady(ctx, book, tabs, j, func(tab grid.Tab) (*grid.Grid, bool, error) { return grid.Scan(ctx, book, tab) })
}

// ReadUsed is ReadWhole for a caller that only judges rows by this job, and so can do without its [Unused] columns.
func ReadUsed(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job) (*grid.Grid, *Layout, error) {
	return readSteady(ctx, book, tabs, j, func(tab grid.Tab) (*grid.Grid, bool, error) {
		g, steady, _, err := Scan(ctx, book, tab, j)
		return g, steady, err
	})
}

func readSteady(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job, scan func(grid.Tab) (*grid.Grid, bool, error)) (*grid.Grid, *Layout, error) {
	tab, err := FindTab(j, tabs)
	if err != nil {
		return nil, nil, err
	}
	g, steady, err := scan(tab)
	if err != nil {
		return nil, nil, err
	}
	if !steady {
		return nil, nil, moving(tab.Title)
	}
	l, err := Locate(j, g)
	if err == nil && j.Grouped() {
		return readGrouped(ctx, book, tabs, j, g, l)
	}
	return g, l, err
}

func moving(tab string) error {
	return problem.New(problem.Unsettled, "table.moving", "the rows of tab %q keep moving while they are read; try again when nobody is sorting or inserting", tab)
}

// ErrNoJobsTab means that a spreadsheet keeps no jobs.
var ErrNoJobsTab = problem.New(problem.NotFound, "table.no_jobs_tab", "the spreadsheet has no %q tab; add one, with a row for each job", job.Tab)

// ReadJobs reads the tab in which a spreadsheet keeps its jobs.
func ReadJobs(ctx context.Context, book grid.Reader, tabs []grid.Tab) (*grid.Grid, error) {
	tab, err := TabNamed(job.Tab, tabs)
	if problem.Is(err, problem.NotFound) {
		return nil, ErrNoJobsTab
	} else if err != nil {
		return nil, err
	}
	jobs, _, err := grid.Scan(ctx, book, tab)
	return jobs, err
}

// ReadJob reads one of the jobs that a spreadsheet keeps.
func ReadJob(ctx context.Context, book grid.Reader, tabs []grid.Tab, name string) (*job.Job, error) {
	jobs, err := ReadJobs(ctx, book, tabs)
	if err != nil {
		return nil, err
	}
	return job.FromTab(jobs, name)
}
