// Package csvfile puts a CSV or TSV file behind [grid.Book]. The file is read once, edited in
// memory and replaced whole from time to time; every byte but those of the edited cells is kept.
package csvfile

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/grid/memtab"
	"github.com/rowcall/rowcall/internal/words"
)

// Options say how to read a file and where to write it.
type Options struct {
	Encoding string // UTF-8 if empty; a byte order mark overrides it
	Out      string // a copy to write, leaving the file itself alone
	Targets  []Target
	// Memory, if set, stands for the file on disk: it is read from there, and saved there unless there is a copy.
	Memory *string
	// Carrier, if set, lets a copy go on when it is no longer just the source filled in.
	Carrier grid.Carrier
	// Rewrote, if set, reports whether it was rowcall that replaced a cell of the file's in the copy.
	Rewrote func(was, now grid.Row, column int) bool

	// What the job says of the header, if there is a job. It settles the separator.
	Inputs    []string // the headings that it must have
	Own       []string // those of the columns that the job writes
	HeaderRow int      // from 1; 0 if it is to be found
}

// A File is a [grid.Book] with the id 0 for its own tab, and a tab for each [Target]. It is safe for concurrent use.
type File struct {
	title   string
	opts    Options
	targets []*targetTab
	escapes atomic.Int64
	turn    chan struct{} // full while someone uses the fields below, which may take a wait

	path         string       // the file that doc and tab came from
	version      disk.Version // of path, when it was last read or saved
	newCopy      string       // where the first save goes, if not to path
	memory       *string      // stands for path
	source       string       // the content that the copy at path is made again from, until that is saved
	doc          *document
	tab          *memtab.Book // which edits doc
	padTo        int          // the width that an edit gives a record
	fit          bool         // doc has passed checkFit
	decimalComma func() bool  // whether doc has them, once it is fit
	sourceComma  bool         // a target's source has them
	appends      grid.Turn    // a load ends a turn too

	writersOf func(*os.File) disk.Writers
	replaced  []*replacedFile
	carried   bool // rows were carried over from one of those, and Apply has yet to say so

	unsaved int // edits to rows since version
	pace    disk.Pace
	moved   bool // the file was reloaded, and Apply has yet to say so
	dropped bool // a reload lost edits, and Release has yet to say so
}

