package process_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/memory"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const reserved = 50

var (
	answered    = model.Result{Class: model.Answered, Text: `{"Mood":"secret answer"}`, ModelVersion: "v2", InputTokens: 3, OutputTokens: 2}
	failed      = model.Result{Class: model.Failed, Status: 503}
	unexplained = model.Result{Class: model.Rejected, Unexplained: true, Cause: words.Plain("rejected"), Reason: "secret reason"}
	stopped     = model.Result{Class: model.Stopped, Stop: problem.Saying(problem.Billing, words.Plain("no credit"))}
	billed      = ledger.Bill{InputTokens: 3, OutputTokens: 2, USD: 7}
)

// A fixture is process between a scripted model and a ledger in memory, which can be made to fail.
type fixture struct {
	model.Client // for Count, which no row here needs

	*testing.T
	ledger.Store
	function *process.Function
	log      bytes.Buffer
	reply    func(context.Context, model.Call) model.Result

	mu        sync.Mutex
	calls     []model.Call
	downUntil time.Time
}

func run(t *testing.T, name string, test func(*fixture)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, func(t *testing.T) {
			f := &fixture{T: t, Store: memory.New()}
			f.function = &process.Function{Ledger: ledger.New(f, time.Hour), Model: f, Log: slog.New(slog.NewJSONHandler(&f.log, nil))}
			test(f)
			if strings.Contains(f.log.String(), "secret") {
				t.Errorf("the log quotes a prompt or a reply:\n%s", &f.log)
			}
		})
	})
}

func (f *fixture) Check(context.Context, job.Route) error { return nil }

func (f *fixture) Generate(ctx context.Context, call model.Call) model.Result {
	f.mu.Lock()
	f.calls = append(f.calls, call)
	f.mu.Unlock()
	return f.reply(ctx, call)
}

func (f *fixture) Update(ctx context.Context, kind ledger.Kind, id string, change func([]byte, time.Time) (*ledger.Record, error)) error {
	f.mu.Lock()
	down := time.Now().Before(f.downUntil)
	f.mu.Unlock()
	if down {
		return errors.New("the ledger is down")
	}
	return f.Store.Update(ctx, kind, id, change)
}

func (f *fixture) failLedger(d time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.downUntil = time.Now().Add(d)
}

// script has the model give these results in turn, and then the last again and again.
func (f *fixture) script(results ...model.Result) {
	f.reply = func(context.Context, model.Call) model.Result { return results[min(len(f.calls), len(results))-1] }
}

func newMessage(row int) queue.RowJob {
	request := job.Request{Model: "m", Prompt: fmt.Sprint("secret row ", row), Outputs: []job.Output{{Name: "Mood", Type: job.Text}}}
	ticket := ledger.Ticket{Serial: row, Key: table.AnswerKey{Fingerprint: request.Fingerprint()}, Reserved: reserved, Expires: time.Now().Add(ledger.TicketTTL)}
	return queue.RowJob{
		Ref: ledger.Ref{Spreadsheet: "book", Job: "job"}, Claim: ledger.Claim{Run: "run", Ticket: ticket, MaxOutputTokens: 100},
		Request: request, Rate: price.Rate{Input: 1e6, Output: 2e6},
	}
}

// handle delivers a message, and returns what has become of its ticket.
func (f *fixture) handle(message queue.RowJob) ledger.Review {
	f.Helper()
	if err := f.function.Handle(f.Context(), message); err != nil {
		f.Error(err)
	}
	calls, now, err := f.function.Ledger.Calls(f.Context(), message.Ref.Spreadsheet, []table.AnswerKey{message.Claim.Ticket.Key})
	if err != nil {
		f.Error(err)
		return ledger.Review{}
	}
	return calls[0].Review(message.Claim, now)
}

func (f *fixture) wantCalls(rows, tests int) {
	f.Helper()
	ofRows := len(slices.DeleteFunc(slices.Clone(f.calls), func(c model.Call) bool { return c.Request.Prompt == process.TestPrompt }))
	if ofRows != rows || len(f.calls)-ofRows != tests {
		f.Errorf("got %d calls for rows and %d test calls, want %d and %d", ofRows, len(f.calls)-ofRows, rows, tests)
	}
}

func (f *fixture) wantAnswer(got ledger.Review) {
	f.Helper()
	if got.Result == nil || got.Result.Answer != answered.Text || got.Result.Cause != "" || got.Try.Bill != billed {
		f.Errorf("got %+v with the result %+v, want the answer and its bill", got, got.Result)
	}
}

