// Package process is the function that calls the model. It never touches the sheet:
// a row job brings the request, and the answer goes to the ledger.
package process

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/pace"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/table"
)

// MaxDuration is the longest that a request for row jobs of the standard tier can take.
const MaxDuration = joinFor + ledger.TicketTTL + callTimeout + storePatience

const (
	// joinFor is how long after a request has begun further row jobs are worked on during it.
	joinFor     = 10 * time.Second
	callTimeout = 5 * time.Minute
	flexTimeout = 16 * time.Minute
	// storePatience is how long a paid answer is held while the ledger is down.
	storePatience = 2 * time.Minute
	// bytesAToken weighs files against text at the rate gate.
	bytesAToken = 4
)

// A Function handles row jobs, as many at once as it is given.
type Function struct {
	Ledger  *ledger.Ledger
	Model   model.Client
	Fetcher media.Fetcher   // nil will do if no job reads files
	Queue   queue.Publisher // nil where writeback never rests
	Log     *slog.Logger
	// Account names whose quota the calls use, for the log. It is never a key.
	Account string

	gates  sync.Map // job.Route to *pace.Gate: limits are for each model, in each place
	runs   runStates
	memory fileMemory
	counts fileCounts

	requests queue.HeldRequests
	taken    atomic.Int64 // the weight of the row jobs that have been acknowledged
}

// Handle answers a row job's request, unless it has been answered, is being answered, or its ticket is no longer good.
// It waits out a 429 itself, because refusing a message slows every other.
func (f *Function) Handle(ctx context.Context, message queue.RowJob) error {
	var err error
	if message.Request, err = message.Request.WithLists(f.Ledger.Lists(ctx, message.Ref.Spreadsheet)); errors.Is(err, job.ErrNoList) {
		return f.stopRun(ctx, message, job.ErrNoList)
	} else if err != nil {
		return err
	}
	if message.Claim.Run == "" || message.Claim.Ticket.Key.Fingerprint != message.Request.Fingerprint() {
		return errors.New("a row job's ticket is not for its request")
	}
	valid, cancel := context.WithDeadline(ctx, message.Claim.Ticket.Expires)
	defer cancel()
	want := pace.Request{Run: message.Claim.Run, Urgent: message.Claim.Ticket.Urgent, Size: message.Request.Size()}
	pause := newPause()

	run, done := f.runs.use(message)
	defer func() {
		if done() {
			f.wake(ctx, message)
		}
	}()
	t := &task{Function: f, message: message, run: run}
	gate := f.gate(run.destination, message.Request.Model)
	if len(message.Request.Places) > 0 {
		defer t.keep(0)
		if ready, err := t.readFiles(ctx, valid); !ready {
			return err
		}
		want.Size += bytesAToken * t.tokens.All
	}

	for valid.Err() == nil {
		turn, err := gate.Wait(valid, want)
		if err != nil {
			break // writeback will see that the ticket expired, and have the row published again
		}
		queue.Begun(ctx)
		class, again, err := t.try(ctx, turn)
		if !again {
			return err
		}
		if class != model.Throttled { // for which the gate does the waiting
			_ = gax.Sleep(valid, pause.NextBackOff())
		}
	}
	return nil
}

func (f *Function) gate(to model.Destination, name string) *pace.Gate {
	route := job.Route{Provider: to.Provider, Location: to.Location, Model: name}
	if stored, ok := f.gates.Load(route); ok {
		return stored.(*pace.Gate)
	}
	newGate := pace.New
	if to.Provider == job.Compatible {
		newGate = pace.NewQueued
	}
	stored, _ := f.gates.LoadOrStore(route, newGate())
	return stored.(*pace.Gate)
}

