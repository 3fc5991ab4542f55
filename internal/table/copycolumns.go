package table

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
)

// A side is a source or its copy, as [Copy] compares them.
type side struct {
	rows     []grid.Row
	header   int      // its place in rows
	headings []string // folded, up to the last column that is used
	receipts []int    // the columns that hold any job's
	statuses []int
	answers  []bool // for each column, whether some job writes it
}

// sideOf takes for the header the first row with the most of some headings.
func sideOf(j *job.Job, rows []grid.Row, wanted []string) *side {
	v, most, width := &side{rows: rows}, 0, 0
	tags := map[string]bool{}
	for i, row := range rows {
		if j.HeaderRow == row.Index+1 {
			v.header = i
		} else if j.HeaderRow == 0 && i < headerRows(j) {
			if n := newHeader(row).count(wanted); n > most {
				v.header, most = i, n
			}
		}
		for column, cell := range row.All() {
			if !cell.Empty() {
				width = max(width, column+1)
			}
			if !IsReceipt(cell) {
				continue
			}
			if !slices.Contains(v.receipts, column) {
				v.receipts = append(v.receipts, column)
			}
			receipt, _ := ParseReceipt(cell)
			for tag := range receipt.Written {
				tags[tag] = true
			}
		}
	}
	for column := range width {
		v.headings = append(v.headings, names.Fold(rows[v.header].At(column).Shown))
	}
	v.findAnswers(j, tags)
	return v
}

func writtenInSource(j *job.Job) []string {
	if j.Grouped() {
		return nil
	}
	return OwnColumns(j)
}

// findAnswers marks the job's own columns, and those of any other whose receipts have these tags.
func (v *side) findAnswers(j *job.Job, tags map[string]bool) {
	statuses := []string{j.StatusColumn}
	for _, column := range v.receipts {
		if name, usual := strings.CutSuffix(v.headings[column], job.ReceiptSuffix); usual {
			statuses = append(statuses, name+job.StatusSuffix)
		}
	}
	v.statuses = v.columns(statuses)
	v.answers = make([]bool, len(v.headings))
	for column, heading := range v.headings {
		v.answers[column] = tags[outputTag(heading)]
	}
	for _, column := range slices.Concat(v.columns(writtenInSource(j)), v.receipts, v.statuses) {
		v.answers[column] = true
	}
}

// columns finds those of some headings that there are.
func (v *side) columns(headings []string) (found []int) {
	for _, name := range headings {
		if column := slices.Index(v.headings, names.Fold(name)); column >= 0 && name != "" {
			found = append(found, column)
		}
	}
	return found
}

// data returns the columns that no job writes.
func (v *side) data() (columns []int) {
	for column, answer := range v.answers {
		if !answer {
			columns = append(columns, column)
		}
	}
	return columns
}

// digest stands for what a row holds in some columns, whatever their order. It is 0 if they are empty.
func (v *side) digest(row grid.Row, columns []int) (sum uint64) {
	for _, column := range columns {
		if cell := row.At(column); !cell.Empty() {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(v.headings[column] + "\x00" + digest(cell.Entered) + v.headings[column]))
			sum += hash.Sum64()
		}
	}
	return sum
}

// rowcalls reports whether a cell is empty or holds only what some run wrote.
func (v *side) rowcalls(row grid.Row, column int) bool {
	cell := row.At(column)
	if cell.Empty() || IsReceipt(cell) || slices.Contains(v.statuses, column) && ownStatus(names.Fold(cell.Shown)) {
		return true
	}
	return v.holdsAnswer(row, column)
}

// holdsAnswer reports whether a cell is as some receipt in its row says, which may be empty.
func (v *side) holdsAnswer(row grid.Row, column int) bool {
	return slices.ContainsFunc(v.receipts, func(at int) bool {
		receipt, _ := ParseReceipt(row.At(at))
		_, same := receipt.Wrote(v.headings[column], row.At(column))
		return same
	})
}

// placeIn returns where each column lies among the other side's, and how many it adds after those.
func (v *side) placeIn(other *side) (place []int, added int) {
	free := map[string][]int{}
	for column, heading := range other.headings {
		free[heading] = append(free[heading], column)
	}
	for _, heading := range v.headings {
		if columns := free[heading]; len(columns) > 0 {
			place, free[heading] = append(place, columns[0]), columns[1:]
		} else {
			place, added = append(place, len(other.headings)+added), added+1
		}
	}
	return place, added
}
