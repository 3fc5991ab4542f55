package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
)

// A Qualtrics export has up to two more rows of headings: each question's text, then its ImportId.
const extraHeaderRows = 2

const responseIDHeading = "ResponseId"

var importID = regexp.MustCompile(`^\{\s*["']ImportId["']\s*:`)

func isImportID(cell grid.Cell) bool {
	return strings.HasPrefix(cell.Shown, "{") && importID.MatchString(cell.Shown)
}

// skipExtraHeadings moves the first row of data below the headings of a Qualtrics export.
func (l *Layout) skipExtraHeadings(g *grid.Grid, h header) {
	l.responseID, _ = h.column(responseIDHeading)
	// A sort may have put a response where the questions were.
	response := strings.HasPrefix(g.Row(l.First).At(l.responseID).Shown, "R_")
	if !response && g.Row(l.First+1).Any(isImportID) {
		l.First++
	}
	for range extraHeaderRows {
		if l.isHeading(g.Row(l.First)) {
			l.First++
		}
	}
}

// responseIDTitle is "Response ID" in the survey's language, such as 回答ID or Antwort-ID.
var responseIDTitle = regexp.MustCompile(`^[\pL -]*\bID\b[\pL ]*$`)

func (l *Layout) isHeading(row grid.Row) bool {
	return l.responseID >= 0 && responseIDTitle.MatchString(row.At(l.responseID).Shown) ||
		slices.ContainsFunc(l.Inputs, func(column int) bool { return isImportID(row.At(column)) })
}

var totalLabels = []string{"total", "totals", "subtotal", "grand total", "sum", "合計", "小計", "総計", "計"}

// isTotals reports whether the row sums up others. A total outside the inputs may belong
// to a table at the side, so it counts only if an input calls the row a total.
func (l *Layout) isTotals(row grid.Row) bool {
	if l.isBelowTable(row) || slices.ContainsFunc(l.Inputs, func(column int) bool { return totals(row, column) }) {
		return true
	}
	for column, cell := range row.All() {
		if cell.Kind == grid.Formula && sumsAbove(row, column) {
			return l.namesTotal(row)
		}
	}
	return false
}

func totals(row grid.Row, column int) bool { return row.At(column).Footer || sumsAbove(row, column) }

func (l *Layout) namesTotal(row grid.Row) bool {
	return slices.ContainsFunc(l.Inputs, func(input int) bool { return saysTotal(row.At(input)) })
}

func saysTotal(cell grid.Cell) bool {
	return slices.Contains(totalLabels, strings.TrimRight(names.Fold(cell.Shown), ": "))
}

var aggregate = regexp.MustCompile(`(?i)^=\s*(?:SUM|SUBTOTAL|COUNTA?|AVERAGE)\(\s*(?:\d+\s*[,;]\s*)?\$?([A-Z]+)(\$?)\d+:\$?([A-Z]+)(\$?)(\d+)\s*\)\s*$`)

// sumsAbove reports whether a cell is nothing but an aggregate of the cells above it.
// One that fixes only its first row, as =COUNTA(A$1:A4) does, was filled down to number the rows.
func sumsAbove(row grid.Row, column int) bool {
	cell := row.At(column)
	if cell.Kind != grid.Formula || !strings.Contains(cell.Entered, ":") {
		return false
	}
	found := aggregate.FindStringSubmatch(cell.Entered)
	if found == nil {
		return false
	}
	left, topFixed, right, bottomFixed := found[1], found[2], found[3], found[4]
	bottom, _ := strconv.Atoi(found[5])
	own := grid.ColumnName(column)
	return strings.EqualFold(left, own) && strings.EqualFold(right, own) && topFixed == bottomFixed && bottom <= row.Index
}