// try takes the call's lease, asks the model outside any transaction, and stores what came of it.
func (t *task) try(ctx context.Context, turn *pace.Turn) (class model.Class, again bool, err error) {
	defer turn.Unused()
	if t.run.halted.Load() {
		return "", false, nil
	}
	message, token, acquired := t.message, rand.Text(), false
	sent := t.run.begin(message.Claim.Ticket.Key)
	defer t.run.end(sent)
	var before ledger.Call
	err = t.update(ctx, t.Ledger.UpdateCall, ledger.LeaseTTL/2, func(call *ledger.Call, now time.Time) error {
		if call.Holds(message.Claim, t.digest) { // another ticket has bought it since the files were read
			call.EndUncalled(message.Claim, ledger.Reading{Digest: t.digest}, now)
		}
		acquired = call.Acquire(message.Claim, token, now)
		// What another ticket's call buys counts for this one only once their files have been compared.
		again = !acquired && t.digest != "" && call.Lease.Live(now)
		before = *call
		return nil
	})
	if err != nil && problem.From(err) == nil {
		// The lease may be ours all the same. Giving it back keeps a call that was never made from being in doubt.
		t.Log.WarnContext(ctx, "lease not taken", "spreadsheet", message.Ref.Spreadsheet, "run", message.Claim.Run, problem.Attr(err))
		turn.Failed() // fewer calls at once relieve a swamped ledger too
		_, _ = t.finish(context.WithoutCancel(ctx), token, ledger.CallOutcome{}, ledger.LeaseTTL/4)
		return "", true, nil
	}
	if err != nil || !acquired {
		return "", again && err == nil, err
	}

	leased, stop := t.lease(ctx, token)
	defer stop() // or a panic would leave the lease to be renewed for ever
	class, end := t.ask(leased, turn, sent, &before)
	stop()
	if end.Result != nil {
		end.Result.Files, end.Result.Destination = t.digest, t.run.destination
	}
	if end.Stop != nil {
		t.run.halt()
	}
	again, err = t.finish(context.WithoutCancel(ctx), token, end, storePatience)
	if errors.Is(err, ledger.ErrLeaseLost) { // to another worker, or to our own commit whose reply was lost
		return class, end.Free(), nil
	}
	return class, again && err == nil, err
}

func (t *task) finish(ctx context.Context, token string, end ledger.CallOutcome, patience time.Duration) (again bool, err error) {
	err = t.update(ctx, t.Ledger.UpdateLeasedCall, patience, func(call *ledger.Call, now time.Time) (err error) {
		again, err = call.Finish(t.message.Claim, token, end, now)
		return err
	})
	return again, err
}

// lease keeps the call's lease until stop is called. Its context ends when the lease is lost, or the time for calls is up.
func (t *task) lease(ctx context.Context, token string) (_ context.Context, stop func()) {
	leased, release := ledger.KeepAlive(ctx, func(ctx context.Context) error {
		return t.Ledger.UpdateLeasedCall(ctx, t.message.Ref.Spreadsheet, t.message.Claim.Ticket.Key, func(call *ledger.Call, now time.Time) error {
			return call.Lease.Renew(token, now)
		})
	})
	timeout := callTimeout
	if t.message.Flex {
		timeout = flexTimeout
	}
	if t.digest != "" { // its ticket lasts longer, and MaxDuration must hold
		timeout -= max(0, ledger.FileTicketTTL-ledger.TicketTTL-time.Until(t.message.Claim.Ticket.Expires))
	}
	timed, cancel := context.WithTimeout(leased, timeout)
	return timed, func() {
		cancel()
		release()
	}
}

// generate makes one call with the row job's settings.
func (t *task) generate(ctx context.Context, request job.Request, files [][]media.File) model.Result {
	call := model.Call{Request: request, Files: files, MaxOutputTokens: t.message.Claim.MaxOutputTokens, Flex: t.message.Flex}
	start := time.Now()
	result := t.Model.Generate(ctx, call)
	result.Latency = time.Since(start)
	t.logCall(ctx, result)
	return result
}

func (t *task) logCall(ctx context.Context, result model.Result) {
	message, level := t.message, slog.LevelWarn
	if result.Class == model.Answered {
		level = slog.LevelInfo
	}
	attrs := []slog.Attr{
		slog.String("method", "generateContent"), slog.String("spreadsheet", message.Ref.Spreadsheet), slog.String("run", message.Claim.Run),
		slog.String("provider", t.run.destination.Provider), slog.String("model", message.Request.Model), slog.String("outcome", string(result.Class)), slog.Int("status", result.Status),
		slog.Int64("latency_ms", result.Latency.Milliseconds()), slog.Int("input_tokens", result.InputTokens), slog.Int("output_tokens", result.OutputTokens),
	}
	if result.Status == http.StatusTooManyRequests {
		attrs = append(attrs, slog.String("quota", result.Quota), slog.String("account", t.Account))
	}
	t.Log.LogAttrs(ctx, level, "gemini call", attrs...)
}

type callUpdater func(ctx context.Context, spreadsheet string, key table.AnswerKey, change func(*ledger.Call, time.Time) error) error

// update retries a transaction on the message's call. Each is safe to repeat, because it goes by its token.
func (t *task) update(ctx context.Context, updater callUpdater, patience time.Duration, change func(*ledger.Call, time.Time) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := updater(ctx, t.message.Ref.Spreadsheet, t.message.Claim.Ticket.Key, change)
		if errors.Is(err, ledger.ErrLeaseLost) || problem.From(err) != nil {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: time.Second / 5, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 3 * time.Second}))
	return err
}
