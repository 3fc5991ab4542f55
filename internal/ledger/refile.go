package ledger

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// refiledAtOnce lets a store commit many records together.
const refiledAtOnce = 256

// Refile moves the records of each spreadsheet that has a run to the name that rename gives it.
// It needs a store that is a [Lister]. If it is cut short, the next call finishes the work.
func (l *Ledger) Refile(ctx context.Context, rename func(spreadsheet string) string) error {
	store, ok := l.store.(Lister)
	if !ok {
		return nil
	}
	ids, err := store.List(ctx, Runs, "", -1)
	if err != nil {
		return err
	}
	runsOf := map[string][]string{}
	for _, id := range ids {
		found, _, err := get[struct {
			Ref Ref `json:"ref"`
		}](ctx, l, Runs, id)
		if err == nil { // a record that cannot be read is for the command that needs it to report
			runsOf[found[0].Ref.Spreadsheet] = append(runsOf[found[0].Ref.Spreadsheet], id)
		}
	}
	for from, runs := range runsOf {
		if to := rename(from); to != from {
			if err := l.refile(ctx, store, from, to, runs); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Ledger) refile(ctx context.Context, store Lister, from, to string, runIDs []string) error {
	// While a writer is at work under the old name its records stay, and only its answers are copied.
	record, now, err := l.Spreadsheet(ctx, from)
	if err != nil {
		return err
	}
	if err := l.copyCalls(ctx, store, from, to); err != nil || record.Lease.Live(now) {
		return err
	}
	runs, _, err := get[Run](ctx, l, Runs, runIDs...)
	if err != nil {
		return err
	}
	for _, old := range runs {
		old.Ref.Spreadsheet = to
		if _, err := l.UpdateRun(ctx, old.Ref, func(run *Run, _ time.Time) error {
			if old.ID != "" && (run.ID == "" || !run.Open() && old.Started.After(run.Started)) {
				*run = old
			}
			return nil
		}); err != nil {
			return err
		}
	}
	_, err = l.Forget(ctx, from)
	return err
}

func (l *Ledger) copyCalls(ctx context.Context, store Lister, from, to string) error {
	ids, err := store.List(ctx, Calls, idPrefix(from), -1)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, refiledAtOnce) {
		calls, _, err := get[Call](ctx, l, Calls, chunk...)
		if err != nil {
			return err
		}
		var group errgroup.Group
		for i, old := range calls {
			group.Go(func() error {
				_, err := update(ctx, l, Calls, idPrefix(to)+strings.TrimPrefix(chunk[i], idPrefix(from)), func(call *Call, _ time.Time) error {
					if call.Result == nil && len(call.Tries) == 0 {
						*call = old
					} else if outranks(old.Result, call.Result) {
						call.Result = old.Result
					}
					return nil
				})
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// outranks prefers an answer to a failure, and otherwise the later result, which the sheet is likelier to hold.
func outranks(a, b *Result) bool {
	switch {
	case a == nil || b == nil:
		return a != nil
	case (a.Cause == "") != (b.Cause == ""):
		return a.Cause == ""
	}
	return a.At.After(b.At)
}
