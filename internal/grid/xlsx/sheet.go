package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// maxCells bounds a tab, all of which is held in memory. The blanks left of a value count.
const maxCells = 20_000_000

func tooManyCells(name string) error {
	return problem.New(problem.BadSheet, "xlsx.too_many_cells", "a tab of %s is past the limit of %d million cells; split it, or delete the columns that the job does not need",
		name, maxCells/1_000_000)
}

// A sheet is what one tab holds.
type sheet struct {
	rows      []grid.Row // each at its index
	merges    []grid.Area
	lists     []grid.Area // tables and filters, which are sorted as one
	tables    []grid.Area
	protected bool
	pictures  []picture

	columnLooks map[int]look
	dropdowns   []dropdown
}

// A sheetReader streams a tab's XML. Excelize's own stream gives only text: it tells neither
// a formula from a value nor where a link leads, unless it holds the tab at ten times its size.
type sheetReader struct {
	sheet
	book     *workbook
	related  relations
	texts    []string
	styles   []style
	renderer renderer
	cells    int // that it has made
	changes  int // that it has made to them

	line    []grid.Cell       // of the row at hand
	shared  map[string]string // formulas, by their group
	arrays  []grid.Area
	links   []link
	drawing string
	sizes   sizes
}

type link struct {
	area    grid.Area
	address string
}

func (w *workbook) readSheet(title string) (*sheet, error) {
	at := slices.IndexFunc(w.sheets, func(e sheetEntry) bool { return e.Title == title })
	part := w.related[w.sheets[at].Relation].Target
	r := &sheetReader{book: w, shared: map[string]string{}, sizes: newSizes()}
	r.columnLooks = map[int]look{}
	var errs [3]error
	r.related, errs[0] = w.relationsOf(part)
	r.texts, errs[1] = w.readTexts()
	r.styles, errs[2] = w.styles()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if err := w.stream(part, func(s *stream, _ xml.StartElement) error {
		return s.children(func(e xml.StartElement) error { return r.element(s, e) })
	}); err != nil {
		return nil, err
	}
	for _, step := range []func() error{r.markArrays, r.addLinks, r.addFloatingPictures, r.spreadMerges, r.readTables} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	found := r.sheet // and not the reader with it
	return &found, nil
}

func (r *sheetReader) element(s *stream, e xml.StartElement) error {
	each := func(visit func(xml.StartElement)) error {
		return s.children(func(e xml.StartElement) error { visit(e); return s.Skip() })
	}
	switch e.Name.Local {
	case "sheetData":
		index := -1
		return s.children(func(e xml.StartElement) (err error) {
			index, err = r.row(s, e, index+1)
			return err
		})
	case "cols":
		return each(r.noteColumns)
	case "mergeCells":
		return each(func(e xml.StartElement) { r.merges = appendArea(r.merges, attribute(e, "ref")) })
	case "hyperlinks":
		return each(r.noteLink)
	case "dataValidations":
		return r.readDropdowns(s)
	case "extLst": // where Excel moves the dropdowns that name another tab
		return s.children(func(xml.StartElement) error {
			return s.children(func(e xml.StartElement) error {
				if e.Name.Local != "dataValidations" {
					return s.Skip()
				}
				return r.readDropdowns(s)
			})
		})
	case "sheetFormatPr":
		r.sizes.noteDefaults(e)
	case "sheetProtection":
		r.protected = isTrue(attribute(e, "sheet"))
	case "autoFilter":
		r.lists = appendArea(r.lists, attribute(e, "ref"))
	case "drawing":
		r.drawing = r.related[attribute(e, "id")].Target
	}
	return s.Skip()
}

// row reads a row, which is at index unless it says otherwise, and returns where it was.
func (r *sheetReader) row(s *stream, e xml.StartElement, index int) (int, error) {
	if number, err := strconv.Atoi(attribute(e, "r")); err == nil {
		index = number - 1
	}
	if index < 0 || index >= excelize.TotalRows {
		return 0, fmt.Errorf("row %d", index+1)
	}
	r.sizes.noteRow(index, e)
	r.line = append(r.line[:0], r.at(index).Cells()...)
	column := -1
	err := s.children(func(e xml.StartElement) error {
		if e.Name.Local != "c" {
			return s.Skip()
		}
		if column++; attribute(e, "r") != "" {
			number, _ := excelize.ColumnNameToNumber(strings.TrimRight(attribute(e, "r"), "0123456789"))
			column = number - 1
		}
		if column < 0 || column >= excelize.MaxColumns {
			return fmt.Errorf("a cell's name in row %d", index+1)
		}
		stored, err := readStored(s, e)
		if err != nil {
			return err
		}
		cell, err := r.cell(stored)
		if err != nil {
			return fmt.Errorf("%s: %w", grid.A1(index, column), err)
		}
		if cell != (grid.Cell{}) {
			r.line = append(r.line, make([]grid.Cell, max(0, column+1-len(r.line)))...)
			r.line[column] = cell
		}
		return nil
	})
	if err != nil || len(r.line) == 0 {
		return index, err
	}
	row, err := r.reach(index, len(r.line))
	if err == nil {
		*row = grid.NewRow(index, r.line).Packed()
	}
	return index, err
}

func (r *sheetReader) at(index int) grid.Row {
	if index < len(r.rows) {
		return r.rows[index]
	}
	return grid.Row{Index: index}
}

// reach returns a row, and counts it as having at least so many cells, which the caller then gives it.
func (r *sheetReader) reach(index, width int) (*grid.Row, error) {
	for len(r.rows) <= index {
		r.rows = append(r.rows, grid.Row{Index: len(r.rows)})
	}
	row := &r.rows[index]
	if width > row.Width() {
		if r.cells += width - row.Width(); r.cells > maxCells {
			return nil, tooManyCells(r.book.name)
		}
	}
	return row, nil
}

// appendArea adds the area that a reference such as A1:C9 names, if it names one.
func appendArea(areas []grid.Area, ref string) []grid.Area {
	from, to, _ := strings.Cut(ref, ":")
	left, top, err := excelize.CellNameToCoordinates(from)
	right, bottom, errTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if err != nil || errTo != nil {
		return areas
	}
	return append(areas, grid.Area{Top: min(top, bottom) - 1, Bottom: max(top, bottom), Left: min(left, right) - 1, Right: max(left, right)})
}
