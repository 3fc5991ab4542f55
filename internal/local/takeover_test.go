package local_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/memory"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

func TestAWakeThatTheFirstReleaseLeftHoldsNobodyUp(t *testing.T) {
	onLaptop(t, 10, func(l *laptop) {
		if _, err := l.Ledger().UpdateSpreadsheet(l.T.Context(), l.Book.ID(), func(record *ledger.Spreadsheet, _ time.Time) error {
			record.Wake("triage")
			return nil
		}); err != nil {
			l.T.Fatal(err)
		}
		l.run()
		if record, now, err := l.Ledger().Spreadsheet(l.T.Context(), l.Book.ID()); err != nil || record.Lease.Live(now) {
			l.T.Errorf("the command kept its lease: %+v, %v", record, err)
		}
	})
}

func TestCtrlCDoesNotWaitForAnotherJobToEnd(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.kill(api.Request{}, 2*time.Second)
		l.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 60})
		l.fields["name"], l.fields["outputs"] = "other", "{Topic: text}"
		other := l.start(l.T.Context(), api.Request{}, l.Store)
		time.Sleep(time.Minute)

		l.fields["name"], l.fields["outputs"] = "triage", "{Summary: text}"
		ctx, interrupt := context.WithTimeout(l.T.Context(), time.Second)
		defer interrupt()
		began := time.Now()
		if c := l.start(ctx, api.Request{}, l.Store).wait(); !problem.Is(c.err, problem.Cancelled) || time.Since(began) > 30*time.Second {
			l.T.Errorf("after %v got %+v, %v", time.Since(began), c.report, c.err)
		}
		other.wait()
		l.run()
		l.WantAnswered(1, 300)
	})
}

func TestAKilledCommandsSpendingIsNotTakenFromTheNextOnesBudget(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.fields["key"], l.fields["max_output_tokens"] = "ID", "100"
		l.kill(api.Request{}, 2500*time.Millisecond)
		l.fields["budget"] = "0.001"
		l.runWith(api.Request{Keys: []string{"R-299"}})
		l.WantAnswered(299, 299)
	})
}

func TestAMachineThatReadTheTabBeforeAnothersWholeRunAddsNoColumns(t *testing.T) {
	onLaptop(t, 10, func(l *laptop) {
		var overtaken atomic.Bool
		l.Sheets.Before = func(r sheetsim.Request) error {
			if r.Method == sheetsim.MethodBatchUpdate && overtaken.CompareAndSwap(false, true) {
				l.start(l.T.Context(), api.Request{}, memory.New()).wait()
			}
			return nil
		}
		l.run()
		if header := slices.DeleteFunc(l.Tab.Row(0).Strings(), func(name string) bool { return name == "" }); len(header) != 5 {
			l.T.Errorf("the header is %q", header)
		}
		l.WantAnswered(1, 10)
		l.WantPaid(10)
	})
}

func TestHeadingsFollowAHeaderThatMovesAsTheJobIsMarked(t *testing.T) {
	onLaptop(t, 10, func(l *laptop) {
		var moved atomic.Bool
		l.Sheets.Before = func(r sheetsim.Request) error {
			if r.Method == sheetsim.MethodBatchUpdate && moved.CompareAndSwap(false, true) {
				l.Tab.InsertRow(0, "Reviews of May")
			}
			return nil
		}
		l.run()
		if title := strings.Join(l.Tab.Row(0).Strings(), ""); title != "Reviews of May" {
			l.T.Errorf("the title's row holds %q", title)
		}
		l.WantPaid(10)
	})
}

