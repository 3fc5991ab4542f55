package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
)

// longestHeading tells a row of headings from a row of prose.
const longestHeading = 40

// GuessHeader returns the first row that is about as full as most, which a title is not.
// A title of several cells gives way to a fuller row of headings after it.
func GuessHeader(rows []grid.Row) (grid.Row, bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row grid.Row) bool { return width(row) == 0 })
	if len(rows) == 0 {
		return grid.Row{}, false
	}
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = width(row)
	}
	usual := slices.Sorted(slices.Values(widths))[len(widths)/2]
	at := slices.IndexFunc(widths, func(n int) bool { return 2*n > usual })
	for at+1 < len(rows) && widths[at+1] > widths[at] && readsAsHeadings(rows[at+1]) && (widths[at] < usual || widths[at] == 1) {
		at++
	}
	return rows[at+titleRows(rows[at:], widths[at:], usual)], true
}

// titleRows counts the lines of a title such as "Reviews | March", which may be as wide as a narrow table's rows.
func titleRows(rows []grid.Row, widths []int, usual int) int {
	const widestTitle, mostLines = 2, 4
	for n := 1; n < len(rows) && n <= mostLines && widths[n-1] <= widestTitle; n++ {
		apart, headings := rows[n].Index > rows[n-1].Index+1, readsAsHeadings(rows[n])
		switch wider := widths[n] > widestTitle; {
		case wider && usual > widestTitle && (headings || apart || n+1 < len(rows) && !hasDigit(rows[n]) && hasDigit(rows[n+1])):
			return n
		case n == 1 && headings && wider && widths[n] == slices.Max(widths) && (apart || beginsData(rows) || standsOut(rows)):
			return n // it has columns that await answers
		case n == 1 && headings && apart && widths[n] >= widths[0] && (!readsAsHeadings(rows[0]) || n+1 < len(rows) && !readsAsHeadings(rows[n+1])):
			return n
		}
	}
	return 0
}

// beginsData tells a title, a header and data from a header and data whose first row has a note beside it.
func beginsData(rows []grid.Row) bool {
	return !hasDigit(rows[1]) && (hasDigit(rows[0]) || len(rows) > 2 && (hasDigit(rows[2]) || !readsAsHeadings(rows[2])))
}

// standsOut reports whether the second row is wider than all below it, and nothing in it is like data:
// a value or a code such as its column has below, or a small letter under a capital.
func standsOut(rows []grid.Row) bool {
	startsWith := func(cell grid.Cell, is func(rune) bool) bool { return strings.IndexFunc(cell.Shown, is) == 0 }
	for column, cell := range rows[1].All() {
		if HasText(cell) && slices.ContainsFunc(rows[2:], func(below grid.Row) bool {
			other := below.At(column)
			return width(below) >= width(rows[1]) || names.Fold(other.Shown) == names.Fold(cell.Shown) || showsDigit(cell) && showsDigit(other)
		}) || startsWith(cell, unicode.IsLower) && startsWith(rows[0].At(column), unicode.IsUpper) {
			return false
		}
	}
	return len(rows) > 2
}

func hasDigit(row grid.Row) bool { return row.Any(showsDigit) }

func showsDigit(cell grid.Cell) bool { return strings.ContainsFunc(cell.Shown, unicode.IsDigit) }

func width(row grid.Row) (n int) {
	for _, cell := range row.All() {
		if HasText(cell) {
			n++
		}
	}
	return n
}

// HasText reports whether a cell shows anything of its own.
func HasText(cell grid.Cell) bool { return cell.Kind != grid.Covered && names.Fold(cell.Shown) != "" }

func readsAsHeadings(row grid.Row) bool {
	return !row.Any(func(cell grid.Cell) bool {
		_, notNumber := strconv.ParseFloat(cell.Shown, 64)
		return notNumber == nil || cell.Kind == grid.Number || cell.Kind == grid.Bool || utf8.RuneCountInString(cell.Shown) > longestHeading
	})
}
