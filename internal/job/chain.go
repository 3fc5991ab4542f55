package job

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/names"
)

// A Feeder is another job on the same tab, as far as it takes to know which columns it fills.
type Feeder struct {
	Outputs       []string `json:"outputs"`
	StatusColumn  string   `json:"status_column"`
	ReceiptColumn string   `json:"receipt_column"`
	Inputs        []string `json:"inputs,omitempty"` // none if they are not known
}

// Feeder returns the job as others see it.
func (j *Job) Feeder() Feeder {
	f := Feeder{StatusColumn: j.StatusColumn, ReceiptColumn: j.ReceiptColumn, Inputs: j.Template().Inputs()}
	for _, o := range j.Outputs {
		f.Outputs = append(f.Outputs, o.Name)
	}
	return f
}

// Fills reports whether the column is one of the feeder's outputs, or its status.
func (f Feeder) Fills(column string) bool {
	return sameName(column, f.StatusColumn) || slices.ContainsFunc(f.Outputs, func(output string) bool { return sameName(column, output) })
}

func sameName(a, b string) bool { return names.Fold(a) == names.Fold(b) }

// Reads names the columns that say whether a row is asked about, and what: the inputs, then one for each condition.
func (j *Job) Reads() []string {
	read := slices.Clone(j.Template().Inputs())
	for _, condition := range j.Where {
		read = append(read, condition.Column)
	}
	return read
}

// Follows reports whether the job reads what another job on its tab writes.
func (j *Job) Follows(other *Job) bool {
	return !sameName(j.ReceiptColumn, other.ReceiptColumn) && slices.ContainsFunc(j.Reads(), other.Feeder().Fills)
}

// Follow notes those of the other jobs on its tab that the job follows, directly or through another.
func (j *Job) Follow(others []*Job) {
	for line := []*Job{j}; len(line) > 0; line = line[1:] {
		for _, other := range others {
			if !j.knows(other) && j.sharesTab(other) && line[0].Follows(other) {
				j.Feeders, line = append(j.Feeders, other.Feeder()), append(line, other)
			}
		}
	}
}

// sharesTab reports whether the other job writes its answers in the tab that the job reads.
func (j *Job) sharesTab(other *Job) bool {
	if other.Grouped() {
		return j.sharesBook(other) && other.isPlace(other.Into, j.sources(other.onCSV())[0])
	}
	a, _ := ParseSource(j.Sheet) // jobs in a tab have none
	b, _ := ParseSource(other.Sheet)
	switch {
	case !samePath(a.Path, b.Path) || a.Spreadsheet != b.Spreadsheet:
		return false
	case j.Tab != "" && other.Tab != "":
		return sameName(j.Tab, other.Tab)
	}
	return a.TabID == nil || b.TabID == nil || reflect.DeepEqual(a.TabID, b.TabID)
}

// FollowListed is [Job.Follow] for the jobs of a rowcall tab, whatever faults they have.
// It notes the rest of the tab's jobs too, as then no receipt need be read to rule them out.
func (j *Job) FollowListed(l Listing) {
	var others []*Job
	for _, listed := range l.Jobs {
		other := listed.Fields.Sketch()
		other.Into = strings.TrimSpace(listed.Fields["into"])
		if listed.ID != names.Fold(j.Name) && sameName(cmp.Or(other.Into, other.Tab), j.Tab) && len(other.Outputs) > 0 {
			others = append(others, other)
		}
	}
	j.Follow(others)
	for _, other := range others {
		if !j.knows(other) {
			j.Feeders = append(j.Feeders, other.Feeder())
		}
	}
}

func (j *Job) knows(other *Job) bool {
	return sameName(j.ReceiptColumn, other.ReceiptColumn) ||
		slices.ContainsFunc(j.Feeders, func(f Feeder) bool { return sameName(f.ReceiptColumn, other.ReceiptColumn) })
}

// Chain tells each job which of the others it follows, and puts it after those. The order is otherwise kept.
func Chain(jobs []*Job) (ordered []*Job) {
	for _, j := range jobs {
		j.Follow(jobs)
	}
	for left := slices.Clone(jobs); len(left) > 0; {
		next := max(0, slices.IndexFunc(left, func(j *Job) bool {
			return !slices.ContainsFunc(left, func(other *Job) bool { return j.sharesTab(other) && j.Follows(other) || j.readsTarget(other) })
		}))
		ordered = append(ordered, left[next])
		left = slices.Delete(left, next, next+1)
	}
	return ordered
}
