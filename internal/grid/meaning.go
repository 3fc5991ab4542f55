package grid

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unique"
)

// unseen is what a cell holds beyond its two texts. Few cells have any, so a
// cell keeps only a handle to it, which == compares by content.
type unseen struct {
	result string // a formula's number or boolean as [Cell.Entered] would spell it, if it is shown otherwise
	linked string // the text with the addresses of its links
	box    Checkbox

	pictures string // the address of each that lies in the cell, after a line break
	text     int    // the bytes that an unread cell is thought to hold
}

func (c Cell) unseen() unseen {
	if c.more == (unique.Handle[unseen]{}) {
		return unseen{}
	}
	return c.more.Value()
}

func (c Cell) with(more unseen) Cell {
	if c.more = (unique.Handle[unseen]{}); more != (unseen{}) {
		c.more = unique.Make(more)
	}
	return c
}

// WithResult returns a computed cell that knows the number or boolean behind what it shows.
func (c Cell) WithResult(result Cell) Cell {
	more := c.unseen()
	if c.result, more.result = result.Kind, ""; result.Entered != c.Shown {
		more.result = result.Entered
	}
	return c.with(more)
}

// Value returns the cell's value as if it had been typed: a formula's result, or a checkbox's state.
func (c Cell) Value() Cell {
	switch more := c.unseen(); {
	case c.Unticked:
		return BoolCell(false)
	case more.box != Checkbox{} && c.Same(more.box.value(true)):
		return BoolCell(true)
	case c.Literal():
		return Cell{Shown: c.Shown, Entered: c.Entered, Kind: c.Kind}
	default:
		return Cell{Shown: c.Shown, Entered: cmp.Or(more.result, c.Shown), Kind: c.result}
	}
}

// Repeated returns the cell as the lower rows of its merge hold it.
func (c Cell) Repeated() Cell {
	covered := Cell{Kind: Covered, Shown: c.Shown, Failed: c.Failed}.with(unseen{linked: c.unseen().linked, pictures: c.unseen().pictures})
	if value := c.Value(); value.Kind != Text {
		return covered.WithResult(value)
	}
	return covered
}

// Meaning returns what the cell says to someone who cannot click on it: what it
// shows, with the address of each link and every digit of a number.
//
// Fingerprints hash this text, so a change here makes answered rows stale.
func (c Cell) Meaning() string {
	if linked := c.unseen().linked; linked != "" {
		return linked
	}
	return c.InFull()
}

var scientific = regexp.MustCompile(`^-?\d+([.,]\d+)?[Ee][+-]?\d+$`)

// Whole numbers of this size are mostly ids, whose zeros are digits like any other.
const leastID, mostID = 1e11, 1e21

// InFull returns what the cell shows, unless scientific notation hides digits of its number.
func (c Cell) InFull() string {
	if c.Kind != Number && c.result != Number || !strings.ContainsAny(c.Shown, "Ee") || !scientific.MatchString(c.Shown) {
		return c.Shown
	}
	digits := c.Value().Entered
	shown := c.shownNumber()
	if size := math.Abs(shown); NumberCell(shown).Entered == digits && (size < leastID || size >= mostID) {
		return c.Shown
	}
	return digits
}

// HidesID reports whether scientific notation hides digits of what may be an id, rather than rounding a measurement.
func (c Cell) HidesID() bool {
	n, _ := strconv.ParseFloat(c.InFull(), 64)
	return c.InFull() != c.Shown && n != c.shownNumber() && n == math.Trunc(n) && math.Abs(n) < mostID
}

func (c Cell) shownNumber() float64 {
	n, _ := strconv.ParseFloat(strings.Replace(c.Shown, ",", ".", 1), 64)
	return n
}

// A Checkbox holds the values that stand for a checkbox's two states. The zero Checkbox has TRUE and FALSE.
type Checkbox struct{ Ticked, Unticked string }

func (b Checkbox) value(ticked bool) Cell {
	text := b.Unticked
	if ticked {
		text = b.Ticked
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && NumberCell(n).Entered == text {
		return NumberCell(n)
	}
	switch {
	case b == Checkbox{}:
		return BoolCell(ticked)
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return BoolCell(strings.EqualFold(text, "true"))
	}
	return TextCell(text)
}

// InCheckbox returns a literal cell that is shown as a checkbox.
func (c Cell) InCheckbox(box Checkbox) Cell {
	more := c.unseen()
	more.box, c.Unticked = box, c.Entered != "" && c.Entered == box.value(false).Entered
	return c.with(more)
}

// Fit returns what to write in the cell to give it a value: a checkbox may have its own words for a boolean.
func (c Cell) Fit(value Cell) Cell {
	if value.Kind != Bool {
		return value
	}
	return c.unseen().box.value(value.Same(BoolCell(true)))
}
