package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/grid/xlsx/splice"
	"github.com/rowcall/rowcall/internal/problem"
)

// load reads the file. Unless its content is what was last read or saved, that takes the place of everything in memory.
func (b *Book) load() error {
	var content bytes.Buffer
	found, err := disk.Read(b.path, &content)
	if err != nil {
		return err
	}
	if found.Sum == b.version.Sum {
		b.version = found
		return nil
	}
	file, err := openWorkbook(b.path, content.Bytes())
	if err != nil {
		return err
	}
	b.moved, b.dropped = b.version.Info != nil, b.dropped || b.unsaved > 0
	b.version = found
	b.start(file)
	return nil
}

// start drops all edits.
func (b *Book) start(file *workbook) {
	b.file, b.tabs, b.unsaved, b.fit = file, nil, 0, false
	for _, entry := range file.sheets {
		b.list(entry.Title, entry.State != "" && entry.State != "visible")
	}
}

// reload takes in what someone else has saved.
func (b *Book) reload(ctx context.Context) error {
	if err := disk.AwaitQuiet(ctx, b.path); err != nil {
		return err
	}
	before := b.version.Sum
	if err := b.load(); err != nil || b.copy == nil || b.version.Sum == before {
		return err
	}
	return b.openCopy(ctx) // which was to be made from the old content
}

func (b *Book) target() string {
	if b.copy != nil {
		return b.opts.Out
	}
	return b.path
}

// checkFit refuses a tab that cannot take answers, or with nil a new one, at the first write rather than the first save.
func (b *Book) checkFit(ctx context.Context, t *tab) error {
	switch {
	case t == nil && b.file.lockedTabs:
		return problem.New(problem.BadSheet, "xlsx.protected_book", "no tab can be added to %s, because its structure is protected; in Excel, turn off Review > Protect Workbook, and save it", b.name())
	case t != nil && t.protected:
		return problem.New(problem.BadSheet, "xlsx.protected_tab", "tab %q of %s is protected; in Excel, choose Review > Unprotect Sheet, and save it", t.title, b.name())
	case b.file.reserved && b.opts.Out == "":
		return problem.New(problem.BadSheet, "xlsx.reserved", "%s takes a password to modify; clear that under Save As > Tools > General Options, or write a copy with --out", b.name())
	case b.fit:
		return nil
	}
	err := b.checkClosed(ctx)
	if err == nil {
		err = disk.CheckWritable(b.target())
	}
	b.fit = err == nil
	return err
}

// checkClosed refuses a file that someone has open: their next save would discard the answers.
func (b *Book) checkClosed(ctx context.Context) error {
	for _, path := range []string{b.target(), disk.Resolve(b.target())} {
		folder, name := filepath.Split(path)
		for _, lock := range [][2]string{{"Excel", "~$" + name}, {"LibreOffice", ".~lock." + name + "#"}} {
			if !disk.Absent(folder + lock[1]) {
				return problem.New(problem.NotShared, "xlsx.open", "%s is open in %s, whose next save would discard the answers; close it there and run again "+
					"(answers in the ledger are not paid for again), or write to another file with --out. If nobody has it open, delete the hidden file %s", path, lock[0], folder+lock[1])
			}
		}
	}
	return disk.CheckWriters(ctx, b.target(), disk.WritersOf)
}

func (b *Book) saveIfDue(ctx context.Context) error {
	rows := 0
	for _, t := range b.tabs {
		if t.cells != nil {
			height, _ := t.cells.Size()
			rows += height
		}
	}
	if !b.pace.Due(b.unsaved, rows) {
		return nil
	}
	return b.save(ctx)
}

// saveShape saves new columns or a new tab, and forgets them if it cannot, or they would be refused at every save.
func (b *Book) saveShape(ctx context.Context) error {
	err := b.save(ctx)
	if err != nil {
		b.moved, b.dropped = true, b.dropped || b.unsaved > 0
		if b.start(b.file); b.copy != nil {
			err = cmp.Or(err, b.openCopy(ctx))
		}
	}
	return err
}

// save writes the edits out. If someone else has saved first it reloads instead, which drops them.
func (b *Book) save(ctx context.Context) error {
	if err := b.checkClosed(ctx); err != nil {
		return err
	}
	start := time.Now()
	content, err := b.content()
	if err != nil {
		return err
	}
	file, err := openWorkbook(b.target(), content)
	if err = cmp.Or(checkSize(b.target(), len(content)), err); err != nil {
		return err
	}
	if b.copy != nil && b.copy.keepOld {
		if err := b.setAside(ctx); err != nil {
			return err
		}
	}
	like := cmp.Or(disk.Stat(b.target()), b.version.Info) // its mode may have changed
	var opened error
	saved, err := disk.Replace(b.target(), content, like, func() bool {
		opened = b.checkClosed(ctx)
		return opened == nil && b.targetUnchanged()
	})
	switch {
	case opened != nil:
		return opened
	case errors.Is(err, disk.ErrChanged) && b.copy != nil:
		return disk.CreatedMeanwhile(b.opts.Out)
	case errors.Is(err, disk.ErrChanged):
		before := b.version.Sum
		if err := b.reload(ctx); err != nil || b.version.Sum != before {
			return err
		}
		fallthrough // it was only touched, so the edits stand for the next try
	case err != nil:
		return fmt.Errorf("save %s: %w", filepath.Base(b.target()), err)
	}
	b.path, b.copy, b.version, b.file, b.unsaved = b.target(), nil, saved, file, 0
	for _, t := range b.tabs {
		t.saved()
	}
	if b.opts.Out != "" {
		b.opts.Carrier.Saved()
	}
	b.pace.Saved(start)
	return nil
}

// content returns the file with the edits made.
func (b *Book) content() ([]byte, error) {
	var edits []splice.Tab
	own, _ := b.findTab()
	for _, t := range b.tabs {
		if t.edited() && t.id == own.ID {
			edits = append(edits, t.unsaved(b.opts.Inputs))
		} else if t.edited() {
			edits = append(edits, t.unsaved(nil))
		}
	}
	var content bytes.Buffer
	content.Grow(int(b.version.Info.Size())*9/8 + b.unsaved*bytesPerEdit) // or it would double
	if err := splice.Write(&content, b.file.zip, edits...); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// bytesPerEdit is about what an answer, a status and a receipt add to the archive.
const bytesPerEdit = 100

func (b *Book) targetUnchanged() bool {
	switch {
	case b.copy == nil:
		return b.version.IsAt(b.path)
	case b.copy.replaces.Info != nil:
		return b.copy.replaces.IsAt(b.opts.Out)
	}
	return disk.Absent(b.opts.Out)
}
