package main

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// A delay is a range from which each latency is drawn evenly.
type delay struct{ least, most time.Duration }

var (
	sheetsDelay  = delay{200 * time.Millisecond, 600 * time.Millisecond}
	geminiDelay  = delay{500 * time.Millisecond, 1500 * time.Millisecond}
	refusalDelay = delay{50 * time.Millisecond, 200 * time.Millisecond}
	ledgerDelay  = delay{10 * time.Millisecond, 30 * time.Millisecond} // one round trip
	messageDelay = delay{20 * time.Millisecond, 100 * time.Millisecond}
)

// draw keeps to a grid of 10 ms, because only what falls on one instant of the virtual clock can run side by side.
func (d delay) draw() time.Duration {
	return (d.least + rand.N(d.most-d.least)).Round(10 * time.Millisecond)
}

func (d delay) wait() { time.Sleep(d.draw()) }

// A world is the stand-ins, with their latencies, and a record of what Gemini took.
type world struct {
	*rig.Rig
	t      *testing.T
	began  time.Time
	height int // the least, of the tabs that are added

	mu       sync.Mutex
	accepted []usage              // by minute
	replies  map[string]time.Time // when Gemini answered, for the products that were put here beforehand
}

type usage struct{ calls, tokens int }

func newWorld(t *testing.T) *world {
	w := &world{Rig: rig.New(), t: t, began: time.Now(), height: paddedRows, replies: map[string]time.Time{}}
	w.Sheets.Latency = func(sheetsim.Request) time.Duration { return sheetsDelay.draw() }
	w.Gemini.Answer, w.Gemini.Latency, w.Gemini.RefusalLatency = answer, w.accept, refusalDelay.draw
	return w
}

// virtually runs a scenario in a new world, on a clock that jumps whenever everything waits.
func virtually(t *testing.T, scenario func(*world)) {
	synctest.Test(t, func(t *testing.T) { scenario(newWorld(t)) })
}

// accept records a call that Gemini took, and returns its latency.
func (w *world) accept(call geminisim.Call) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	minute, latency := int(time.Since(w.began)/time.Minute), geminiDelay.draw()
	for len(w.accepted) <= minute {
		w.accepted = append(w.accepted, usage{})
	}
	w.accepted[minute].calls++
	w.accepted[minute].tokens += call.PromptTokens
	product := productIn(call.Prompt)
	if _, watched := w.replies[product]; watched {
		w.replies[product] = time.Now().Add(latency)
	}
	return latency
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// A deployment is the three functions in a world, with a meter on all that the cloud bills.
type deployment struct {
	*world
	ingest *ingest.Function
	meter  *meter
	ledger *ledger.Ledger // for looking on: neither slow nor billed
}

// deploy starts the functions, and the sweep each minute, until the scenario ends.
func (w *world) deploy(instances int, spreadsheets ...string) *deployment {
	d := &deployment{world: w, meter: &meter{}, ledger: w.Ledger()}
	w.Store = &meteredStore{Store: w.Store, meter: d.meter}
	config := rig.Config(spreadsheets...)
	config.MaxRunBudget, config.DailyBudget = ampleBudget, ampleBudget
	functions := w.Deploy(config, instances)
	d.ingest = functions.Ingest
	handlers := functions.Functions
	functions.Functions = queue.Handlers{
		Row:   pushed(d.meter, processFunction, handlers.Row),
		Wake:  pushed(d.meter, writebackFunction, handlers.Wake),
		TopUp: pushed(d.meter, ingestFunction, handlers.TopUp),
	}

	var sweeper sync.WaitGroup
	sweeper.Go(func() {
		for ctx := w.t.Context(); ; {
			select {
			case <-time.After(time.Minute):
				done := d.meter.request(ingestFunction)
				_ = d.ingest.Sweep(ctx) // it fails only when the scenario ends under it
				done()
			case <-ctx.Done():
				return
			}
		}
	})
	w.t.Cleanup(func() {
		sweeper.Wait()
		functions.Queue.Close()
	})
	return d
}

// pushed puts Pub/Sub's delay and the meter in front of a handler.
func pushed[T any](m *meter, f function, handle func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, message T) error {
		messageDelay.wait()
		m.message(message)
		defer m.request(f)()
		return handle(ctx, message)
	}
}

// trigger runs a spreadsheet's job, on some rows or on all.
func (d *deployment) trigger(spreadsheet string, rows ...int) {
	defer d.meter.request(ingestFunction)()
	if _, err := d.ingest.Run(d.t.Context(), api.Request{Spreadsheet: spreadsheet, Job: jobName, Rows: rows}); err != nil {
		d.t.Errorf("trigger %s: %v", spreadsheet, err)
	}
}

func (d *deployment) run(spreadsheet string) *ledger.Run {
	run, _, err := d.ledger.Run(d.t.Context(), ledger.Ref{Spreadsheet: spreadsheet, Job: jobName})
	d.check(err)
	return run
}

// await returns a spreadsheet's run once it has ended.
func (d *deployment) await(spreadsheet string) *ledger.Run {
	for {
		if run := d.run(spreadsheet); !run.Active() {
			return run
		}
		time.Sleep(10 * time.Second)
	}
}

// An outcome is one run over a whole table.
type outcome struct {
	*ledger.Run
	took     time.Duration // from the trigger until the run closed
	rows     int
	answered int
	accepted []usage
	gemini   geminisim.Counts
	sheets   sheetsim.Counts
	bill     bill
	longest  time.Duration // of the functions' requests
}

// lost counts the rows without their own answer, and the calls that were paid for twice.
func (o outcome) lost() int { return o.rows - o.answered + o.gemini.Paid - o.gemini.Prompts }

// whole is the spreadsheet of a scenario that has only one.
const whole = "sheet"

// runTable deploys the functions and runs the job once over a new table.
func (w *world) runTable(rows, instances int, budget float64) outcome {
	tab := w.addReviews(whole, rows, budget)
	d := w.deploy(instances, whole)
	d.trigger(whole)
	run := d.await(whole)
	bill, longest := d.meter.read()
	return outcome{
		Run: run, took: run.Ended.Sub(w.began), rows: rows, answered: countAnswered(tab),
		accepted: w.accepted, gemini: w.Gemini.Counts(), sheets: w.Sheets.Counts(), bill: bill, longest: longest,
	}
}
