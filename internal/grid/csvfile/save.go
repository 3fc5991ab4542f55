package csvfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/grid/memtab"
)

// load reads the file. Unless its content is what was last read or saved, that
// takes the place of everything in memory.
func (f *File) load() error {
	if f.memory != nil {
		return f.loadMemory()
	}
	var content strings.Builder
	found, err := disk.Read(f.path, &content)
	if err != nil {
		return err
	}
	if found.Sum == f.version.Sum {
		f.version = found
		return nil
	}
	doc, err := parse(f.path, content.String(), f.opts)
	if err == nil && f.source != "" {
		doc, err = f.carry(doc)
	}
	if err != nil {
		return err
	}
	f.moved, f.dropped = f.version.Info != nil, f.dropped || f.unsaved > 0
	f.version = found
	f.hold(doc)
	if f.source != "" {
		f.unsaved++
	}
	return nil
}

func (f *File) hold(doc *document) {
	f.doc, f.fit, f.unsaved = doc, false, 0
	f.tab = memtab.On(f.title, lines{f}, doc.widest)
	f.appends++
}

// refresh takes in what someone else has saved.
func (f *File) refresh(ctx context.Context) error {
	if err := f.carryOver(false); err != nil {
		return err
	}
	if f.memory != nil || disk.SameStat(f.version.Info, disk.Stat(f.path)) {
		return nil
	}
	return f.reload(ctx)
}

func (f *File) reload(ctx context.Context) error {
	if err := disk.AwaitQuiet(ctx, f.path); err != nil {
		return cmp.Or(f.checkWriters(ctx), err)
	}
	return f.load()
}

func (f *File) target() string { return cmp.Or(f.newCopy, f.path) }

func (f *File) saveDue() bool {
	return f.pace.Due(f.unsaved, len(f.doc.records))
}

// save writes the edits out. If someone else has saved first it reloads instead, which drops them.
func (f *File) save(ctx context.Context) error {
	if lost, err := f.releaseTargets(ctx); lost || err != nil {
		return err
	}
	if f.savesToMemory() {
		return f.saveMemory()
	}
	if err := f.checkWriters(ctx); err != nil {
		return err
	}
	start := time.Now()
	if err := checkBytes(f.path, f.doc.size()); err != nil {
		return err
	}
	like := f.version.Info
	if info := disk.Stat(f.path); info != nil && f.memory == nil {
		like = info // its mode may have changed
	}
	old := f.holdOld()
	saved, err := disk.ReplaceWith(f.target(), f.doc.write, like, f.targetUnchanged)
	if old != nil && err == nil {
		f.watch(old)
	} else if old != nil {
		_ = old.Close()
	}
	switch {
	case errors.Is(err, disk.ErrChanged) && f.newCopy != "":
		return disk.CreatedMeanwhile(f.newCopy)
	case errors.Is(err, disk.ErrChanged):
		if err := f.reload(ctx); err != nil || f.unsaved == 0 {
			return err
		}
		fallthrough // it was only touched, so the edits stand for the next try
	case err != nil:
		return fmt.Errorf("save %s: %w", filepath.Base(f.target()), err)
	}
	f.path, f.newCopy, f.version, f.unsaved = f.target(), "", saved, 0
	f.memory, f.source = nil, ""
	f.pace.Saved(start)
	if f.opts.Carrier != nil {
		f.opts.Carrier.Saved()
	}
	return nil
}

func (f *File) targetUnchanged() bool {
	if f.newCopy != "" {
		return disk.Absent(f.newCopy)
	}
	return f.version.IsAt(f.path)
}
