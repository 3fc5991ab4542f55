package csvfile

import (
	"errors"
	"os"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
)

// openCopy directs writes to out. A copy that an earlier run left there is continued,
// with whatever people have typed into it since; any other file is refused.
func (f *File) openCopy(out string) error {
	sourcePath, sourceInfo := f.path, f.version.Info
	changed := f.opts.Carrier != nil && f.opts.Carrier.Note(f.doc.rows())
	if disk.Absent(out) {
		f.newCopy = out
		return disk.CheckWritable(out)
	}
	info := disk.Stat(out)
	if info != nil && sourceInfo != nil && os.SameFile(info, sourceInfo) {
		return disk.OutIsSource(out)
	}
	sourceDoc := f.doc
	f.path, f.version, f.memory = out, disk.Version{}, nil
	err := f.load()
	switch {
	case err != nil:
		err = grid.ErrNoCopy
	case !changed && f.isCopy(sourceDoc, sourceInfo == nil || sourceInfo.ModTime().After(f.version.Info.ModTime())):
	default:
		err = f.remake(sourceDoc)
	}
	if errors.Is(err, grid.ErrNoCopy) {
		return problem.New(problem.BadRequest, "csv.not_a_copy", "%s already exists, and is not a copy of %s as that is now; give --out another name or delete it "+
			"(answers in the ledger are not paid for again), or make it the job's sheet to go on with it", out, sourcePath)
	} else if err != nil {
		return err
	}
	return disk.CheckWritable(out)
}

// remake has each load, until the next save, make the copy again from its source.
func (f *File) remake(source *document) error {
	content, err := source.content()
	if err != nil || f.opts.Carrier == nil {
		return grid.ErrNoCopy
	}
	f.source, f.version = content, disk.Version{}
	return f.load()
}

// carry returns the source with what it takes from the old copy.
func (f *File) carry(old *document) (*document, error) {
	doc, err := parse(f.title, f.source, f.opts)
	if err != nil {
		return nil, err
	}
	carried, err := f.opts.Carrier.Carry(doc.rows(), old.rows())
	if err == nil {
		err = doc.checkRows(f.title, carried.Header, f.opts.Own) // while its lines have their own numbers and widths
	}
	if err != nil {
		return nil, err
	}
	doc.insert(carried.At, carried.Added)
	var from []field
	for _, row := range carried.Rows {
		from = old.syntax.fields(from[:0], old.records[row.From])
		cells := make([]spelled, len(row.Columns))
		for i, column := range row.Columns {
			if cells[i].column = carried.Place[column]; column < len(from) {
				cells[i].raw = doc.respell(old, from[column])
			}
		}
		doc.put(row.To, carried.At+carried.Added, cells)
	}
	content, err := doc.content()
	if err != nil {
		return nil, err
	}
	return parse(f.path, content, f.opts)
}

// respell returns another document's field as this one must spell it.
func (d *document) respell(other *document, f field) string {
	if d.syntax == other.syntax && d.charset.name == other.charset.name && !f.stray {
		return f.raw
	}
	text, _ := other.charset.decode(f.value())
	value, _ := d.charset.encode(text)
	return d.syntax.quote(value)
}

// isCopy reports whether the file's rows are the source's with nothing but blanks filled in, and rowcall's own cells replaced.
// If the source was saved later, a blank among a column's values may be one that was cleared there.
func (f *File) isCopy(source *document, sourceIsNewer bool) bool {
	if len(f.doc.records) != len(source.records) {
		return false
	}
	values, filled := map[int]int{}, []int{}
	for index := range source.records {
		row, original := f.doc.row(index), source.row(index)
		for column := range max(row.Width(), original.Width()) {
			switch was, now := original.At(column), row.At(column); {
			case !was.Empty() && !was.Same(now) && (sourceIsNewer || f.opts.Rewrote == nil || !f.opts.Rewrote(original, row, column)):
				return false
			case !was.Empty():
				values[column]++
			case !now.Empty() && !slices.Contains(filled, column):
				filled = append(filled, column)
			}
		}
	}
	return !sourceIsNewer || !slices.ContainsFunc(filled, func(column int) bool { return values[column] > 1 }) // more than a heading
}
