package grid

import (
	"math"
	"slices"
	"strings"
)

// A cell takes 48 bytes beside its text, and a whole tab stays in memory all run. So a packed row has one
// text, and for each cell a span of three bytes: a mark, and the offset in the text at which the cell ends.
const spanBytes = 3

// The parts of a mark.
const (
	gapBits   = 0b0000_0111 // how far after the end of the cell before it the cell starts
	kindBits  = 0b0011_1000
	twoTexts  = 0b0100_0000 // it starts with the length of what is shown, and what was entered follows that
	keptWhole = 0b1000_0000 // it is not in the text, and the rest of the mark is its place in Row.cells

	kindShift = 3
)

const (
	mostText = math.MaxUint16
	longText = math.MaxUint8 // which other cells may share, so Packed does not copy it
)

func (r *Row) packed() bool { return r.spans != "" }

func (r *Row) unpack(column int) Cell {
	mark := r.spans[column*spanBytes]
	if mark >= keptWhole {
		return r.cells.list[mark-keptWhole]
	}
	start := int(mark & gapBits)
	if column > 0 {
		start += r.end(column - 1)
	}
	shown := r.text[start:r.end(column)]
	entered := shown
	if mark&twoTexts != 0 {
		cut := 1 + int(shown[0])
		shown, entered = shown[1:cut], shown[cut:]
	}
	return Cell{Shown: shown, Entered: entered, Kind: Kind(mark & kindBits >> kindShift)}
}

func (r *Row) end(column int) int {
	return int(r.spans[column*spanBytes+1]) | int(r.spans[column*spanBytes+2])<<8
}

// plain reports whether the cell is no more than its texts, and a kind that a mark can hold.
func (c *Cell) plain() bool {
	return *c == Cell{Shown: c.Shown, Entered: c.Entered, Kind: c.Kind & (kindBits >> kindShift)}
}

// Packed returns a copy of the row that takes far less memory, if nothing else holds its cells' texts.
func (r Row) Packed() Row {
	if r.cells == nil || r.cells.shared {
		return r
	}
	text, spans := make([]byte, 0, 1024), make([]byte, 0, 32*spanBytes)
	var whole []Cell
	for _, c := range r.cells.list {
		mark := byte(c.Kind) << kindShift
		switch {
		case !c.plain(), max(len(c.Shown), len(c.Entered)) > longText:
			mark, whole = keep(whole, c)
		case c.Shown == c.Entered:
			text = append(text, c.Shown...)
		default:
			mark, text = mark|twoTexts, append(append(append(text, byte(len(c.Shown))), c.Shown...), c.Entered...)
		}
		spans = appendSpan(spans, mark, len(text))
	}
	return packedRow(r.Index, r.cells.list, string(text), spans, whole)
}

// PackedOver returns a row that shares a text in which its cells are spelled, such as a line of a file.
// For each cell it takes the offset at which the text is likely to have it. It keeps neither slice.
func PackedOver(index int, text string, cells []Cell, starts []int) Row {
	spans, end := make([]byte, 0, 32*spanBytes), 0
	var whole []Cell
	for i, c := range cells {
		var mark byte
		if gap := starts[i] - end; gap&gapBits == gap && c.plain() && c.Shown == c.Entered && strings.HasPrefix(text[starts[i]:], c.Shown) {
			mark, end = byte(c.Kind)<<kindShift|byte(gap), starts[i]+len(c.Shown)
		} else if mark, whole = keep(whole, c); i+1 < len(cells) {
			end = starts[i+1]
		}
		spans = appendSpan(spans, mark, end)
	}
	return packedRow(index, cells, text, spans, whole)
}

// keep adds a cell to those that are kept whole, unless it is the same as the last, and returns its mark.
func keep(whole []Cell, c Cell) (mark byte, _ []Cell) {
	if len(whole) == 0 || whole[len(whole)-1] != c {
		whole = append(whole, c)
	}
	return keptWhole | byte(len(whole)-1), whole
}

func appendSpan(spans []byte, mark byte, end int) []byte {
	return append(spans, mark, byte(end), byte(end>>8))
}

// packedRow falls back on a copy of the cells if their spans could not reach them all.
func packedRow(index int, cells []Cell, text string, spans []byte, whole []Cell) Row {
	if len(text) > mostText || len(whole) > keptWhole {
		text, spans, whole = "", nil, slices.Clone(cells)
	}
	row := Row{Index: index, text: text, spans: string(spans)}
	if len(whole) > 0 {
		row.cells = &cellList{list: whole, shared: true}
	}
	return row
}
