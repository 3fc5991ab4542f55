package job

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A bound is the value with which a condition compares.
type bound struct {
	value    float64
	date     bool
	wholeDay bool // it names no time
}

// readBound takes only what means the same everywhere, and 1,200 as thousands.
func readBound(text string) (bound, bool) {
	text = names.Fold(text)
	if numbers := readAmount(text); len(numbers) > 0 {
		return bound{value: numbers[0].value}, true
	}
	if dates := readDate(text); len(dates) == 1 && dates[0].ways == AnySpelling {
		_, _, timed := splitClock(text)
		return bound{value: dates[0].value, date: true, wholeDay: !timed && dates[0].value == math.Floor(dates[0].value)}, true
	}
	return bound{}, false
}

// compare says on which side of the bound a value lies, to the second or to the 15 digits that a sheet shows.
func (b bound) compare(value float64) int {
	const day = 24 * 60 * 60
	switch {
	case b.wholeDay:
		return cmp.Compare(math.Floor(math.Round(value*day)/day), b.value)
	case b.date:
		return cmp.Compare(math.Round(value*day), math.Round(b.value*day))
	case sameNumber(grid.NumberCell(b.value).Entered, grid.NumberCell(value).Entered):
		return 0
	}
	return cmp.Compare(value, b.value)
}

// A Filter is a condition that is ready to judge the cells of a column.
type Filter struct {
	Condition
	Spelling Spelling // the ways in which the column may be read
	// Wrote, if set, reports whether a row's text stands for a number, or a date's, that rowcall wrote.
	Wrote func(row grid.Row, value float64) bool

	bound bound
}

// Filter returns the condition's filter for a column of which nothing is known yet.
func (c Condition) Filter() Filter {
	f := Filter{Condition: c, Spelling: AnySpelling}
	if c.Compares() {
		f.bound, _ = readBound(c.Values[0])
	}
	return f
}

// Passes reports whether a cell meets the condition. It is not sure if only the rest of the column can tell.
func (f Filter) Passes(cell grid.Cell) (passes, sure bool) {
	switch f.Test {
	case OneOf:
		return f.Holds(cell), true
	case Not:
		return !f.Holds(cell), true
	case Contains:
		text := names.Fold(cell.InFull())
		return !cell.Failed && slices.ContainsFunc(f.Values, func(part string) bool { return strings.Contains(text, names.Fold(part)) }), true
	}
	readings := f.readings(cell)
	values := f.Spelling.values(readings)
	if len(values) != 1 {
		return false, len(readings) == 0
	}
	side := f.bound.compare(values[0])
	return side < 0 && (f.Test == Below || f.Test == AtMost) || side > 0 && (f.Test == Above || f.Test == AtLeast) ||
		side == 0 && (f.Test == AtMost || f.Test == AtLeast), true
}

func (f Filter) readings(cell grid.Cell) []reading {
	switch held := cell.Value(); {
	case cell.Failed, held.Kind == grid.Bool, held.Shown == "" && held.Kind != grid.Number:
		return nil
	case held.Kind == grid.Number && (!f.bound.date || !compact.MatchString(held.Entered)):
		n, _ := strconv.ParseFloat(held.Entered, 64)
		return []reading{{AnySpelling, n}}
	case held.Kind == grid.Number: // 20261101
		return readDate(held.Entered)
	case f.bound.date:
		return readDate(names.Fold(held.Shown))
	default:
		return readAmount(names.Fold(held.Shown))
	}
}

// sameKind reports whether a cell that has a reading is shown as the kind of thing that the bound is.
// A sheet holds both dates and amounts as numbers.
func (f Filter) sameKind(cell grid.Cell) bool {
	_, isDate := cell.ShownDate()
	held := cell.Value()
	return held.Kind != grid.Number || isDate == f.bound.date || f.bound.date && compact.MatchString(held.Entered)
}

// Unreadable reports whether a comparison passes over a cell that may have been meant as a number or a date.
func (f Filter) Unreadable(cell grid.Cell) bool {
	return f.Compares() && !cell.Failed && len(f.readings(cell)) == 0 && strings.ContainsAny(names.Fold(cell.Shown), "0123456789")
}

