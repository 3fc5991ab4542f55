package local_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

// wantEveryPaidAnswerWritten also checks that a second run finishes the job and pays for no row twice.
func (l *laptop) wantEveryPaidAnswerWritten(rows int) {
	l.T.Helper()
	paid := l.Gemini.Counts().Paid
	if done := l.Count("triage status", "done"); done != paid || paid == 0 || paid == rows {
		l.T.Errorf("%d of %d rows are done, and %d were paid for", done, rows, paid)
	}
	l.fields["budget"] = "50"
	l.run()
	l.WantAnswered(1, rows)
	l.WantPaid(rows)
}

func TestTheBudgetIsNeverPassedAndNearlyUsed(t *testing.T) {
	onLaptop(t, 200, func(l *laptop) {
		l.fields["budget"], l.fields["max_output_tokens"] = "0.25", "2000"
		l.Gemini.Answer = func(c geminisim.Call) geminisim.Reply { return geminisim.Reply{Text: c.Fill(), ThinkingTokens: 1000} }
		report := l.stopped(problem.Budget)
		billed := l.Gemini.Counts()
		usd := (float64(billed.PromptTokens)*0.30 + float64(billed.OutputTokens+billed.ThinkingTokens)*2.50) / 1e6
		if usd > 0.25 || usd < 0.24 || fmt.Sprintf("%.6f", usd) != fmt.Sprintf("%.6f", report.Usage.USD) {
			l.T.Errorf("billed $%f and reported $%f of $0.25", usd, report.Usage.USD)
		}
		l.wantEveryPaidAnswerWritten(200)
	})
}

func TestCancellingWritesWhatWasPaidFor(t *testing.T) {
	onLaptop(t, 400, func(l *laptop) {
		ctx, cancel := context.WithCancel(l.T.Context())
		l.AtCall(70, cancel)
		report, err := l.try(ctx, api.Request{})
		if err != nil || report.Stop == nil || report.Stop.Code != problem.Cancelled {
			l.T.Fatalf("got %+v, %v; want a cancelled run", report, err)
		}
		l.WantTidy()
		l.wantEveryPaidAnswerWritten(400)
	})
}

func TestFaultsOfTheRunStopItAndBlameNoRow(t *testing.T) {
	for _, c := range []struct {
		fault error
		code  problem.Code
		state ledger.State
	}{
		{geminisim.DailyLimit("m", 30), problem.DailyQuota, ledger.Paused},
		{geminisim.DailyLimitInWords(13 * time.Hour), problem.DailyQuota, ledger.Paused},
		{geminisim.SpendingCap(), problem.Billing, ledger.Stopped},
		{geminisim.Overloaded(), problem.Unavailable, ledger.Paused},
		{geminisim.Exhausted(), problem.Unavailable, ledger.Paused},
		{geminisim.BadKey(), problem.Credentials, ledger.Stopped},
		{geminisim.NoCredit(402), problem.Billing, ledger.Stopped},
		{geminisim.RetiredModel("m"), problem.BadModel, ledger.Stopped},
	} {
		t.Run(string(c.code), func(t *testing.T) {
			onLaptop(t, 120, func(l *laptop) {
				var calls atomic.Int64
				l.Gemini.Admit = func(geminisim.Call) error {
					if calls.Add(1) > 30 {
						return c.fault
					}
					return nil
				}
				if report := l.stopped(c.code); report.State != c.state || report.Counts.Error > 0 {
					l.T.Errorf("the run is %s with %+v, want %s", report.State, report.Counts, c.state)
				}
				l.Gemini.Admit = nil
				l.wantEveryPaidAnswerWritten(120)
			})
		})
	}
}

func TestARowThatAlwaysFailsIsTriedAgainByTheNextRun(t *testing.T) {
	onLaptop(t, 5, func(l *laptop) {
		var tries atomic.Int64
		l.Gemini.Admit = func(c geminisim.Call) error {
			if strings.Contains(c.Prompt, rigtest.Review(2)) {
				tries.Add(1)
				return geminisim.Internal()
			}
			return nil
		}
		l.wantCounts(l.run(), table.Counts{Rows: 5, Done: 4, Error: 1})
		if got := tries.Load(); got != 6 {
			l.T.Errorf("the row was tried %d times, want 6", got)
		}
		l.Gemini.Admit = nil
		l.run()
		l.WantAnswered(1, 5)
	})
}

func TestLostRepliesAreCountedAndCapped(t *testing.T) {
	onLaptop(t, 1, func(l *laptop) {
		l.Gemini.Answer = func(geminisim.Call) geminisim.Reply { return geminisim.Reply{HangUp: true} }
		report := l.run()
		l.WantPaid(3)
		if report.Usage.InDoubt != 3 || report.Counts.Error != 1 {
			l.T.Errorf("got %+v and %+v, want 3 calls in doubt and the row in error", report.Usage, report.Counts)
		}
	})
}

func TestTwoCommandsAtOncePayOnce(t *testing.T) {
	onLaptop(t, 100, func(l *laptop) {
		var both sync.WaitGroup
		for range 2 {
			both.Go(func() {
				if report, err := l.try(l.T.Context(), api.Request{}); err != nil || report.State != ledger.Complete {
					l.T.Errorf("got %+v, %v", report, err)
				}
			})
		}
		both.Wait()
		l.WantAnswered(1, 100)
		l.WantPaid(100)
	})
}

