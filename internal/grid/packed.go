package grid

import (
	"math"
	"slices"
	"strings"
)

// A cell takes 48 bytes beside its text, and a whole tab stays in memory all run. So a packed row
// has one text, and for each cell a span of five bytes: its kind, and where it starts and ends there.
const (
	spanBytes = 5
	twoTexts  = 0x80 // added to a kind if what was entered follows what is shown, up to the next span
	keptWhole = 0xff // in place of a kind; the span's end is then the cell's place in Row.cells

	mostText = math.MaxUint16
	longText = 0xff // which other cells may share, so Packed does not copy it
)

func (r Row) packed() bool { return r.spans != "" }

func (r *Row) unpack(column int) Cell {
	span := r.spans[column*spanBytes:]
	kind, start, end := span[0], offsetIn(span[1:]), offsetIn(span[3:])
	if kind == keptWhole {
		return r.cells[end]
	}
	cell := Cell{Shown: r.text[start:end], Entered: r.text[start:end], Kind: Kind(kind &^ twoTexts)}
	if kind&twoTexts != 0 {
		if cell.Entered = r.text[end:]; len(span) > spanBytes {
			cell.Entered = r.text[end:offsetIn(span[spanBytes+1:])]
		}
	}
	return cell
}

func offsetIn(span string) int { return int(span[0]) | int(span[1])<<8 }

// plain reports whether the cell is no more than its kind and its texts.
func (c Cell) plain() bool { return c == Cell{Shown: c.Shown, Entered: c.Entered, Kind: c.Kind} }

// Packed returns the row in far less memory, if nothing else holds its cells' texts.
func (r Row) Packed() Row {
	if r.packed() {
		return r
	}
	text, p := make([]byte, 0, 1024), Packer{spans: make([]byte, 0, 32*spanBytes)}
	for _, c := range r.cells {
		start, end := len(text), len(text)+len(c.Shown)
		switch {
		case !c.plain(), max(len(c.Shown), len(c.Entered)) > longText, end+len(c.Entered) > mostText:
			p.addWhole(c, start)
		case c.Shown == c.Entered:
			text = append(text, c.Shown...)
			p.addSpan(byte(c.Kind), start, end)
		default:
			text = append(append(text, c.Shown...), c.Entered...)
			p.addSpan(byte(c.Kind)|twoTexts, start, end)
		}
	}
	return Row{Index: r.Index, cells: slices.Clone(p.whole), text: string(text), spans: string(p.spans)}
}

// A Packer makes packed rows that share a text in which their cells are spelled, such as a line of a file.
type Packer struct {
	spans []byte
	whole []Cell
}

// Add takes a row's next cell, which the row's text may have at an offset.
func (p *Packer) Add(cell Cell, text string, at int) {
	if end := at + len(cell.Shown); end <= mostText && cell.plain() && cell.Shown == cell.Entered && strings.HasPrefix(text[at:], cell.Shown) {
		p.addSpan(byte(cell.Kind), at, end)
	} else {
		p.addWhole(cell, 0)
	}
}

// Row returns the row of the cells that were added, and begins the next.
func (p *Packer) Row(index int, text string) Row {
	row := Row{Index: index, cells: append([]Cell(nil), p.whole...), text: text, spans: string(p.spans)}
	p.spans, p.whole = p.spans[:0], p.whole[:0]
	return row
}

func (p *Packer) addWhole(cell Cell, start int) {
	if len(p.whole) == 0 || p.whole[len(p.whole)-1] != cell { // a row may have hundreds of unread cells
		p.whole = append(p.whole, cell)
	}
	p.addSpan(keptWhole, start, len(p.whole)-1)
}

func (p *Packer) addSpan(kind byte, start, end int) {
	p.spans = append(p.spans, kind, byte(start), byte(start>>8), byte(end), byte(end>>8))
}
