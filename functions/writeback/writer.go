package writeback

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	shortestPause = 50 * time.Millisecond
	longestPause  = 500 * time.Millisecond
	// retryLimit is how long Sheets may keep failing before the run is paused.
	retryLimit = 2 * time.Minute
	// longestRetryPause is short, because a cancel is not seen during it.
	longestRetryPause = 5 * time.Second
)

// errReplaced means that the record now holds another run of the job.
var errReplaced = errors.New("the run was replaced")

// errNotLeader means that the run is another command's, and this one has no more to ask.
var errNotLeader = errors.New("the run is not this command's")

// A runWriter is a session's work on one job.
type runWriter struct {
	fn      *Function
	session *session
	ref     ledger.Ref
	next    time.Time // when it wants its next turn
	cache   runCache

	failingSince time.Time
	retries      backoff.BackOff
}

// takeTurn takes one step. Its errors end the session; any other trouble delays or halts the run.
func (w *runWriter) takeTurn(ctx context.Context) (done bool, err error) {
	done, err = w.step(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		return false, context.Cause(ctx)
	case errors.Is(err, ledger.ErrLeaseLost), problem.Is(err, problem.BadLedger):
		return false, err
	case errors.Is(err, errNotLeader), errors.Is(err, errYielded):
		return true, nil
	case err == nil, errors.Is(err, errReplaced), errors.Is(err, errTimeUp):
		w.failingSince = time.Time{}
		return done, nil
	}
	w.fn.Log.WarnContext(ctx, "step failed", "spreadsheet", w.ref.Spreadsheet, "run", w.cache.runID, problem.Attr(err))
	if w.failingSince.IsZero() {
		w.failingSince, w.retries = time.Now(), &backoff.ExponentialBackOff{
			InitialInterval: time.Second / 2, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: longestRetryPause,
		}
	}
	cause := problem.From(err)
	if cause == nil && time.Since(w.failingSince) < retryLimit {
		w.next = time.Now().Add(w.retries.NextBackOff())
		return false, nil
	}
	if cause == nil {
		cause = problem.New(problem.Unavailable, "run.sheet_failing", "the sheet could not be read or written for %.0f minutes (%v); run again to continue",
			retryLimit.Minutes(), words.Of(err)).Until(time.Now().Add(ledger.OutagePause))
	}
	w.failingSince = time.Time{}
	_, err = w.update(ctx, func(run *ledger.Run, _ time.Time) { run.Halt(cause) })
	w.cache.view, w.cache.access, w.cache.rereads = nil, w.cache.access+1, 0
	if errors.Is(err, errReplaced) && w.cache.runID != "" {
		return false, nil
	}
	return false, err
}

func (w *runWriter) adopt(ctx context.Context) (*ledger.Run, error) {
	var predecessor time.Time
	run, err := w.fn.Ledger.UpdateRun(ctx, w.ref, func(run *ledger.Run, now time.Time) error {
		if predecessor = run.Writer; !run.Active() {
			return errReplaced
		}
		if w.fn.Lead != nil && !w.fn.Lead(run, now) {
			return errNotLeader
		}
		return run.Adopt(w.session.granted)
	})
	if err != nil {
		return nil, err
	}
	left, found := w.fn.caches.take(w.ref, predecessor)
	found = found && left.cache.runID == run.ID
	strangePins := w.session.request != nil && !predecessor.IsZero() && (!found || left.book != w.session.book)
	if run.Pass.Abandoned || strangePins {
		if err := w.session.book.Disarm(ctx); err != nil && problem.From(err) == nil {
			return nil, err
		}
	}
	if w.cache = left.cache; !found {
		w.cache = newRunCache(run)
	}
	return run, nil
}

// update changes the run, if it is still this writer's.
func (w *runWriter) update(ctx context.Context, change func(*ledger.Run, time.Time)) (*ledger.Run, error) {
	return w.fn.Ledger.UpdateRun(ctx, w.ref, func(run *ledger.Run, now time.Time) error {
		switch {
		case run.ID != w.cache.runID || !run.Active():
			return errReplaced
		case !run.Writer.Equal(w.session.granted):
			return ledger.ErrLeaseLost
		}
		run.SetProgress(w.cache.progress.Written, w.cache.progress.Touched)
		run.SetAccepted(w.cache.accepted)
		run.SetItems(w.cache.items.ItemCounts)
		run.Note(w.cache.notes...)
		change(run, now)
		return nil
	})
}

// halt stops the buying, for a cause that does not keep answers from being written.
func (w *runWriter) halt(ctx context.Context, cause *problem.Problem) error {
	_, err := w.update(ctx, func(run *ledger.Run, _ time.Time) { run.Halt(cause) })
	w.next = time.Now()
	return err
}