func TestEachResultIsRecordedWithItsBill(t *testing.T) {
	with := func(change func(*model.Result)) model.Result {
		result := answered
		change(&result)
		return result
	}
	unanswered := func(class model.Class) model.Result {
		return with(func(r *model.Result) { r.Class, r.Text, r.Cause = class, "", words.Plain("why") })
	}
	type record struct {
		Answer, Error, InDoubt, Empty bool
		PaidCap                       int
		USD                           float64
		Stop                          problem.Code
	}
	for name, test := range map[string]struct {
		result model.Result
		want   record
	}{
		"answered":        {answered, record{Answer: true, USD: 7}},
		"no token counts": {with(func(r *model.Result) { r.InputTokens = 0 }), record{Answer: true, USD: reserved}},
		"flex denied":     {with(func(r *model.Result) { r.FlexDenied = true }), record{Answer: true, USD: 14, Stop: problem.BadModel}},
		"not JSON":        {with(func(r *model.Result) { r.Text = "{" }), record{Error: true, PaidCap: 100, USD: 7}},
		"cut off":         {unanswered(model.CutOff), record{Error: true, PaidCap: 100, USD: 7}},
		"declined":        {unanswered(model.Declined), record{Error: true, PaidCap: 100, USD: 7}},
		"empty":           {unanswered(model.Empty), record{Empty: true, USD: 7}},
		"rejected":        {model.Result{Class: model.Rejected, Cause: words.Plain("why")}, record{Error: true}},
		"lost":            {model.Result{Class: model.Lost}, record{InDoubt: true}},
		"stopped":         {stopped, record{Stop: problem.Billing}},
	} {
		run(t, name, func(f *fixture) {
			f.script(test.result)
			review := f.handle(newMessage(1))
			got := record{InDoubt: review.Try.InDoubt, Empty: review.Try.Empty, USD: review.Try.Bill.USD}
			if r := review.Result; r != nil {
				got.Answer, got.Error, got.PaidCap = r.Cause == "", r.Cause != "", r.PaidCap
			}
			if review.Try.Stop != nil {
				got.Stop = review.Try.Stop.Code
			}
			if diff := cmp.Diff(test.want, got); diff != "" || review.Phase != ledger.Finished {
				f.Errorf("got the phase %d, want it finished; (-want +got):\n%s", review.Phase, diff)
			}
			f.wantCalls(1, 0)
		})
	}
}

func TestTheModelGetsTheMessagesSettings(t *testing.T) {
	run(t, "", func(f *fixture) {
		f.script(answered)
		message := newMessage(1)
		message.Flex = true
		f.wantAnswer(f.handle(message))
		if diff := cmp.Diff([]model.Call{{Request: message.Request, MaxOutputTokens: 100, Flex: true}}, f.calls); diff != "" {
			f.Errorf("calls (-want +got):\n%s", diff)
		}
	})
}

func TestARepeatedMessageIsPaidOnceHoweverSlowTheCall(t *testing.T) {
	run(t, "", func(f *fixture) {
		f.reply = func(context.Context, model.Call) model.Result {
			time.Sleep(2 * ledger.LeaseTTL)
			return answered
		}
		message := newMessage(1)
		var first sync.WaitGroup
		first.Go(func() { f.wantAnswer(f.handle(message)) })
		time.Sleep(ledger.LeaseTTL + time.Second)
		if got := f.handle(message); got.Phase != ledger.Calling {
			f.Errorf("got the phase %d, want the lease to have been renewed", got.Phase)
		}
		first.Wait()
		f.wantAnswer(f.handle(message))
		f.wantCalls(1, 0)
	})
}

func TestABadTicketBuysNothing(t *testing.T) {
	run(t, "expired", func(f *fixture) {
		f.script(answered)
		message := newMessage(1)
		time.Sleep(ledger.TicketTTL)
		f.handle(message)
		f.wantCalls(0, 0)
	})
	run(t, "another request's", func(f *fixture) {
		f.script(answered)
		message := newMessage(1)
		message.Request = newMessage(2).Request
		if f.function.Handle(f.Context(), message) == nil {
			f.Error("got no error")
		}
		f.wantCalls(0, 0)
	})
}

func TestAFreeFailureIsTriedAgainOnTheSameTicket(t *testing.T) {
	for name, result := range map[string]model.Result{"throttled": {Class: model.Throttled, RetryAfter: time.Second}, "failed": failed} {
		run(t, name, func(f *fixture) {
			f.script(result, result, answered)
			f.wantAnswer(f.handle(newMessage(1)))
			f.wantCalls(3, 0)
		})
	}
}

