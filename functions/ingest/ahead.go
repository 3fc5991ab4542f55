package ingest

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/table"
)

// A trigger needs the list of tabs, the job and its rows, and the quota has few reads. So it
// guesses where the rows are, reads them with the job, and reads again only if it guessed wrong.

// tabsTTL is how long a trigger may miss a new tab, which would make a job that names none ambiguous.
const tabsTTL = time.Minute

// A guess is where a job and its rows are likely to be.
type guess struct {
	tabs     []grid.Tab
	listedAt time.Time
	job      *job.Job
	rows     grid.Tab
}

// A foundJob is a job as it stands, with a reader that may have its rows already.
type foundJob struct {
	*job.Job
	book grid.Reader
	tabs []grid.Tab
}

// findJob reads a request's job. It goes by the job's latest trigger, as long as that leads to the same tabs.
func (f *Function) findJob(ctx context.Context, request api.Request) (foundJob, error) {
	book := f.shared(request.Spreadsheet)
	if stored, known := f.guesses.Load(request.Ref()); known && time.Since(stored.(*guess).listedAt) < tabsTTL {
		last := stored.(*guess)
		excerpts, err := book.ReadTabs(ctx, last.areas(request))
		if err != nil {
			return foundJob{}, err
		}
		if tabs, same := last.tabsIn(excerpts); same {
			found, err := readJob(ctx, grid.WithExcerpts(book, excerpts), tabs, request)
			if err == nil && !found.LacksList() && found.worksOn(last.rows) {
				return found, nil
			}
		}
	}

	next := &guess{listedAt: time.Now(), job: &job.Job{}}
	var err error
	if next.tabs, err = book.Tabs(ctx); err != nil {
		return foundJob{}, err
	}
	if stored, known := f.guesses.Load(request.Ref()); known {
		next.job = stored.(*guess).job
	}
	if next.rows, err = table.FindTab(next.job, next.tabs); err != nil && len(next.tabs) > 0 {
		next.rows = next.tabs[0]
	}
	excerpts, err := book.ReadTabs(ctx, next.areas(request))
	if err != nil {
		return foundJob{}, err
	}
	found, err := readJob(ctx, grid.WithExcerpts(book, excerpts), next.tabs, request)
	if err == nil {
		f.remember(request, next, found)
	}
	return found, err
}

func readJob(ctx context.Context, book grid.Reader, tabs []grid.Tab, request api.Request) (foundJob, error) {
	j, err := table.ReadJob(ctx, book, tabs, request.Job)
	return foundJob{j, book, tabs}, err
}

func (j foundJob) worksOn(tab grid.Tab) bool {
	meant, err := table.FindTab(j.Job, j.tabs)
	return err == nil && meant.ID == tab.ID
}

// remember keeps a guess for the job's next triggers. Once its list of tabs is too old, it still says which to read.
func (f *Function) remember(request api.Request, g *guess, found foundJob) {
	ref := request.Ref()
	g.job = found.Job
	if g.rows, _ = table.FindTab(found.Job, found.tabs); found.LacksList() { // whose tab is found by the list of tabs
		g.listedAt = time.Time{}
	}
	f.guesses.Store(ref, g)
	time.AfterFunc(time.Hour, func() { f.guesses.CompareAndDelete(ref, g) })
}

// areas returns what a trigger will read first of each tab, if the guess is right.
func (g *guess) areas(request api.Request) map[int64][]grid.Area {
	areas := map[int64][]grid.Area{}
	if jobs, err := table.TabNamed(job.Tab, g.tabs); err == nil {
		areas[g.rows.ID], _ = firstAreas(g.rows, g.job, request)
		areas[jobs.ID] = []grid.Area{grid.FirstPage(jobs)}
	}
	return areas
}

// tabsIn returns the guess's tabs with the sizes that they have now, if the two that were read are as they were.
func (g *guess) tabsIn(excerpts map[int64]grid.Excerpt) (_ []grid.Tab, same bool) {
	tabs, unchanged := slices.Clone(g.tabs), 0
	for i, tab := range tabs {
		if now := excerpts[tab.ID].Grid; now != nil && now.Title == tab.Title && now.Hidden == tab.Hidden {
			tabs[i].Height, tabs[i].Width, unchanged = now.Height, now.Width, unchanged+1
		}
	}
	return tabs, unchanged == 2
}
