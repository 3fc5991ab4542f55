package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/demo"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// A work is one job, which may not have been saved yet, with its table and its runs.
type work struct {
	*Server
	id      string
	backend backend
	show    *demo.Show // nil but for the sample
	file    jobFile
	files   openFiles
	rereads rereads
	view    view
	runs    runs
	review  reviewState

	saving      sync.Mutex
	sampleDraft *keptDraft
}

func (s *Server) workNamed(id string) (*work, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.works[id]; w != nil {
		return w, nil
	}
	return nil, problem.New(problem.NotFound, "app.no_work", "this is no longer open; open it again from the start screen")
}

// target is what opens the work again.
func (w *work) target() string {
	v, _ := w.file.read()
	return cmp.Or(w.file.savedPath(), v.sketch().Sheet)
}

// rest frees the memory of a work that no page is likely to be showing.
func (w *work) rest() {
	if !w.runs.active() {
		w.files.drop()
		w.rereads.drop()
		w.view.drop()
	}
}

type description struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind"`
	Name   string   `json:"name"`
	Place  string   `json:"place"`
	Target string   `json:"target"`
	URL    string   `json:"url,omitempty"`
	Tabs   []string `json:"tabs"`
	Tab    string   `json:"tab"`
	Job    struct {
		namedJob
		Saved bool `json:"saved"`
	} `json:"job"`
	Jobs   []namedJob `json:"jobs"`
	Notice string     `json:"notice,omitempty"` // to show before anything is sent
}

func (w *work) describe(c call, _ none) (*description, error) {
	v, err := w.file.read()
	if err != nil {
		return nil, err
	}
	j := v.sketch()
	source, tabs, err := w.openBook(c, v)
	if err != nil {
		return nil, err
	}
	tab, err := tabToShow(j, tabs)
	if err != nil {
		return nil, err
	}
	d := &description{ID: w.id, Kind: "file", Name: filepath.Base(j.Sheet), Place: filepath.Dir(j.Sheet), Target: j.Sheet, Tab: tab.Title, Jobs: []namedJob{}}
	d.Tabs, _ = titlesOf(j, tabs)
	d.Job.Name, d.Job.Path, d.Job.Saved = v.fields["name"], w.file.savedPath(), v.live
	if w.show != nil {
		d.Kind, d.Name, d.Place, d.Target = "sample", tab.Title, "", ""
		return d, nil
	}
	if sheet, _ := job.ParseSource(j.Sheet); sheet.Path == "" {
		d.Kind, d.Name, d.URL, d.Place = "sheets", cmp.Or(titleOf(c, source), tab.Title), sheet.URL(), sheet.URL()
	}
	d.Jobs = w.jobsOf(j.Sheet)
	if d.Job.Saved && !slices.Contains(d.Jobs, d.Job.namedJob) {
		d.Jobs = append(d.Jobs, d.Job.namedJob)
	}
	slices.SortFunc(d.Jobs, func(a, b namedJob) int { return cmp.Compare(a.Path, b.Path) })
	return d, nil
}

// titleOf returns a spreadsheet's name, or nothing if it cannot be had.
func titleOf(ctx context.Context, source local.Source) (title string) {
	if book, ok := source.Open(source.ID).(interface {
		Title(context.Context) (string, error)
	}); ok {
		title, _ = book.Title(ctx)
	}
	return title
}

func (w *work) remember(d *description) {
	entry := recent{Target: d.Target, Sheet: d.Target, Name: d.Name, Place: d.Place, Kind: d.Kind, Opened: time.Now()}
	if d.Job.Saved {
		entry.Target, entry.Job = d.Job.Path, d.Job.Name
	}
	if w.show == nil {
		w.Server.remember(entry)
	}
}

func isCSV(sheet string) bool {
	source, _ := job.ParseSource(sheet)
	return source.IsCSV()
}

// titlesOf returns the tabs that a job could run on, and those that could hold a list. A CSV file has neither.
func titlesOf(j *job.Job, tabs []grid.Tab) (shown, all []string) {
	shown, all = []string{}, []string{}
	for _, tab := range tabs {
		if isCSV(j.Sheet) || slices.Contains([]string{job.Tab, job.DraftsTab, job.AccessTab}, names.Fold(tab.Title)) {
			continue
		}
		if all = append(all, tab.Title); !tab.Hidden {
			shown = append(shown, tab.Title)
		}
	}
	return shown, all
}

// tabToShow is the job's tab or, if that is in doubt, the first.
func tabToShow(j *job.Job, tabs []grid.Tab) (grid.Tab, error) {
	tab, err := table.FindTab(j, tabs)
	if shown, _ := titlesOf(j, tabs); err != nil && tab.Title == "" && len(shown) > 0 {
		return table.TabNamed(shown[0], tabs)
	}
	return tab, err
}

// openBook opens a version's sheet, whatever faults its job has.
func (w *work) openBook(ctx context.Context, v version) (local.Source, []grid.Tab, error) {
	var source local.Source
	j, err := v.job()
	if err == nil {
		source, err = w.source(ctx, v, j)
	}
	if err != nil {
		if source, err = w.source(ctx, v, v.sketch()); err != nil {
			return source, nil, err
		}
	}
	tabs, err := source.Open(source.ID).Tabs(ctx)
	return source, tabs, err
}

// survey reads all of a version's tab afresh, as the commands do.
func (w *work) survey(ctx context.Context, v version) (*preview.Survey, local.Source, error) {
	j, err := v.job()
	if err != nil {
		return nil, local.Source{}, err
	}
	source, err := w.source(ctx, v, j)
	if err != nil {
		return nil, source, err
	}
	s, err := source.Survey(ctx, j)
	if err == nil {
		s.Setting = source.Setting(j, "")
	}
	return s, source, err
}

// sourceAndLists also returns the job with the lists that it keeps in files.
func (w *work) sourceAndLists(ctx context.Context, v version, j *job.Job) (local.Source, *job.Job, error) {
	source, err := w.source(ctx, v, j)
	if err == nil {
		j, err = source.WithLists(ctx, j)
	}
	return source, j, err
}

// source keeps a file open, since a large one is slow to parse. It reads the disk again by itself when that changes.
func (w *work) source(ctx context.Context, v version, j *job.Job) (local.Source, error) {
	if sheet, _ := job.ParseSource(j.Sheet); sheet.Path != "" {
		return w.files.get(j, func() (local.Source, error) { return w.backend.source(ctx, j) })
	}
	source, err := w.backend.source(ctx, j)
	if v.typing {
		source = w.rereads.through(source)
	}
	return source, err
}
