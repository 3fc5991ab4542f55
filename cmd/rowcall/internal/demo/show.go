package demo

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/reviews"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// The stand-ins are slowed so that the sheet takes about half a minute, and so that
// a sort can land between a read and its write.
const (
	callsPerSecond = 16
	slowestCall    = time.Second
	sheetsLatency  = 80 * time.Millisecond
)

// orders are what the sort button goes through.
var orders = []struct {
	column     int
	descending bool
}{{reviews.ColumnID, false}, {reviews.ColumnReview, false}, {reviews.ColumnID, true}, {reviews.ColumnProduct, true}}

// A Show is the example, slowed for someone who watches and meddles.
type Show struct {
	*example

	owners map[string]string // the id of the review that each of the example's summaries is of

	mu        sync.Mutex
	asked     map[string]bool // each distinct request that has been paid for
	repeated  int
	sorts     int
	mostWrong int
}

// A Tally is the stand-ins' own count.
type Tally struct {
	Sorts    int `json:"sorts"`
	Paid     int `json:"paid"`
	Repeated int `json:"repeated"` // calls for a request that had been paid for
	Right    int `json:"right"`
	Wrong    int `json:"wrong"` // the most that the sheet has held after any write
}

// NewShow returns a fresh sheet of reviews, with nothing answered.
func NewShow(log *slog.Logger) *Show { return newShow(exampleRows, log) }

func newShow(rows int, log *slog.Logger) *Show {
	s := &Show{example: newExample(rows, log), owners: map[string]string{}, asked: map[string]bool{}}
	for _, row := range s.tab.Strings()[1:] {
		s.owners[reviews.Summary(row[reviews.ColumnReview])] = row[reviews.ColumnID]
	}
	limiter := rate.NewLimiter(callsPerSecond, 1)
	s.Gemini.Admit = func(geminisim.Call) error { return limiter.Wait(context.Background()) }
	s.Gemini.Latency = func(call geminisim.Call) time.Duration {
		s.notePaid(call)
		return rand.N(slowestCall)
	}
	s.Sheets.Latency = func(sheetsim.Request) time.Duration { return sheetsLatency }
	s.Sheets.After = func(request sheetsim.Request) error {
		if request.Kind == sheetsim.Write {
			s.Tally() // so that no wrong row can come and go unseen
		}
		return nil
	}
	return s
}

// JobFile returns the text of the example's job.
func (s *Show) JobFile() string { return reviews.JobFile(spreadsheet) }

// Services returns the stand-ins, as a run uses them.
func (s *Show) Services() local.Services { return s.services }

// Source returns the example's spreadsheet.
func (s *Show) Source() local.Source { return local.Source{ID: spreadsheet, Open: s.services.Open} }

// Sort puts the rows in the next order, as a person would.
func (s *Show) Sort() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sorts++
	order := orders[s.sorts%len(orders)]
	s.tab.Sort(1, order.column, order.descending)
}

// notePaid tells requests apart by more than their prompts, since the job can be edited.
func (s *Show) notePaid(call geminisim.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := fmt.Sprintf("%q %q %q %q %s %d", call.Model, call.Thinking, call.System, call.Prompt, call.Schema, call.PromptTokens)
	if s.asked[request] {
		s.repeated++
	}
	s.asked[request] = true
}

// Tally counts what has been paid for, and where the answers are. Only another review's summary is wrong: a correction is not.
func (s *Show) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	right, wrong := 0, 0
	for _, row := range s.tab.Strings()[1:] {
		if len(row) <= reviews.ColumnSummary || row[reviews.ColumnSummary] == "" {
			continue
		}
		if owner, known := s.owners[row[reviews.ColumnSummary]]; known && owner != row[reviews.ColumnID] {
			wrong++
		} else {
			right++
		}
	}
	s.mostWrong = max(s.mostWrong, wrong)
	return Tally{Sorts: s.sorts, Paid: s.Gemini.Counts().Paid, Repeated: s.repeated, Right: right, Wrong: s.mostWrong}
}
