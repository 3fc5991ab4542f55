package xlsx

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
)

// Drawings are measured in EMU.
const (
	point     = 12_700
	character = 7 * 9525 // of a column's width, in the usual font
)

// An axis has the heights of a tab's rows, or the widths of its columns.
type axis struct {
	usual float64
	own   map[int]float64
	count int
}

func (a axis) size(index int) float64 { return cmp.Or(a.own[index], a.usual) }

type sizes struct{ rows, columns axis }

func newSizes() sizes {
	return sizes{axis{15 * point, map[int]float64{}, excelize.TotalRows}, axis{9.14 * character, map[int]float64{}, excelize.MaxColumns}}
}

func measure(e xml.StartElement, name string) float64 {
	if n, err := strconv.ParseFloat(cmp.Or(attribute(e, name), "0"), 64); err == nil && n > 0 {
		return n
	}
	return 0
}

func (s *sizes) noteDefaults(e xml.StartElement) {
	s.rows.usual = cmp.Or(measure(e, "defaultRowHeight")*point, s.rows.usual)
	s.columns.usual = cmp.Or(measure(e, "defaultColWidth")*character, s.columns.usual)
}

func (s *sizes) noteRow(index int, e xml.StartElement) {
	if height := measure(e, "ht") * point; height != 0 && height != s.rows.usual {
		s.rows.own[index] = height
	}
}

func (r *sheetReader) noteColumns(e xml.StartElement) {
	width, look := measure(e, "width")*character, r.lookOf(e)
	for number := int(min(measure(e, "min"), excelize.MaxColumns)); number <= int(min(measure(e, "max"), excelize.MaxColumns)); number++ {
		r.sizes.columns.own[number-1], r.columnLooks[number-1] = width, look
	}
}

// An edge is so far into a row or a column.
type edge struct {
	index  int
	offset float64
}

// settled returns the edge in the row or column where it really lies.
func (a axis) settled(e edge) edge {
	for e.index = min(max(e.index, 0), a.count-1); e.offset >= a.size(e.index) && e.index < a.count-1; e.index++ {
		e.offset -= a.size(e.index)
	}
	return e
}

// holder returns the row or column that a picture is meant for. That is where it starts,
// unless it only pokes into that one, as a picture that was dragged into place often does.
func (a axis) holder(from, to edge) int {
	from, to = a.settled(from), a.settled(to)
	if to.index <= from.index {
		return from.index
	}
	inFirst, inNext := a.size(from.index)-from.offset, a.size(from.index+1)
	if to.index == from.index+1 {
		inNext = to.offset
	}
	if inFirst < from.offset && inFirst < inNext || inFirst*4 < inNext && from.offset > inFirst/4 {
		return from.index + 1
	}
	return from.index
}

type corner struct {
	Column       int     `xml:"col"`
	ColumnOffset float64 `xml:"colOff"`
	Row          int     `xml:"row"`
	RowOffset    float64 `xml:"rowOff"`
}

type shapes struct {
	Pictures []blip   `xml:"pic>blipFill>blip"`
	Groups   []shapes `xml:"grpSp"`
}

func (s shapes) blips() []blip {
	all := s.Pictures
	for _, group := range s.Groups {
		all = append(all, group.blips()...)
	}
	return all
}

// An anchor places a drawing by two corners, by one and its size, or by its distance from the tab's corner and its size.
type anchor struct {
	shapes
	From     corner  `xml:"from"`
	To       *corner `xml:"to"`
	Position struct {
		X float64 `xml:"x,attr"`
		Y float64 `xml:"y,attr"`
	} `xml:"pos"`
	Size struct {
		X float64 `xml:"cx,attr"`
		Y float64 `xml:"cy,attr"`
	} `xml:"ext"`
}

func (s *sizes) cellOf(a anchor) (row, column int) {
	top, left := edge{a.From.Row, a.From.RowOffset + a.Position.Y}, edge{a.From.Column, a.From.ColumnOffset + a.Position.X}
	bottom, right := edge{top.index, top.offset + a.Size.Y}, edge{left.index, left.offset + a.Size.X}
	if a.To != nil { // its rows are known, even where their heights are not
		within := func(a axis, e edge) edge { return edge{e.index, min(e.offset, a.size(e.index)-1)} }
		top, left = within(s.rows, top), within(s.columns, left)
		bottom, right = edge{a.To.Row, a.To.RowOffset}, edge{a.To.Column, a.To.ColumnOffset}
	}
	return s.rows.holder(top, bottom), s.columns.holder(left, right)
}

// addFloatingPictures gives each picture that lies over the tab to its cell. A cell's go from left to right.
func (r *sheetReader) addFloatingPictures() error {
	if r.drawing == "" {
		return nil
	}
	var drawing struct {
		Anchors []anchor `xml:",any"`
	}
	related, err := r.book.relationsOf(r.drawing)
	if err := cmp.Or(err, r.book.decode(r.drawing, &drawing)); err != nil {
		return err
	}
	slices.SortStableFunc(drawing.Anchors, func(a, b anchor) int {
		return cmp.Or(a.From.Column-b.From.Column, cmp.Compare(a.From.ColumnOffset, b.From.ColumnOffset), cmp.Compare(a.From.RowOffset, b.From.RowOffset))
	})
	for _, a := range drawing.Anchors {
		for _, b := range a.blips() {
			p, err := r.book.pictureAt(related[b.Embed].Target)
			if err == nil && p.file != nil {
				err = r.addPicture(a, p)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *sheetReader) addPicture(a anchor, p picture) error {
	row, column := r.sizes.cellOf(a)
	if at := slices.IndexFunc(r.merges, func(m grid.Area) bool { return m.Contains(row, column) }); at >= 0 {
		row, column = r.merges[at].Top, r.merges[at].Left
	}
	held, err := r.reach(row, column+1)
	if err == nil {
		held.Set(column, held.At(column).WithPicture(p.address))
		r.pictures = append(r.pictures, p)
	}
	return err
}
