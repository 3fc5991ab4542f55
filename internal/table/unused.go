package table

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
)

// NarrowFrom is how many cells a scan must save for leaving columns out to be worth its requests.
// Only tests, whose tabs are small, change it.
var NarrowFrom = 100_000

const (
	fewestUnused = 32 // more than a new tab has, so an ordinary one is read whole
	shortestSpan = 4  // each span that is left out adds an area to a request
	keptForUndo  = 2  // of the columns most like ids, by which a pasted row is known
)

// Unused says which columns of a wide tab a job's readings may leave out.
type Unused struct {
	Spans    []Span `json:"spans"`
	Header   int    `json:"header"`
	First    int    `json:"first"`     // the rows above this one are read whole
	Headings string `json:"headings"`  // a digest of those over the spans
	Text     int    `json:"text"`      // about how many bytes of it each cell holds
	PageRows int    `json:"page_rows"` // the most rows to read at once without them
}

// A Span is some columns side by side. Right is just outside it.
type Span struct {
	Left  int `json:"left"`
	Right int `json:"right"`
}

func (u *Unused) columns() (columns []int) {
	for _, span := range u.Spans {
		for column := span.Left; column < span.Right; column++ {
			columns = append(columns, column)
		}
	}
	return columns
}

// findUnused goes by a tab's first rows, read whole. It returns nil if there is little to gain.
func (l *Layout) findUnused(first *grid.Grid, bottom int) *Unused {
	sample := first.From(l.First)
	if len(sample) == 0 {
		return nil
	}
	rest := max(0, first.Height-bottom)
	if sample[len(sample)-1].Index < bottom*9/10 { // the data seems to have ended
		rest = 0
	}
	if rest*l.header.Width() < NarrowFrom {
		return nil
	}
	u := &Unused{Spans: spansOf(l.peoplesColumns(sample)), Header: l.Header, First: l.First}
	columns := u.columns()
	if len(columns) < fewestUnused || rest*len(columns) < NarrowFrom {
		return nil
	}
	u.Headings = u.digest(l.header.Row)
	used := make([]grid.Row, len(sample))
	for i, row := range sample {
		used[i] = u.without(row)
		for _, column := range columns {
			u.Text += len(row.At(column).Shown) + len(row.At(column).Entered)
		}
	}
	u.Text /= len(sample) * len(columns)
	// A page is as wide in memory as a whole one.
	u.PageRows = min(grid.PageRows(used, len(used)), 8*grid.PageRows(sample, len(sample)))
	narrowed := u.restore(&grid.Grid{Rows: used}, nil)
	if 2*len(l.needWhole(narrowed, grid.Rows(0, 0))) > len(sample) {
		return nil
	}
	return u
}

// peoplesColumns returns the columns that the sample shows to hold people's data, and nothing that a job goes by.
// One that is blank so far may hold another job's statuses or receipts further down, so it is not among them.
// Nor is one where those would go beside the others, or the header's last: all from there on is read, to find where new columns go.
func (l *Layout) peoplesColumns(sample []grid.Row) (columns []int) {
	named, variety, statuses, receipts := namedColumns(l.job), map[int]int{}, map[int]bool{}, map[int]bool{}
	for column := range l.header.Width() {
		name, values, marks := names.Fold(l.header.At(column).Shown), map[string]bool{}, false
		receipts[column] = strings.HasSuffix(name, job.ReceiptSuffix)
		filled := false
		for _, row := range sample {
			cell := row.At(column)
			receipts[column] = receipts[column] || IsReceipt(cell)
			if !shows(cell) {
				continue
			}
			if filled = true; cell.Literal() && !values[cell.Shown] {
				status := names.Fold(cell.Shown)
				values[cell.Shown], marks = true, marks || status == statusSkip || ownStatus(status) || isImportID(cell)
			}
		}
		statuses[column] = !filled || marks || strings.HasSuffix(name, job.StatusSuffix)
		if !statuses[column] && !receipts[column] && !named[name] && len(l.header.columns[name]) == 1 {
			columns, variety[column] = append(columns, column), len(values)
		}
	}
	ids := slices.SortedStableFunc(slices.Values(columns), func(a, b int) int { return variety[b] - variety[a] })
	ids = ids[:min(len(ids), keptForUndo)]
	return slices.DeleteFunc(columns, func(column int) bool {
		return slices.Contains(ids, column) || statuses[column-1] || receipts[column-1] || receipts[column+1] || column == l.header.Width()-1
	})
}

// namedColumns returns the folded headings that a job's rules look for.
func namedColumns(j *job.Job) map[string]bool {
	headings := slices.Concat(OwnColumns(j), j.Reads(), []string{j.Key, responseIDHeading})
	for _, f := range j.Feeders {
		headings = slices.Concat(headings, f.Inputs, f.Outputs, []string{f.StatusColumn, f.ReceiptColumn})
	}
	named := map[string]bool{}
	for _, heading := range headings {
		named[names.Fold(heading)] = true
	}
	return named
}

func spansOf(columns []int) (spans []Span) {
	for _, run := range grid.RowsAt(columns) {
		if run.Bottom-run.Top >= shortestSpan {
			spans = append(spans, Span{run.Top, run.Bottom})
		}
	}
	return spans
}

func (u *Unused) digest(header grid.Row) string {
	var headings []string
	for _, column := range u.columns() {
		headings = append(headings, header.At(column).Shown)
	}
	return digestOfAll(headings)
}

// fits reports whether a header still has the unused columns where they were, and a job names none of them.
func (u *Unused) fits(j *job.Job, header grid.Row) bool {
	named := namedColumns(j)
	return u.digest(header) == u.Headings && !slices.ContainsFunc(u.columns(), func(column int) bool { return named[names.Fold(header.At(column).Shown)] })
}

// needWhole returns the rows of a narrowed reading on which the unused columns have a bearing.
// Within the area, that includes the rows that the reading lacks.
func (l *Layout) needWhole(g *grid.Grid, area grid.Area) (indexes []int) {
	for index := max(area.Top, l.First); index < min(area.Bottom, g.Height); index++ {
		if g.Row(index).Width() == 0 {
			indexes = append(indexes, index)
		}
	}
	own, likes := l.own(), map[string][]int{}
	for _, row := range g.From(l.First) {
		// They tell a skipped row from a blank one, a total from an answer, and an edit from an input that changes by itself.
		if !row.Any(shows) || l.namesTotal(row) || l.computesInput(row) {
			indexes = append(indexes, row.Index)
			continue
		}
		var like strings.Builder
		for column, cell := range row.All() {
			if cell.Literal() && cell.Shown != "" && !slices.Contains(own, column) {
				like.WriteString(cell.Shown + "\x00")
			}
		}
		likes[like.String()] = append(likes[like.String()], row.Index)
	}
	for _, twins := range likes { // which an undo must tell apart
		if len(twins) > 1 {
			indexes = append(indexes, twins...)
		}
	}
	for _, merge := range g.Merges {
		if g.Row(merge.Top).At(merge.Left).Kind == grid.Unread {
			indexes = append(indexes, merge.Top)
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