func TestAStopKeepsTheRunsOtherRowsFromCalling(t *testing.T) {
	run(t, "", func(f *fixture) {
		f.script(stopped, answered)
		f.handle(newMessage(1))
		f.handle(newMessage(2))
		f.wantCalls(1, 0)
		another := newMessage(3)
		another.Claim.Run = "another"
		f.wantAnswer(f.handle(another))
	})
}

func TestATestCallTellsWhoseFaultItIs(t *testing.T) {
	for name, test := range map[string]struct {
		row   model.Result
		calls int
	}{"a row that fails": {failed, 6}, "a row that is rejected": {unexplained, 1}} {
		run(t, name, func(f *fixture) {
			f.script(append(slices.Repeat([]model.Result{test.row}, test.calls), answered)...)
			if got := f.handle(newMessage(1)); got.Result == nil || !got.Result.Blamed || got.Try.Bill != billed {
				f.Errorf("got %+v, want the row blamed and the test call billed", got)
			}
			f.wantCalls(test.calls, 1)
		})
	}
	run(t, "a job that is rejected", func(f *fixture) {
		f.script(unexplained)
		if got := f.handle(newMessage(1)); got.Result != nil || got.Try.Stop == nil || got.Try.Stop.Code != problem.BadModel {
			f.Errorf("got %+v, want the run stopped and no row blamed", got)
		}
		f.wantCalls(1, 1)
	})
	run(t, "an outage", func(f *fixture) {
		f.script(failed)
		if got := f.handle(newMessage(1)); got.Result != nil || !got.Outage {
			f.Errorf("got %+v, want an outage and no row blamed", got)
		}
	})
	run(t, "unless another row has", func(f *fixture) {
		f.script(answered, unexplained)
		f.handle(newMessage(1))
		if got := f.handle(newMessage(2)); got.Result == nil || !got.Result.Blamed {
			f.Errorf("got %+v, want the row blamed", got)
		}
		f.wantCalls(2, 0)
	})
}

func TestAnOutageOfTheLedgerCostsNothing(t *testing.T) {
	run(t, "before the call", func(f *fixture) {
		f.script(answered)
		f.failLedger(ledger.LeaseTTL)
		f.wantAnswer(f.handle(newMessage(1)))
		f.wantCalls(1, 0)
	})
	run(t, "after it", func(f *fixture) {
		f.reply = func(context.Context, model.Call) model.Result {
			f.failLedger(90 * time.Second)
			return answered
		}
		f.wantAnswer(f.handle(newMessage(1)))
		f.wantCalls(1, 0)
	})
}

func TestACallThatHangsEndsInDoubt(t *testing.T) {
	for flex, want := range map[bool]time.Duration{false: 5 * time.Minute, true: 16 * time.Minute} {
		run(t, fmt.Sprint("flex ", flex), func(f *fixture) {
			f.reply = func(ctx context.Context, _ model.Call) model.Result {
				<-ctx.Done()
				return model.Result{Class: model.Lost}
			}
			message, start := newMessage(1), time.Now()
			message.Flex = flex
			if got := f.handle(message); !got.Try.InDoubt || time.Since(start) != want {
				f.Errorf("got %+v after %v, want it in doubt after %v", got, time.Since(start), want)
			}
		})
	}
}

func TestRowsThatAreOfferedDifferentChoicesShareTheirRunsState(t *testing.T) {
	run(t, "", func(f *fixture) {
		f.script(stopped)
		for row := range 2 {
			message := newMessage(row)
			message.Request.Outputs, message.Request.Narrowed = []job.Output{{Name: "Who", Type: job.Choice, Choices: []string{fmt.Sprint(row)}}}, []string{"Who"}
			message.Claim.Ticket.Key.Fingerprint = message.Request.Fingerprint()
			f.handle(message)
		}
		if len(f.calls) != 1 {
			f.Errorf("got %d calls, want none after the stop", len(f.calls))
		}
	})
}

func TestAJobThatIsMovedWhileItRunsRecordsEachLocation(t *testing.T) {
	run(t, "", func(f *fixture) {
		f.script(answered)
		for row, location := range []string{"asia-northeast1", "europe-west4"} {
			message := newMessage(row)
			message.Request.Provider, message.Request.Location = job.Vertex, location
			if got := f.handle(message).Result; got == nil || got.Location != location {
				f.Errorf("got %+v, want an answer from %s", got, location)
			}
		}
	})
}
