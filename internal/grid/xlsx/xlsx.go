// Package xlsx puts an Excel workbook behind [grid.Book]. A tab is read when it is first needed and
// edited in memory. From time to time the package splice writes the edits into a new file, which replaces the old.
package xlsx

import (
	"context"
	"hash/fnv"
	"path/filepath"
	"slices"
	"sync"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/grid/xlsx/splice"
	"github.com/rowcall/rowcall/internal/problem"
)

// Options say what a job needs of a workbook.
type Options struct {
	// FindTab picks the job's tab. If it is nil, that is the first.
	FindTab func([]grid.Tab) (grid.Tab, error)
	Inputs  []string // the headings that the job reads there
	Targets []string // the tabs that it adds rows to

	Out       string       // a copy to write, leaving the file itself alone
	Carrier   grid.Carrier // needed with Out, as is IsReceipt
	IsReceipt func(grid.Cell) bool
}

// A Book is a [grid.Book] whose tabs are a workbook's worksheets. It is safe for concurrent use.
type Book struct {
	opts     Options
	pictures sync.Map      // each *zip.File by its address
	turn     chan struct{} // full while someone uses the fields below, which may take a wait

	path    string       // the file that is read
	version disk.Version // of path, when it was last read or saved
	copy    *newCopy     // where the first save goes, if not to path
	file    *workbook
	tabs    []*tab
	appends grid.Turn // the latest turn of any tab
	fit     bool      // the file has passed checkFit since it was read

	unsaved int // edits to rows since version
	pace    disk.Pace
	moved   bool // the file was reloaded, and a write has yet to say so
	dropped bool // a reload lost edits, and Release has yet to say so
}

// Open reads a workbook. It needs leave to write only if there is a copy to make.
func Open(ctx context.Context, path string, opts Options) (*Book, error) {
	for _, title := range opts.Targets {
		if err := splice.CheckTitle(title); err != nil {
			return nil, err
		}
	}
	b := &Book{opts: opts, path: path, turn: make(chan struct{}, 1)}
	if err := b.load(); err != nil {
		return nil, err
	}
	if opts.Out != "" {
		if err := b.openCopy(ctx); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *Book) name() string { return filepath.Base(b.path) }

// use runs work alone, on the file as it now is.
func (b *Book) use(ctx context.Context, work func() error) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !disk.SameStat(b.version.Info, disk.Stat(b.path)) {
		if err := b.reload(ctx); err != nil {
			return err
		}
	}
	return work()
}

// useTab is use for work on one tab.
func (b *Book) useTab(ctx context.Context, id int64, work func(*tab) error) error {
	return b.use(ctx, func() error {
		t, err := b.tab(id)
		if err != nil {
			return err
		}
		return work(t)
	})
}

// list adds a tab that has yet to be read. Its id comes from its title, because programs renumber tabs when they save.
func (b *Book) list(title string, hidden bool) *tab {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(title))
	id := int64(hash.Sum32())
	for slices.ContainsFunc(b.tabs, func(t *tab) bool { return t.id == id }) {
		id++
	}
	t := &tab{id: id, title: title, hidden: hidden}
	b.tabs = append(b.tabs, t)
	return t
}

// tab returns a tab with its cells.
func (b *Book) tab(id int64) (*tab, error) {
	at := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.id == id })
	if at < 0 {
		return nil, problem.New(problem.NotFound, "xlsx.tab_gone", "%s no longer has the job's tab, or it was renamed; check the job's tab, and run again", b.name())
	}
	t := b.tabs[at]
	if t.cells == nil {
		content, err := b.file.readSheet(t.title)
		if err != nil {
			return nil, err
		}
		for _, p := range content.pictures {
			b.pictures.Store(p.address, p.file)
		}
		t.hold(content)
	}
	return t, nil
}

// listed gives a tab that has not been read Excel's full height, since the size that a file declares is often wrong.
func (b *Book) listed() []grid.Tab {
	tabs := make([]grid.Tab, len(b.tabs))
	for i, t := range b.tabs {
		if tabs[i] = (grid.Tab{ID: t.id, Title: t.title, Hidden: t.hidden, Height: excelize.TotalRows, Width: 1}); t.cells != nil {
			tabs[i].Height, tabs[i].Width = t.cells.Size()
		}
	}
	return tabs
}

func (b *Book) findTab() (grid.Tab, error) {
	if b.opts.FindTab == nil {
		return b.listed()[0], nil
	}
	return b.opts.FindTab(b.listed())
}

// InMemory implements [grid.Reader].
func (b *Book) InMemory() bool { return true }

// Tabs implements [grid.Reader].
func (b *Book) Tabs(ctx context.Context) (tabs []grid.Tab, err error) {
	err = b.use(ctx, func() error {
		if own, unknown := b.findTab(); unknown == nil {
			_, err = b.tab(own.ID)
		}
		tabs = b.listed()
		return err
	})
	return tabs, err
}

// Read implements [grid.Reader]. Edits show before they are saved.
func (b *Book) Read(ctx context.Context, id int64, areas ...grid.Area) (g *grid.Grid, err error) {
	err = b.useTab(ctx, id, func(t *tab) error {
		g = t.read(ctx, areas...)
		return nil
	})
	return g, err
}