// Settle finds how a whole column is spelt, and refuses one that could be misread. Its errors quote no cell.
func (f *Filter) Settle(rows []grid.Row, column int) error {
	if !f.Compares() {
		return nil
	}
	f.Spelling = AnySpelling
	var settledBy, stranger string
	var doubtful []grid.Row
	fitting, others, wordsOnly := 0, 0, 0
	for _, row := range rows {
		cell := row.At(column)
		readings := f.readings(cell)
		if f.Wrote != nil && len(f.Spelling.values(readings)) > 1 {
			if i := slices.IndexFunc(readings, func(r reading) bool { return f.Wrote(row, r.value) }); i >= 0 {
				written := readings[i].value
				readings = slices.DeleteFunc(readings, func(r reading) bool { return r.value != written })
			}
		}
		switch ways := waysOf(readings); {
		case cell.Failed || strings.TrimSpace(cell.Shown) == "":
		case ways == 0 && f.bound.date && isPartDate(names.Fold(cell.Shown)):
			return f.refuse(words.New("job.part_date", "%s lacks its year or its day; write the dates in full, as 2026-11-01", grid.A1(row.Index, column)))
		case ways == 0 && !f.Unreadable(cell):
			wordsOnly, stranger = wordsOnly+1, cmp.Or(stranger, grid.A1(row.Index, column))
		case ways == 0 || !f.sameKind(cell):
			if others++; others == 1 {
				stranger = grid.A1(row.Index, column)
			}
		case ways&f.Spelling == 0:
			return f.mixed(settledBy, grid.A1(row.Index, column))
		default:
			if fitting++; f.Spelling&ways != f.Spelling {
				f.Spelling, settledBy = f.Spelling&ways, grid.A1(row.Index, column)
			}
			if len(f.Spelling.values(readings)) > 1 {
				doubtful = append(doubtful, row)
			}
		}
	}
	switch {
	case others <= fitting && (fitting > 0 || wordsOnly == 0):
		return f.settleDoubts(rows, doubtful, column)
	case f.bound.date:
		return f.refuse(words.New("job.no_dates", "it is compared with a date, and %s is not one; write its dates as 2026-11-01, or format them as dates", stranger))
	}
	return f.refuse(words.New("job.no_numbers", "it is compared with a number, and %s is not one; write its numbers as 1234.5, or a date in the job as 2026-11-01", stranger))
}

// settleDoubts deals with the cells that the rest of their column leaves open. 1,200 is then
// twelve hundred and 1.200 is not, unless they stand together, or beside decimal commas.
func (f *Filter) settleDoubts(rows, doubtful []grid.Row, column int) error {
	marks := map[bool]string{}
	for _, row := range doubtful {
		if cell := row.At(column); len(f.Spelling.values(f.readings(cell))) > 1 {
			comma := strings.Contains(names.Fold(cell.Shown), ",")
			marks[comma] = cmp.Or(marks[comma], grid.A1(row.Index, column))
		}
	}
	switch first := cmp.Or(marks[false], marks[true]); {
	case first == "":
	case f.bound.date:
		return f.refuse(words.New("job.which_day", "%s could be more than one day, and no other cell shows the order of day, month and year; write the dates year first, as 2026-11-01", first))
	case len(marks) > 1:
		return f.mixed(marks[false], marks[true])
	case hasDecimalCommas(rows):
		return f.refuse(words.New("job.which_mark", "the mark in %s could stand for decimals or for thousands, as other columns have decimal commas; write one such number with two decimals", first))
	default:
		f.Spelling = decimalPoint
	}
	return nil
}

// commaCents leaves out the likes of 1,2, which may be two ticked choices.
var commaCents = regexp.MustCompile(`^-?(\d[\d.]*,\d\d|(0|\d[\d.]+),\d)\b[^,\d]{0,4}$`)

func hasDecimalCommas(rows []grid.Row) bool {
	return slices.ContainsFunc(rows, func(row grid.Row) bool {
		return row.Any(func(cell grid.Cell) bool { return commaCents.MatchString(cell.Shown) })
	})
}

func (f Filter) mixed(one, other string) error {
	if f.bound.date {
		return f.refuse(words.New("job.mixed_dates", "%s and %s put day, month and year in different orders; write the dates year first, as 2026-11-01", one, other))
	}
	return f.refuse(words.New("job.mixed_marks", "%s and %s seem to use different decimal marks; write all of its numbers one way, such as 1234.5", one, other))
}

func (f Filter) refuse(why words.Message) error {
	return problem.New(problem.BadSheet, "job.cannot_compare", "column %q cannot be compared: %s", f.Column, why)
}

// Distance says how far a cell that fails the condition is from meeting it; infinity if there is no telling.
func (f Filter) Distance(cell grid.Cell) float64 {
	shown, least := []rune(names.Fold(cell.Shown)), math.Inf(1)
	if f.Compares() {
		if values := f.Spelling.values(f.readings(cell)); len(values) == 1 {
			return math.Abs(values[0] - f.bound.value)
		}
		return least
	}
	const longest = 100 // comparing takes quadratic time
	for _, value := range f.Values {
		distance := math.Inf(1)
		if b, ok := readBound(value); ok {
			distance = Filter{Condition: Condition{Test: AtMost}, Spelling: AnySpelling, bound: b}.Distance(cell)
		}
		if math.IsInf(distance, 1) && len(shown) > 0 {
			distance = float64(levenshtein.ComputeDistance(names.Fold(value), string(shown[:min(len(shown), longest)])))
		}
		least = min(least, distance)
	}
	return least
}