func TestPeopleKeepWorkingWhileGeminiDoes(t *testing.T) {
	for name, edit := range map[string]func(l *laptop){
		"sort":                func(l *laptop) { l.Tab.Shuffle(1, 7) },
		"rename the tab":      func(l *laptop) { l.Tab.Rename("Renamed") },
		"insert a column":     func(l *laptop) { l.Tab.InsertColumn(0, "New") },
		"move a column":       func(l *laptop) { l.Tab.MoveColumns(2, 3, 0) },
		"delete the output":   func(l *laptop) { l.Tab.DeleteColumns(2, 3) },
		"add a title":         func(l *laptop) { l.Tab.InsertRow(0, "Title"); l.Header = 1 },
		"shrink the tab":      func(l *laptop) { l.Tab.Resize(151, 5) },
		"delete the statuses": func(l *laptop) { l.Tab.DeleteColumns(3, 4) },
	} {
		for _, height := range []int{1000, grid.SmallRows + 1} {
			t.Run(fmt.Sprint(name, " ", height), func(t *testing.T) {
				onLaptop(t, 150, func(l *laptop) {
					l.Tab.Resize(height, 6)
					l.AtCall(70, func() { edit(l) })
					l.run()
					l.WantAnswered(l.Header+1, l.Header+150)
					l.WantPaid(150)
				})
			})
		}
	}
}

func TestASheetThatStopsFittingStopsTheRunAndKeepsItsAnswers(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.AtCall(70, func() { l.Tab.Set(0, 1, "Comment") })
		l.stopped(problem.BadJob)
		l.Tab.Set(0, 1, "Review")
		l.run()
		l.WantAnswered(1, 300)
		l.WantPaid(300)
	})
}

func TestASheetsOutageStopsTheSpending(t *testing.T) {
	onLaptop(t, 3000, func(l *laptop) {
		var down atomic.Bool
		l.AtCall(1, func() { down.Store(true) })
		l.Sheets.Before = func(r sheetsim.Request) error {
			if down.Load() && r.Kind == sheetsim.Write {
				return sheetsim.Unavailable()
			}
			return nil
		}
		start := time.Now()
		report, err := l.try(l.T.Context(), api.Request{})
		if err != nil || report.State != ledger.Paused || time.Since(start) > 15*time.Minute {
			l.T.Fatalf("after %v got %+v, %v; want a paused run", time.Since(start), report, err)
		}
		if paid := l.Gemini.Counts().Paid; paid > 1000 { // the window has grown by the time that the first write fails
			l.T.Errorf("paid for %d answers that could not be written", paid)
		}
	})
}

func TestARunThatNeverGetsAnAnswerGivesUpSoon(t *testing.T) {
	for code, fault := range map[problem.Code]error{
		problem.Unavailable: geminisim.Overloaded(),
		problem.BadModel:    geminisim.InvalidArgument(),
	} {
		t.Run(string(code), func(t *testing.T) {
			onLaptop(t, 900, func(l *laptop) {
				l.Gemini.Admit = func(geminisim.Call) error { return fault }
				report := l.stopped(code)
				if took, calls := report.Ended.Sub(report.Started), l.Gemini.Counts().Calls; took > 50*time.Second || calls > 200 {
					l.T.Errorf("gave up after %v and %d calls", took, calls)
				}
			})
		})
	}
}

func TestPassing429sDoNotSlowARunForLong(t *testing.T) {
	refusal := func(wait time.Duration) error { return geminisim.RequestLimit("m", 1000, wait) }
	for name, admit := range map[string]func(call int64, since time.Duration, repeat bool) error{
		"one, early on": func(call int64, _ time.Duration, _ bool) error {
			return map[int64]error{10: refusal(5 * time.Second)}[call]
		},
		"the first seconds": func(_ int64, since time.Duration, _ bool) error {
			return map[bool]error{true: refusal(3 * time.Second)}[since < 3*time.Second]
		},
		// These end with time too: a pause uses none of them up, and a service that goes on refusing is rightly waited for.
		"each of the first rows, once": func(call int64, since time.Duration, repeat bool) error {
			return map[bool]error{true: refusal(time.Second)}[call <= 40 && !repeat && since < 5*time.Second]
		},
	} {
		t.Run(name, func(t *testing.T) {
			onLaptop(t, 300, func(l *laptop) {
				var (
					calls atomic.Int64
					seen  sync.Map
				)
				start := time.Now()
				l.Gemini.Latency = func(geminisim.Call) time.Duration { return 20 * time.Millisecond }
				l.Gemini.Admit = func(c geminisim.Call) error {
					_, repeat := seen.LoadOrStore(c.Prompt, true)
					return admit(calls.Add(1), time.Since(start), repeat)
				}
				if l.run(); time.Since(start) > 35*time.Second {
					l.T.Errorf("300 quick rows took %v", time.Since(start))
				}
			})
		})
	}
}

// flakyStore fails to read runs while it is down.
type flakyStore struct {
	ledger.Store
	down atomic.Bool
}

func (s *flakyStore) Get(ctx context.Context, kind ledger.Kind, ids []string) ([][]byte, time.Time, error) {
	if kind == ledger.Runs && s.down.Load() {
		return nil, time.Time{}, errors.New("the database is locked")
	}
	return s.Store.Get(ctx, kind, ids)
}

func TestAHiccupOfTheLedgerDoesNotAbandonCallsInFlight(t *testing.T) {
	onLaptop(t, 10, func(l *laptop) {
		store := &flakyStore{Store: l.Store}
		l.Store = store
		l.AtCall(1, func() {
			store.down.Store(true)
			time.AfterFunc(3*time.Second, func() { store.down.Store(false) })
		})
		l.run()
		l.WantAnswered(1, 10)
		l.WantPaid(10)
	})
}
