package grid

import (
	"strconv"
	"strings"
	"unique"
)

// Kind says how a cell got its value.
type Kind uint8

// The kinds of cell. The zero Cell is empty text.
const (
	Text    Kind = iota
	Number       // dates and percentages too
	Bool         // checkboxes too
	Formula      // Entered is its source
	Spilled      // part of the result of a formula in another cell
	Covered      // hidden under a merged cell; Shown repeats that cell's in the merge's first column
	Unread       // left out of the reading; it may hold anything
)

// A Cell is one value, both as people see it and as it was entered.
type Cell struct {
	Shown   string
	Entered string // numbers in Go's shortest form, booleans as TRUE and FALSE
	Kind    Kind
	Failed  bool // the cell shows a formula error

	Unticked bool // it is a checkbox, and not ticked; a typed FALSE is not
	Footer   bool // it is in the footer of a Table
	Date     bool // it is an answer whose number stands for a day

	result Kind // of a computed cell's value
	more   unique.Handle[unseen]
}

// Equal is ==, for tools that cannot see unexported fields.
func (c Cell) Equal(other Cell) bool { return c == other }

// TextCell returns a cell that holds s as text, whatever s looks like.
func TextCell(s string) Cell { return Cell{Shown: s, Entered: s} }

// NumberCell returns a cell that holds n in no particular format.
func NumberCell(n float64) Cell {
	s := strconv.FormatFloat(n, 'f', -1, 64)
	return Cell{Shown: s, Entered: s, Kind: Number}
}

// BoolCell returns a cell that holds b.
func BoolCell(b bool) Cell {
	s := strings.ToUpper(strconv.FormatBool(b))
	return Cell{Shown: s, Entered: s, Kind: Bool}
}

// UnreadCell returns a cell that was not read, and is thought to hold about so many bytes of text.
func UnreadCell(text int) Cell { return Cell{Kind: Unread}.with(unseen{text: text}) }

// Empty reports whether the cell can be written without losing anything.
// A formula that shows nothing is not empty; a stray space is.
func (c Cell) Empty() bool { return c.Kind == Text && strings.TrimSpace(c.Entered) == "" }

// Literal reports whether the cell holds its own value, or none, rather than a computed one.
func (c Cell) Literal() bool { return c.Kind <= Bool }

// Same reports whether the same thing was entered in both cells, however each is formatted.
func (c Cell) Same(other Cell) bool { return c.Kind == other.Kind && c.Entered == other.Entered }
