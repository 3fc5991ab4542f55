package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/grid/xlsx/splice"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A newCopy is one that has yet to be saved.
type newCopy struct {
	replaces disk.Version // an older copy, if there is one
	keepOld  bool         // that may hold something which is not carried over
}

// A copy's zip comment says which source it was made from. Every program that saves a workbook
// drops the comment, so it also shows that the copy holds nobody's work but rowcall's.
const stampPrefix = "rowcall copy 1 "

func stampOf(source disk.Version) string { return fmt.Sprintf("%s%x", stampPrefix, source.Sum) }

// openCopy directs writes to the copy. One that an earlier run left is continued or, if the source
// has changed, made again from that with the old one's answers. Any other file is refused.
func (b *Book) openCopy(ctx context.Context) error {
	out := b.opts.Out
	if !strings.EqualFold(filepath.Ext(out), filepath.Ext(b.path)) {
		return problem.New(problem.BadRequest, "xlsx.out_kind", "the copy of a workbook is a workbook of the same kind; give --out a name that ends in %s", filepath.Ext(b.path))
	}
	if info := disk.Stat(out); info != nil && os.SameFile(info, b.version.Info) {
		return disk.OutIsSource(out)
	}
	own, err := b.findTab()
	if err != nil {
		return err
	}
	source, err := b.tab(own.ID)
	if err != nil {
		return err
	}
	changed := b.opts.Carrier.Note(source.cells.Rows())
	b.copy, b.file.zip.Comment = &newCopy{}, stampOf(b.version) // which a save keeps
	if !disk.Absent(out) {
		old := &Book{path: out}
		if old.load() != nil {
			return b.notACopy()
		}
		if err := b.goOn(ctx, source, old, changed); err != nil {
			return err
		}
	}
	return disk.CheckWritable(out)
}

func (b *Book) notACopy() error {
	return problem.New(problem.BadRequest, "xlsx.not_a_copy", "%s already exists, and is not a copy of %s; give --out another name, or delete it", b.opts.Out, b.path)
}

func (b *Book) goOn(ctx context.Context, source *tab, old *Book, changed bool) error {
	if old.file.zip.Comment == stampOf(b.version) {
		b.become(old)
		return nil
	}
	old.file.marksDays = true
	was, err := old.tabTitled(source.title)
	if was == nil || err != nil {
		return b.notACopy()
	}
	carried, err := b.opts.Carrier.Carry(source.cells.Rows(), was.cells.Rows())
	if errors.Is(err, grid.ErrNoCopy) {
		return b.notACopy()
	} else if err != nil {
		return err
	}
	added, answered, err := b.othersTabs(source, old)
	if err != nil {
		return err
	}
	targets := slices.Concat(b.opts.Targets, added)
	b.copy.keepOld = answered
	if !strings.HasPrefix(old.file.zip.Comment, stampPrefix) { // someone has saved it
		current := !changed && holdsAll(carried, source)
		if !current || b.version.Info.ModTime().After(old.version.Info.ModTime()) {
			if err := b.checkOtherTabs(source, old, targets); err != nil {
				return err
			}
		}
		if current {
			b.become(old)
			return nil
		}
		if err := b.checkExtras(old); err != nil {
			return err
		}
		b.copy.keepOld = true
	}
	b.copy.replaces = old.version
	if err := b.carry(source, was, carried); err != nil {
		return err
	}
	return b.carryTargets(ctx, old, targets)
}

// othersTabs finds what other jobs wrote in the old copy: the tabs that they added, and whether they answered one of the source's.
func (b *Book) othersTabs(source *tab, old *Book) (added []string, answered bool, _ error) {
	for _, listed := range old.listed() {
		if listed.Title == source.title || isAmong(listed.Title, b.opts.Targets) {
			continue
		}
		theirs, err := old.tab(listed.ID)
		if err != nil {
			return nil, false, err
		}
		if !slices.ContainsFunc(theirs.cells.Rows(), func(row grid.Row) bool { return row.Any(b.opts.IsReceipt) }) {
			continue
		}
		switch ours, err := b.tabTitled(listed.Title); {
		case err != nil:
			return nil, false, err
		case ours == nil:
			added = append(added, listed.Title)
		case !sameValues(theirs, ours):
			answered = true
		}
	}
	return added, answered, nil
}

// become has the book work on the old copy.
func (b *Book) become(old *Book) {
	b.path, b.version, b.copy = old.path, old.version, nil
	old.file.marksDays = false
	b.start(old.file)
}

func holdsAll(carried grid.Carried, source *tab) bool {
	placed := map[int]bool{}
	for _, row := range carried.Rows {
		placed[row.To] = true
	}
	return !slices.ContainsFunc(source.cells.Rows(), func(row grid.Row) bool {
		return !placed[row.Index] && row.Any(func(c grid.Cell) bool { return !c.Empty() })
	})
}

func (b *Book) wouldLose(what string) error {
	return problem.New(problem.BadRequest, "xlsx.copy_has_work", "%s has changed, so its copy %s must be made again, and what the copy holds in %s would be lost; "+
		"put that in the source too, or give --out another name (answers in the ledger are not paid for again)", b.path, b.opts.Out, what)
}

func isAmong(title string, targets []string) bool {
	return slices.ContainsFunc(targets, func(target string) bool {
		_, same := grid.Titled([]grid.Tab{{Title: title}}, target)
		return same
	})
}

