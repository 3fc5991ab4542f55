package app

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/audit"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/preview/stats"
	"github.com/rowcall/rowcall/internal/table"
)

// A standing is how a row comes to be among those that are sampled.
type standing string

// No row may leave the sample because its answer was wrong, or the figure would flatter the job.
const (
	answered standing = "answered"
	failed   standing = "failed"   // the model was asked, and gave nothing that could be used
	redone   standing = "redone"   // a person had its first answer replaced
	outdated standing = "outdated" // a person corrected an earlier job's answer, and this job has given none
)

// A draw is a row's place in the sample. Its lot depends on its request and not on where it stands,
// so no sort changes the order, nobody can draw again, and a job that has changed gets other rows.
type draw struct {
	lot      string
	row      grid.Row
	standing standing
}

// drawSample returns every row that the job as it stands has answered, in the order of their lots. Like eval, it leaves out the job's examples.
func drawSample(s *preview.Survey) (sample []draw) {
	examples := s.Examples()
	for _, row := range s.Grid.From(s.Layout.First) {
		if request, standing := standingOf(s, row); standing != "" && (len(examples) == 0 || !examples[names.Fold(request.Prompt)]) {
			sample = append(sample, draw{digest(request.Fingerprint(), s.Layout.RowKey(row)), row, standing})
		}
	}
	if !slices.ContainsFunc(sample, func(d draw) bool { return d.standing != outdated }) {
		return nil
	}
	twins := map[string][]int{}
	for at, d := range sample {
		twins[d.lot] = append(twins[d.lot], at)
	}
	for lot, places := range twins {
		if len(places) == 1 {
			continue
		}
		others := map[int]string{}
		for _, at := range places {
			others[at] = s.Layout.Others(sample[at].row)
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(others[a], others[b]) })
		for n, at := range places[1:] {
			sample[at].lot = digest(lot, strconv.Itoa(n))
		}
	}
	slices.SortFunc(sample, func(a, b draw) int { return cmp.Compare(a.lot, b.lot) })
	return sample
}

// standingOf goes by the receipt, which stays whatever people do to a row's outputs and its status.
func standingOf(s *preview.Survey, row grid.Row) (request job.Request, _ standing) {
	if row.At(s.Layout.Receipt).Empty() {
		return request, ""
	}
	receipt := audit.ReceiptOf(s, row)
	calls := receipt.Calls()
	current := len(calls) > 0
	for _, key := range calls {
		var same bool
		request, same = s.Layout.RequestOf(row, key)
		current = current && same
	}
	if len(calls) == 0 {
		request, _ = s.Layout.Request(row)
	}
	switch judged := judgedOutputs(s, row, answered); {
	case current && len(judged) == 0:
		return request, ""
	case current && slices.ContainsFunc(calls, func(key table.AnswerKey) bool { return key.Generation > 0 }):
		return request, redone
	case current:
		return request, answered
	case receipt.Failed.Fingerprint == request.Fingerprint():
		return request, failed
	case len(changedOutputs(s, row)) > 0:
		return request, outdated
	}
	return request, ""
}

// judgedOutputs names the outputs of a row that the figure covers: those that the model filled or failed at, but for items.
func judgedOutputs(s *preview.Survey, row grid.Row, as standing) (outputs []string) {
	receipt := audit.ReceiptOf(s, row)
	for _, o := range s.Job.Outputs {
		if wrote, _ := receipt.Wrote(o.Name, grid.Cell{}); o.Type != job.Rows && (wrote || as == failed) {
			outputs = append(outputs, o.Name)
		}
	}
	return outputs
}

// changedOutputs names the outputs whose answers a person has replaced or cleared.
func changedOutputs(s *preview.Survey, row grid.Row) (outputs []string) {
	receipt := audit.ReceiptOf(s, row)
	for i, o := range s.Job.Outputs {
		if wrote, same := receipt.Wrote(o.Name, row.At(s.Layout.Outputs[i])); wrote && !same {
			outputs = append(outputs, o.Name)
		}
	}
	return outputs
}

// A mark is what a person made of a row of the sample.
type mark struct {
	Answer  string   `json:"answer"` // which one they saw, as answerIn gives it
	Wrong   []string `json:"wrong,omitempty"`
	Skipped bool     `json:"skipped,omitempty"`
}

// answerIn changes when rowcall writes another answer in a row, and not when a person does.
func answerIn(s *preview.Survey, row grid.Row) string {
	receipt := audit.ReceiptOf(s, row)
	return digest(table.Receipt{Answered: receipt.Answered, Written: receipt.Written}.String())
}

// markOf returns a row's mark, if it has one for the answer that it now holds.
func markOf(s *preview.Survey, d draw, marks map[string]mark) (mark, bool) {
	m, found := marks[d.lot]
	return m, found && m.Answer == answerIn(s, d.row)
}

// A score counts rows, or one output of them.
type score struct {
	Output   string         `json:"output,omitempty"`
	Right    int            `json:"right"`
	Wrong    int            `json:"wrong"`
	Unknown  int            `json:"unknown"` // they lower the accuracy as if wrong, and raise the interval's top as if right
	Accuracy float64        `json:"accuracy"`
	Interval stats.Interval `json:"interval"`
}

func (s *score) add(wrong, unknown bool) {
	switch {
	case wrong:
		s.Wrong++
	case unknown:
		s.Unknown++
	default:
		s.Right++
	}
}

func (s *score) settle() {
	n := s.Right + s.Wrong + s.Unknown
	s.Accuracy = float64(s.Right) / float64(max(n, 1))
	s.Interval = stats.Interval{Low: stats.Wilson(s.Right, n).Low, High: stats.Wilson(s.Right+s.Unknown, n).High}
}

// A figure is the accuracy so far. A row is right only if every output is.
type figure struct {
	score
	Outputs  []score `json:"outputs"`
	Reviewed int     `json:"reviewed"`
	Of       int     `json:"of"`
	Skipped  int     `json:"skipped"`
	Held     int     `json:"held"` // reviewed rows that count only once those drawn before them have been
}

// measure counts the sample only up to its first row without a mark. Rows that are answered later fall anywhere
// in the order, and those reviewed until then were a sample of the earlier rows alone.
func measure(s *preview.Survey, sample []draw, marks map[string]mark, corrected func(grid.Row) grid.Row) *figure {
	f := &figure{Of: len(sample), Outputs: []score{}}
	for _, o := range s.Job.Outputs {
		if o.Type != job.Rows {
			f.Outputs = append(f.Outputs, score{Output: o.Name})
		}
	}
	for at, d := range sample {
		m, marked := markOf(s, d, marks)
		if !marked {
			continue
		} else if at > f.Reviewed {
			f.Held++
			continue
		}
		if f.Reviewed++; m.Skipped {
			f.Skipped++
		}
		judged, wrong := judgedOutputs(s, d.row, d.standing), slices.Concat(m.Wrong, changedOutputs(s, corrected(d.row)))
		switch d.standing {
		case failed:
			wrong = judged
		case outdated:
			wrong = nil
		}
		unknown := m.Skipped || d.standing != answered
		f.add(d.standing == failed || len(wrong) > 0, unknown)
		for i := range f.Outputs {
			if output := &f.Outputs[i]; slices.Contains(judged, output.Output) {
				output.add(slices.Contains(wrong, output.Output), unknown)
			}
		}
	}
	f.settle()
	for i := range f.Outputs {
		f.Outputs[i].settle()
	}
	return f
}
