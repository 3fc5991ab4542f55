package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/demo"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/starter"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/csvfile"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// Resolve returns a file's full path, or a spreadsheet's URL or id as it is. It refuses what the app could not open.
func Resolve(target string) (string, error) {
	target = strings.Trim(strings.TrimSpace(target), `"'`) // Explorer copies a path in quotes
	if !local.IsJobFile(target) {
		if sheet, err := job.ParseSource(target); err != nil || sheet.Path == "" {
			return target, err
		}
	}
	path := absolute(target)
	if _, err := os.Stat(path); err != nil {
		return path, problem.New(problem.NotFound, "app.no_file", "cannot open %s (%v); check that it has not been moved or renamed", path, causeOf(err))
	}
	return path, nil
}

type openRequest struct {
	Start
	Fresh bool   // begin a new job, even if the sheet has one
	Sheet string // where the job's file is now, if it has moved
}

func (s *Server) open(c call, request openRequest) (*description, error) {
	w, err := s.workFor(c, request)
	if err != nil {
		return nil, err
	}
	if request.Sheet != "" {
		if err := w.relocate(c, request.Sheet); err != nil {
			return nil, err
		}
	}
	described, err := w.describe(c, none{})
	if err != nil {
		return nil, w.blameMove(err)
	}
	s.mu.Lock()
	w = cmp.Or(s.works[w.id], w) // another page may have opened it meanwhile
	for id, other := range s.works {
		if other != w {
			other.rest()
			if other.show != nil && w.show != nil {
				other.runs.cancel()
				delete(s.works, id)
			}
		}
	}
	s.works[w.id] = w
	s.mu.Unlock()
	w.remember(described)
	described.Notice = s.privacyNotice(c, w)
	return described, nil
}

func (s *Server) workFor(c call, request openRequest) (*work, error) {
	if request.Sample {
		show := demo.NewShow(s.log)
		return &work{Server: s, id: "sample-" + rand.Text(), backend: standIns{show}, show: show, file: jobFile{text: []byte(show.JobFile()), live: true}}, nil
	}
	target, err := Resolve(request.Target)
	if err != nil {
		return nil, err
	}
	if local.IsJobFile(target) {
		return s.workOnJob(target), nil
	}
	if jobs := s.jobsOf(target); len(jobs) > 0 && !request.Fresh {
		return s.workOnJob(jobs[0].Path), nil
	}
	return s.workOnSheet(c, target)
}

// workOnJob gives every page that opens a job file the same work, and so the same run.
func (s *Server) workOnJob(path string) *work {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.works {
		if saved := w.file.savedPath(); saved != "" && realpath.Of(saved) == realpath.Of(path) {
			return w
		}
	}
	return &work{Server: s, id: jobID(path), backend: s.machine, file: jobFile{path: path, live: true}}
}

func jobID(path string) string { return digest("job", realpath.Of(path)) }

// workOnSheet begins a job, or returns the one that has been begun on the sheet and not yet saved.
func (s *Server) workOnSheet(c call, sheet string) (*work, error) {
	source, _ := job.ParseSource(sheet)
	fields := job.Fields{"version": "1", "sheet": source.URL()}
	if source.Path != "" {
		fields["sheet"] = filepath.Base(sheet)
	}
	top, err := s.readTop(c, sheet, fields)
	if err != nil {
		return nil, err
	}
	name := job.NameOf(sheet)
	if source.Path == "" {
		name = top.Title
	}
	if !isCSV(sheet) {
		fields["tab"] = top.Title
	}
	header, _ := table.GuessHeader(top.Rows)
	for _, other := range s.jobsOf(sheet) { // one that has not run has no columns yet
		header.Set(header.Width(), grid.TextCell(other.Name+job.StatusSuffix))
	}
	fields["name"] = starter.FreshName(name, header)
	maps.Copy(fields, s.machine.keys.startingModel())
	text, err := job.Rewrite([]byte(starter.Opening), fields)
	if err != nil {
		return nil, err
	}

	id, _ := local.SourceID(sheet)
	w := &work{Server: s, id: digest("new", id, fields["tab"]), backend: s.machine, file: jobFile{path: filepath.Join(jobFolder(sheet), "job.yaml"), text: text}}
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.works[w.id] != nil && s.works[w.id].file.savedPath() != "" { // that one has since become a job
		w.id = digest(w.id)
	}
	return cmp.Or(s.works[w.id], w), nil
}

// readTop reads the top of the tab that a sheet most likely means. It notes a file's encoding among the fields.
func (s *Server) readTop(ctx context.Context, sheet string, fields job.Fields) (*grid.Grid, error) {
	j := &job.Job{Sheet: sheet}
	source, err := s.machine.source(ctx, j)
	if csvfile.WrongEncoding(err) {
		content, _ := os.ReadFile(sheet) // it has just been read
		if j.Encoding = guessEncoding(content); j.Encoding != "" {
			fields["encoding"] = j.Encoding
			source, err = s.machine.source(ctx, j)
		}
	}
	if err != nil {
		return nil, err
	}
	book := source.Open(source.ID)
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := tabToShow(j, tabs)
	if err != nil {
		return nil, err
	}
	top, err := book.Read(ctx, tab.ID, table.Top(j))
	if named, _ := job.ParseSource(sheet); err != nil || named.TabID != nil || holdsTable(top) {
		return top, err
	}
	shown, _ := titlesOf(j, tabs)
	for _, title := range shown[min(len(shown), 1):min(len(shown), mostCovers+1)] {
		if tab, found := grid.Titled(tabs, title); found && grid.CheckSize(tab) == nil {
			if other, err := book.Read(ctx, tab.ID, table.Top(j)); err == nil && holdsTable(other) {
				return other, nil
			}
		}
	}
	return top, nil
}

// mostCovers is how many tabs of titles and notes may come before the table.
const mostCovers = 3

func holdsTable(top *grid.Grid) bool {
	const fewestRows = 10
	return len(slices.DeleteFunc(slices.Clone(top.Rows), func(row grid.Row) bool { return widthOf(row) == 0 })) >= fewestRows
}
