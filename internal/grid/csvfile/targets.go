package csvfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/problem"
)

// A Target is another file that a job adds rows to. Once it exists it is a further tab, titled
// by its path. It is written where it is, even if the job's own file is written to a copy.
type Target struct {
	Path        string   // absolute, so that it is never the source's title
	Inputs, Own []string // as in [Options]
}

// A targetTab has the id of its place among the targets, counted from 1.
type targetTab struct {
	Target
	file atomic.Pointer[File] // nil until it exists
}

// openTargets refuses a target that is a file with another use, and reads those that exist.
func (f *File) openTargets(source string) error {
	taken := []string{source}
	if f.opts.Out != "" {
		taken = append(taken, f.opts.Out)
	}
	for _, t := range f.opts.Targets {
		if slices.ContainsFunc(taken, func(path string) bool { return sameFile(path, t.Path) }) {
			return problem.New(problem.BadJob, "csv.target_taken", "%s is also the job's sheet, its copy or another of its targets; give into a file of its own", t.Path)
		}
		taken, f.targets = append(taken, t.Path), append(f.targets, &targetTab{Target: t})
	}
	return f.findTargets()
}

func sameFile(a, b string) bool {
	return realpath.Of(a) == realpath.Of(b) || disk.Stat(a) != nil && disk.SameStat(disk.Stat(a), disk.Stat(b))
}

// findTargets reads the targets that have come to exist.
func (f *File) findTargets() error {
	for _, t := range f.targets {
		if t.file.Load() != nil || vacant(t.Path) {
			continue
		}
		file, err := Open(t.Path, Options{Encoding: f.opts.Encoding, Inputs: t.Inputs, Own: t.Own})
		if err != nil {
			return err
		}
		file.sourceComma = f.doc.usesDecimalComma(f.doc.headerWith(f.opts.Inputs), f.opts.Own, false)
		t.file.Store(file)
	}
	return nil
}

// headerWith returns the first record that has all of some headings, or else the first.
func (d *document) headerWith(headings []string) int {
	for index := range min(len(d.records), sampleRecords) {
		if count(headings, d.headings(index)) == len(headings) {
			return index
		}
	}
	return 0
}

// vacant reports whether a path has no file, or one with nothing but a byte order mark and white space.
func vacant(path string) bool {
	info := disk.Stat(path)
	if info == nil || !info.Mode().IsRegular() || info.Size() > 16 {
		return info == nil
	}
	content, err := os.ReadFile(path)
	return err == nil && strings.TrimSpace(strings.TrimPrefix(string(content), byteOrderMark)) == ""
}

// targetFile returns the file of a target's tab, or nil.
func (f *File) targetFile(tab int64) *File {
	if tab < 1 || tab > int64(len(f.targets)) {
		return nil
	}
	return f.targets[tab-1].file.Load()
}

func (f *File) asTarget(id int64, tab grid.Tab) grid.Tab {
	tab.ID, tab.Title = id, f.targets[id-1].Path
	return tab
}

// eachTarget visits the targets that exist, until an error.
func (f *File) eachTarget(visit func(id int64, t *File) error) error {
	for i, t := range f.targets {
		if file := t.file.Load(); file != nil {
			if err := visit(int64(i+1), file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) allTabs(ctx context.Context) ([]grid.Tab, error) {
	if err := f.findTargets(); err != nil {
		return nil, err
	}
	tabs, _ := f.tab.Tabs(ctx)
	err := f.eachTarget(func(id int64, t *File) error {
		own, err := t.Tabs(ctx)
		if err == nil {
			tabs = append(tabs, f.asTarget(id, own[0]))
		}
		return err
	})
	return tabs, err
}

func (f *File) readTarget(ctx context.Context, tab int64, areas []grid.Area) (*grid.Grid, error) {
	g, err := f.targetFile(tab).Read(ctx, 0, areas...)
	if err == nil {
		g.Tab = f.asTarget(tab, g.Tab)
	}
	return g, err
}

// AddTab implements [grid.Appender] for a title that is a target's path, and saves at once.
func (f *File) AddTab(ctx context.Context, tab grid.NewTab) (found grid.Tab, err error) {
	id := int64(1 + slices.IndexFunc(f.targets, func(t *targetTab) bool { return t.Path == tab.Title }))
	if id == 0 {
		return found, fmt.Errorf("add %s: it is not a target of %s", tab.Title, f.title)
	}
	err = f.use(ctx, func() error {
		if f.targetFile(id) == nil && vacant(tab.Title) {
			if err := f.createTarget(tab); err != nil && !errors.Is(err, disk.ErrChanged) {
				return err
			}
		}
		return f.findTargets()
	})
	if err != nil {
		return found, err
	} else if f.targetFile(id) == nil {
		return found, disk.ChangedWhileRead(tab.Title)
	}
	g, err := f.readTarget(ctx, id, nil)
	if err != nil {
		return found, err
	}
	return g.Tab, nil
}

// createTarget writes a header as the source would spell it.
func (f *File) createTarget(tab grid.NewTab) error {
	doc := *f.doc
	doc.records = []string{f.doc.newline()}
	doc.edit(0, 0, tab.Header())
	_ = os.MkdirAll(filepath.Dir(tab.Title), 0o750) // the save says what is wrong
	_, err := disk.ReplaceWith(tab.Title, doc.write, f.version.Info, func() bool { return vacant(tab.Title) })
	return err
}

// releaseTargets comes before each save of the source, so that no row says done while the rows made
// of it are unsaved. If some of those were lost, it drops the source's edits too, and reports that.
func (f *File) releaseTargets(ctx context.Context) (lost bool, err error) {
	err = f.eachTarget(func(_ int64, t *File) error {
		err := t.Release(ctx)
		if errors.Is(err, disk.ErrChanged) {
			lost, err = true, nil
		}
		return err
	})
	if lost {
		f.version = disk.Version{Info: f.version.Info} // so that load takes the file for new
		loadErr := f.load()
		f.dropped, err = true, errors.Join(err, loadErr)
	}
	return lost, err
}