func TestTwoMachinesRunDifferentJobsOfOneSpreadsheet(t *testing.T) {
	for _, lag := range []time.Duration{0, 20 * time.Second} {
		t.Run(fmt.Sprint(lag), func(t *testing.T) {
			onLaptop(t, 300, func(l *laptop) {
				l.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 200})
				l.Sheets.Before = func(sheetsim.Request) error {
					time.Sleep(300 * time.Millisecond)
					return nil
				}
				first := l.start(l.T.Context(), api.Request{}, l.Store)
				time.Sleep(lag)
				l.fields["name"], l.fields["outputs"] = "other", "{Topic: text}"
				second := l.start(l.T.Context(), api.Request{}, memory.New())
				for _, c := range []*started{first.wait(), second.wait()} {
					if c.err != nil || c.report.State != ledger.Complete || c.report.Counts.Done != 300 {
						l.T.Errorf("got %+v, %v", c.report, c.err)
					}
				}
				l.WantAnswered(1, 300)
				l.WantPaid(600)
				l.WantTidy()
			})
		})
	}
}

func TestAMachineWithNothingToDoLeavesAnothersRunAlone(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.fields["key"] = "ID"
		l.runWith(api.Request{Limit: 1})
		l.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 100})
		first := l.start(l.T.Context(), api.Request{}, l.Store)
		for _, request := range []api.Request{{Keys: []string{"R-1"}}, {}} {
			time.Sleep(10 * time.Second)
			if c := l.start(l.T.Context(), request, memory.New()).wait(); c.err != nil || c.report.Progress.Touched {
				l.T.Errorf("got %+v, %v", c.report, c.err)
			}
		}
		first.wait()
		l.WantAnswered(1, 300)
		l.WantPaid(300)
	})
}

func TestAKeyAfterAPauseBuysOneRow(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.fields["key"] = "ID"
		l.Gemini.SetLimits(geminisim.Limits{RequestsPerDay: 50})
		l.stopped(problem.DailyQuota)
		l.Gemini.SetLimits(geminisim.Limits{})
		l.runWith(api.Request{Keys: []string{"R-299"}})
		l.WantPaid(51)
	})
}

func TestAVolatileInputIsNamedWhicheverRowsAreAskedFor(t *testing.T) {
	for name, request := range map[string]api.Request{"key": {Keys: []string{"R-90"}}, "limit": {Limit: 3}, "refresh": {Refresh: true}} {
		t.Run(name, func(t *testing.T) {
			onLaptop(t, 100, func(l *laptop) {
				l.fields["key"] = "ID"
				l.addWhen(1, 100, "=NOW()", toTheSecond)
				report, err := l.try(l.T.Context(), request)
				if err != nil || report.Stop == nil {
					l.T.Fatalf("got %+v, %v", report, err)
				}
				l.wantWhenNamed(report.Stop)
				l.WantPaid(0)
				l.WantTidy()
			})
		})
	}
}

func TestALimitStopsShortOfAVolatileRow(t *testing.T) {
	onLaptop(t, 100, func(l *laptop) {
		l.addWhen(100, 100, "=NOW()", toTheSecond)
		l.runWith(api.Request{Limit: 3})
		l.WantPaid(3)
	})
}

func TestOnlyItsOwnRowsDecideTheStatusOfAKeyThatSharesARun(t *testing.T) {
	for name, shared := range map[string]api.Request{"all rows": {}, "another key": {Keys: []string{"R-1"}}} {
		t.Run(name, func(t *testing.T) {
			onLaptop(t, 10, func(l *laptop) {
				l.fields["key"] = "ID"
				l.Gemini.Answer = func(c geminisim.Call) geminisim.Reply {
					if strings.Contains(c.Prompt, rigtest.Review(1)) {
						return geminisim.Reply{BlockReason: "SAFETY"}
					}
					return geminisim.Reply{Text: c.Fill()}
				}
				first := l.start(l.T.Context(), shared, l.Store)
				time.Sleep(time.Second / 2)
				second := l.start(l.T.Context(), api.Request{Keys: []string{"R-9"}}, l.Store)
				for c, want := range map[*started]int{first.wait(): 1, second.wait(): 0} {
					if got := min(1, c.report.InScope().Error); got != want {
						l.T.Errorf("%d errors in %+v, want %d", got, c.report.Selected, want)
					}
				}
			})
		})
	}
}
