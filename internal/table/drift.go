package table

import (
	"hash/maphash"
	"regexp"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// DriftProof is how often an input must change by itself to be taken for one that always will.
// Once may be a person's edit of a cell that its formula refers to.
const DriftProof = 2

const driftSample = 20

var (
	volatileCall = regexp.MustCompile(`(?i)\b(NOW|RAND|RANDBETWEEN|RANDARRAY)\s*\(`)
	driftSeed    = maphash.MakeSeed()
)

// A Drift finds, over readings of rows that need an answer, an input that keeps changing by itself.
// No answer to such a row can ever be current. The zero Drift has seen nothing.
type Drift struct {
	rows  map[int]*sighting
	cause *problem.Problem
}

// A sighting is what a row held when it was last seen, as hashes.
type sighting struct {
	entered uint64 // in all but the job's own columns
	inputs  []uint64
	changes []int // of each input, while nothing was entered
}

// Observe takes note of a row, and reports whether a formula's result among its inputs has changed by itself.
func (d *Drift) Observe(l *Layout, row grid.Row) (changed bool) {
	if !l.computesInput(row) {
		return false
	}
	now := l.sight(row)
	if last := d.rows[row.Index]; last != nil && last.entered == now.entered && len(last.inputs) == len(now.inputs) {
		for i, column := range l.Inputs {
			if now.changes[i] = last.changes[i]; now.inputs[i] != last.inputs[i] {
				now.changes[i], changed = now.changes[i]+1, true
			}
			if now.changes[i] >= DriftProof && d.cause == nil {
				d.cause = problem.New(problem.Unsettled, "table.drift", "the input %q keeps changing by itself, as in %s, so no answer to it would stay current; "+
					"replace its NOW(), RAND() or the like with fixed values (Edit > Paste special > Values only), then run again",
					l.template.Inputs()[i], grid.A1(row.Index, column))
			}
		}
	}
	if d.rows == nil {
		d.rows = map[int]*sighting{}
	}
	d.rows[row.Index] = now
	return changed
}

// Problem returns the first input that has proved to keep changing, or nil.
func (d *Drift) Problem() *problem.Problem { return d.cause }

func (l *Layout) sight(row grid.Row) *sighting {
	var entered maphash.Hash
	entered.SetSeed(driftSeed)
	own := l.own()
	for column, cell := range row.All() {
		if cell.Entered != "" && !slices.Contains(own, column) {
			maphash.WriteComparable(&entered, cell.Entered)
		}
	}
	s := &sighting{entered: entered.Sum64(), changes: make([]int, len(l.Inputs))}
	for _, value := range l.InputValues(row) {
		s.inputs = append(s.inputs, maphash.String(driftSeed, value))
	}
	return s
}

func (l *Layout) computesInput(row grid.Row) bool {
	return slices.ContainsFunc(l.Inputs, func(column int) bool { return !row.At(column).Literal() })
}

// MayDrift returns a few of the rows whose inputs are worth watching before anything is paid for
// them, the likeliest first. Any formula may be, as it can refer to a cell that is not in sight.
func (l *Layout) MayDrift(g *grid.Grid, rows []int) []int {
	var likely, others []int
	for _, index := range rows {
		switch row := g.Row(index); {
		case !l.computesInput(row):
		case slices.ContainsFunc(l.Inputs, func(column int) bool { return volatile(row.At(column)) }):
			likely = append(likely, index)
		default:
			others = append(others, index)
		}
	}
	sample := slices.Concat(likely, others)
	return sample[:min(len(sample), driftSample)]
}

func volatile(cell grid.Cell) bool {
	return cell.Kind == grid.Formula && volatileCall.MatchString(cell.Entered)
}
