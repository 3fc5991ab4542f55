package starter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const maxInputs = 30

// headings counts a header's cells by folded name.
type headings map[string]int

func headingsOf(header grid.Row) headings {
	h := headings{}
	for _, cell := range header.All() {
		h[names.Fold(cell.Shown)]++
	}
	return h
}

func (h headings) has(name string) bool { return h[names.Fold(name)] > 0 }

// fresh returns name, or name with a number, such that no heading is it with any of the suffixes.
func (h headings) fresh(name string, suffixes ...string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(suffixes, func(suffix string) bool { return h.has(candidate + suffix) }); n++ {
		candidate = name + " " + strconv.Itoa(n)
	}
	return candidate
}

// FreshName returns a name for a job whose status and receipt would take none of the header's columns.
func FreshName(name string, header grid.Row) string {
	return headingsOf(header).fresh(name, job.StatusSuffix, job.ReceiptSuffix)
}

// ofAJob reports whether the heading is that of some job's status or receipts.
func (h headings) ofAJob(heading string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(names.Fold(heading), job.StatusSuffix), job.ReceiptSuffix)
	return name != names.Fold(heading) && h.has(name+job.StatusSuffix) && h.has(name+job.ReceiptSuffix)
}

// chooseInputs returns the headings for the prompt, each on one line, and says why any other is left out.
func chooseInputs(header grid.Row, data []grid.Row, reader words.Reader) (inputs, leftOut []string) {
	h := headingsOf(header)
	used := func(column int) bool {
		return slices.ContainsFunc(data, func(row grid.Row) bool { return table.HasText(row.At(column)) })
	}
	noData := !slices.ContainsFunc(data, func(row grid.Row) bool { return row.Any(table.HasText) })
	for column, cell := range header.All() {
		heading := strings.Join(strings.Fields(cell.Shown), " ")
		var why words.Message
		switch {
		case !table.HasText(cell) || h.ofAJob(heading):
			continue
		case h[names.Fold(heading)] > 1:
			why = words.New("init.repeated", "its heading is repeated")
		case !nameable(heading):
			why = words.New("init.unspellable", "a placeholder cannot spell its heading")
		case !noData && !used(column):
			why = words.New("init.empty", "it starts out empty")
		case len(inputs) == maxInputs:
			why = words.New("init.enough", "the prompt is long enough")
		default:
			inputs = append(inputs, heading)
			continue
		}
		leftOut = append(leftOut, reader.Sayf("init.column_and_why", "%s (%s)", grid.ColumnName(column), why))
	}
	return inputs, leftOut
}

// nameable reports whether {{heading}} names the heading, and YAML can hold it.
func nameable(heading string) bool {
	braced := "{" + heading + "}"
	return !strings.Contains(braced, "{{") && !strings.Contains(braced, "}}") && !strings.Contains(heading, "｛｛") &&
		!strings.ContainsFunc(heading, func(r rune) bool { return unicode.IsControl(r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff' })
}

func japanese(headings []string) bool {
	return strings.ContainsFunc(strings.Join(headings, ""), func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han) })
}