// checkOtherTabs refuses a copy in which someone may have typed on a tab that is not the job's.
func (b *Book) checkOtherTabs(source *tab, old *Book, targets []string) error {
	for _, listed := range old.listed() {
		if listed.Title == source.title || isAmong(listed.Title, targets) {
			continue
		}
		theirs, err := old.tab(listed.ID)
		if err != nil {
			return err
		}
		ours, err := b.tabTitled(listed.Title)
		if err != nil {
			return err
		}
		if ours == nil || !sameValues(ours, theirs) || !sameValues(theirs, ours) {
			return b.wouldLose(listed.Title)
		}
	}
	return nil
}

// sameValues reports whether b has all that was typed in a. Programs respell formulas, so any will do for another.
func sameValues(a, b *tab) bool {
	for _, row := range a.cells.Rows() {
		other := b.cells.Row(row.Index)
		for column, cell := range row.All() {
			if cell.Literal() && !cell.Same(other.At(column)) || cell.Kind == grid.Formula && other.At(column).Kind != grid.Formula {
				return false
			}
		}
	}
	return true
}

// checkExtras refuses a copy to which someone has added notes, pictures, charts or pivot tables.
func (b *Book) checkExtras(old *Book) error {
	count := func(file *workbook, kind string) (n int) {
		for name := range file.parts {
			if strings.HasPrefix(path.Base(name), kind) && path.Ext(name) != ".rels" {
				n++
			}
		}
		return n
	}
	for _, kind := range []string{"comment", "image", "chart", "pivottable"} {
		if count(old.file, kind) > count(b.file, kind) {
			return problem.New(problem.BadRequest, "xlsx.copy_has_extras", "%s has changed, so its copy %s must be made again, and the notes, pictures, charts or pivot tables that were added to the copy would be lost; "+
				"give --out another name (answers in the ledger are not paid for again)", b.path, b.opts.Out)
		}
	}
	return nil
}

func (b *Book) carry(to, from *tab, carried grid.Carried) error {
	_, width := to.cells.Size()
	to.header = carried.Header
	at := to.place(max(width, carried.At), carried.Added, b.opts.Inputs)
	for _, row := range carried.Rows {
		var changes []grid.Change
		cells, ours := from.cells.Row(row.From), to.cells.Row(row.To)
		for _, column := range row.Columns {
			place := carried.Place[column]
			if place >= carried.At {
				place += at - carried.At
			}
			if !cells.At(column).Literal() || !ours.At(place).Literal() {
				return b.wouldLose(from.title + "!" + grid.A1(row.From, column))
			}
			if row.To == carried.Header {
				to.carryHeading(place, from.column(row.From, column))
			} else {
				changes = append(changes, grid.Change{Column: place, Cell: asWritten(cells.At(column))})
			}
		}
		to.carryRow(row.To, changes, false)
	}
	return nil
}

// carryTargets keeps the rows that jobs have added to other tabs.
func (b *Book) carryTargets(ctx context.Context, old *Book, targets []string) error {
	for _, title := range targets {
		from, err := old.tabTitled(title)
		if err != nil {
			return err
		} else if from == nil {
			continue
		}
		to, err := b.tabTitled(title)
		if err != nil {
			return err
		} else if to == nil {
			to = b.newTab(from.title)
		}
		blank := to.read(ctx, grid.Rows(0, grid.End)).Blank()
		for _, row := range from.cells.Rows() {
			var changes []grid.Change
			ours := to.cells.Row(row.Index)
			for column, cell := range row.All() {
				switch there := ours.At(column); {
				case cell.Empty(), cell.Same(there), !cell.Literal() && !there.Literal():
				case !cell.Literal() || !there.Empty():
					return b.wouldLose(from.title + "!" + grid.A1(row.Index, column))
				case row.Index == 0 && (blank || column >= ours.Width()):
					to.carryHeading(column, from.column(0, column))
				default:
					changes = append(changes, grid.Change{Column: column, Cell: asWritten(cell)})
				}
			}
			to.carryRow(row.Index, changes, true)
		}
	}
	return nil
}

func (t *tab) carryHeading(index int, column splice.Column) {
	if column.Index = index; strings.TrimSpace(column.Name) != "" {
		t.addColumn(column)
	}
}

func (t *tab) carryRow(index int, changes []grid.Change, added bool) {
	if len(changes) > 0 {
		t.cells.Edit(index, changes)
		t.note(index, changes, added)
	}
}

// asWritten returns a cell's value, which is still a date if it was one.
func asWritten(cell grid.Cell) grid.Cell {
	value := cell.Value()
	value.Date = cell.Date
	return value
}

// setAside keeps the old copy, under a name with the time of its last save.
// No comparison can tell a person's formatting from the ways in which programs respell it.
func (b *Book) setAside(ctx context.Context) error {
	var content bytes.Buffer
	old, err := disk.Read(b.opts.Out, &content)
	if err != nil {
		return err
	}
	extension := filepath.Ext(b.opts.Out)
	for when := old.Info.ModTime(); ; when = when.Add(time.Second) {
		name := strings.TrimSuffix(b.opts.Out, extension) + when.Format(".2006-01-02-150405") + extension
		if !old.IsAt(name) {
			_, err = disk.Replace(name, content.Bytes(), old.Info, func() bool { return disk.Absent(name) })
		}
		if err == nil {
			grid.WatcherOf(ctx).Tell(words.New("xlsx.set_aside", "%s is made again from its source, without any formatting that was done in it or answers on other jobs' tabs; the old one is kept as %s", b.opts.Out, name))
		}
		if !errors.Is(err, disk.ErrChanged) {
			return err
		}
		err = nil
	}
}