// Open reads a file. It needs leave to write only if there is a copy to make.
func Open(path string, opts Options) (*File, error) {
	f := &File{title: filepath.Base(path), opts: opts, writersOf: disk.WritersOf, path: path, memory: opts.Memory, turn: make(chan struct{}, 1)}
	err := f.load()
	if err == nil && opts.Out != "" {
		err = f.openCopy(opts.Out)
	}
	if err == nil {
		err = f.openTargets(path)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Escaped counts the cells written with a reference, such as &#128512;, for a character that the encoding lacks.
func (f *File) Escaped() int {
	n := int(f.escapes.Load())
	_ = f.eachTarget(func(_ int64, t *File) error { n += t.Escaped(); return nil })
	return n
}

// use runs work alone, on the file as it now is.
func (f *File) use(ctx context.Context, work func() error) error {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := f.refresh(ctx); err != nil {
		return err
	}
	return work()
}

// InMemory implements [grid.Reader].
func (f *File) InMemory() bool { return true }

// Tabs implements [grid.Reader].
func (f *File) Tabs(ctx context.Context) (tabs []grid.Tab, err error) {
	err = f.use(ctx, func() error {
		tabs, err = f.allTabs(ctx)
		return err
	})
	return tabs, err
}

// Read implements [grid.Reader]. Every cell is text, and edits show before they are saved.
func (f *File) Read(ctx context.Context, tab int64, areas ...grid.Area) (g *grid.Grid, err error) {
	if f.targetFile(tab) != nil {
		return f.readTarget(ctx, tab, areas)
	}
	err = f.use(ctx, func() error {
		g, err = f.tab.Read(ctx, tab, areas...)
		return err
	})
	return g, err
}

// AddColumns implements [grid.Book], and saves at once. A file cannot hide a column.
func (f *File) AddColumns(ctx context.Context, columns grid.NewColumns) error {
	if t := f.targetFile(columns.Tab); t != nil {
		f = t
	}
	return f.use(ctx, func() error {
		if !f.moved && columns.Header < len(f.doc.records) {
			if err := f.addColumns(ctx, columns); err != nil || !f.moved {
				return err
			}
		}
		f.moved = false
		return fmt.Errorf("add columns to %s: %w", f.title, disk.ErrChanged)
	})
}

func (f *File) addColumns(ctx context.Context, columns grid.NewColumns) error {
	if err := f.checkFit(ctx, columns.Header); err != nil {
		return err
	}
	f.padTo = 0
	before, _ := f.tab.Tabs(ctx)
	if err := f.tab.AddColumns(ctx, columns); err != nil {
		return err
	}
	if after, _ := f.tab.Tabs(ctx); after[0].Width == before[0].Width {
		return nil // an earlier request added them
	}
	return f.save(ctx)
}

// Check refuses what the first write below a header would refuse in the file's content.
func (f *File) Check(ctx context.Context, header int) error {
	return f.use(ctx, func() error {
		if header >= len(f.doc.records) { // it has been saved shorter meanwhile
			return disk.ChangedWhileRead(f.title)
		}
		return f.checkContent(header)
	})
}

func (f *File) checkContent(header int) error {
	if err := f.doc.checkRows(f.path, header, f.opts.Own); err != nil {
		return err
	}
	headings := f.doc.headings(header)
	return f.doc.checkRoom(f.path, header, len(headings)+len(f.opts.Own)-count(f.opts.Own, headings))
}

// checkFit refuses a file that cannot take answers, at the first write rather than the first save.
func (f *File) checkFit(ctx context.Context, header int) error {
	if f.fit {
		return nil
	}
	if err := f.checkContent(header); err != nil {
		return err
	}
	if !f.savesToMemory() {
		if err := disk.CheckWritable(f.target()); err != nil {
			return err
		}
		if err := f.checkWriters(ctx); err != nil {
			return err
		}
	}
	f.fit = true
	f.decimalComma = sync.OnceValue(func() bool { return f.doc.usesDecimalComma(header, f.opts.Own, f.sourceComma) })
	return nil
}

// Apply implements [grid.Book]. Edits are lost if someone saves the file before they are saved
// themselves. Apply then reports Moved, and the next Read shows what is missing.
func (f *File) Apply(ctx context.Context, batch grid.Batch) (applied grid.Applied, err error) {
	if t := f.targetFile(batch.Known.ID); t != nil {
		f = t
	}
	err = f.use(ctx, func() error {
		defer func() {
			if f.carried && err == nil {
				f.carried = false
				applied.Notes = append(applied.Notes, words.New("csv.still_appending", "another program has %s open and adds rows to it; "+
					"rowcall keeps those that arrive during the run, but later ones are lost until that program opens the file again", f.title))
			}
		}()
		if !f.moved && batch.Header < len(f.doc.records) {
			if applied, err = f.apply(ctx, batch); err != nil || !f.moved {
				return err
			}
		}
		applied, f.moved = grid.Applied{Moved: true}, false
		return nil
	})
	return applied, err
}

func (f *File) apply(ctx context.Context, batch grid.Batch) (grid.Applied, error) {
	if err := f.checkFit(ctx, batch.Header); err != nil {
		return grid.Applied{}, err
	}
	edit := batch.Edit
	batch.Edit = func(row grid.Row) []grid.Change { return f.realChanges(row, edit(row)) }
	f.padTo = f.doc.width(batch.Header)
	applied, err := f.tab.Apply(ctx, batch)
	if err == nil && f.saveDue() {
		err = f.save(ctx)
	}
	return applied, err
}

// realChanges shows each cell as the file will, and leaves out the changes that would only respell one.
func (f *File) realChanges(row grid.Row, changes []grid.Change) []grid.Change {
	var kept []grid.Change
	for _, change := range changes {
		cell, old := &change.Cell, row.At(change.Column)
		fraction := cell.Kind == grid.Number && strings.Contains(cell.Entered, ".")
		if cell.Shown = shownAs(*cell, fraction && f.decimalComma()); cell.Shown != old.Shown {
			kept = append(kept, change)
		}
	}
	return kept
}

// Release implements [grid.Book]: it saves any edits, and a copy even without them. If edits have
// been lost since the last Release it returns a passing error, so that the caller looks again.
func (f *File) Release(ctx context.Context) error {
	return f.use(ctx, func() error {
		var err error
		if f.unsaved > 0 || f.newCopy != "" {
			err = f.save(ctx)
		} else {
			_, err = f.releaseTargets(ctx)
		}
		if err := cmp.Or(f.carryOver(true), err); err != nil {
			return err
		}
		if f.dropped {
			f.dropped = false
			return fmt.Errorf("some answers must be written to %s again: %w", f.title, disk.ErrChanged)
		}
		return nil
	})
}

// Disarm implements [grid.Book].
func (f *File) Disarm(ctx context.Context) error {
	return f.use(ctx, func() error {
		if !f.savesToMemory() {
			disk.RemoveDrafts(f.target())
		}
		for _, t := range f.targets {
			disk.RemoveDrafts(t.Path)
		}
		return nil
	})
}
