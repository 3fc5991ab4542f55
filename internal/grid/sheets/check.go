package sheets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// MaxWriteTime bounds the part of Apply that its context cannot cancel: one write, its check and its undo.
// It is long because until the undo is done, a displaced cell exists only in this process.
const MaxWriteTime = requestTimeout + 50*time.Second

var errNotUndone = errors.New("cells that a write displaced are still to be put back")

func (a *application) writeAndCheck(ctx context.Context, at *attempt) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A write that has begun must be checked, and perhaps undone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), MaxWriteTime)
	defer cancel()
	var writeErr error
	sent := a.withHeader(at)
	at.echo, writeErr = a.write(ctx, a.Known.ID, sent)
	a.failed = a.failed || writeErr != nil
	switch asked := len(sent) > len(at.writes); {
	case refused(writeErr):
		return a.afterRefusal(ctx, at, asked, writeErr)
	case asked && writeErr == nil && at.echo[a.pins[0]].reach == 0:
		a.noEmptyWrite = true
	}
	defer a.pendingUndo.Store(nil)
	if slices.ContainsFunc(at.writes, at.contradicted) {
		a.beginUndo()
	}
	landed := at.writes
	calm, err := a.calm(ctx, at)
	if err != nil || !calm {
		if landed, err = a.undo(ctx, at); err != nil {
			a.noteFailedCheck(at, err)
			return fmt.Errorf("check a write: %w", err)
		}
	}
	if len(at.unsure) > 0 {
		a.note("sheets.restored_by_guess", "rows were pasted just as rowcall wrote to them, and it restored %s from an older reading or the closest row; "+
			"compare with the sheet's version history", at.unsure)
	}
	for _, w := range landed {
		row := w.before.With(w.changes)
		a.result.Written = append(a.result.Written, row)
		if !a.result.Moved {
			a.Known.Put(row.Packed())
		}
	}
	switch {
	case len(landed) == len(at.writes):
	case writeErr != nil && !a.result.Moved:
		return writeErr
	default:
		a.result.Moved = true
	}
	return nil
}

// withHeader adds to an attempt's writes one of no cells, whose echo saves reading the header back.
func (a *application) withHeader(at *attempt) []write {
	if a.noEmptyWrite || a.pins[0].byNumber() || lockedWithin(at.recent.Grid, at.header.Index, at.recent.Width) {
		return at.writes
	}
	return append(slices.Clone(at.writes), write{pin: a.pins[0]})
}

// beginUndo records a sign that the write has met an edit. Without one, a watcher's interrupt may end the check.
func (a *application) beginUndo() { a.pendingUndo.CompareAndSwap(nil, &sync.Once{}) }

func (a *application) noteFailedCheck(at *attempt, err error) {
	if errors.Is(err, errNullClears) { // which has restored its row
		return
	}
	a.result.Moved = true
	if a.pendingUndo.Load() != nil {
		a.note("sheets.not_undone", "an edit met a write to %s, and Sheets failed before that could be undone; "+
			"compare with the sheet's version history", cellsOf(at.writes))
	} else {
		a.note("sheets.unchecked", "Sheets failed before a write to %s could be checked; "+
			"if rows were pasted or columns moved just then, compare with the sheet's version history", cellsOf(at.writes))
	}
}

// calm reports whether the write is known to have landed on the rows and columns that it was meant for.
func (a *application) calm(ctx context.Context, at *attempt) (bool, error) {
	if slices.ContainsFunc(at.writes, at.suspect) {
		return false, nil
	}
	if a.proven = a.proven || at.echoProvesNulls(); !a.proven && at.risky() {
		return false, nil
	}
	if at.echoesHeader(a.pins[0]) {
		return true, nil
	}
	now, err := a.readRows(ctx, a.pins[:1], coverage{}, headingsOnly)
	if err != nil {
		return false, err
	}
	header, ok := now.pinned(a.pins[0])
	calm := ok && sameHeadings(header, at.header)
	if !calm {
		a.beginUndo()
	}
	return calm, nil
}

// undo puts back whatever the attempt displaced, and returns its writes that stand where they belong.
func (a *application) undo(ctx context.Context, at *attempt) (landed []write, err error) {
	return persist(ctx, func() ([]write, error) { return a.undoOnce(ctx, at) })
}

// persist repeats a step of an undo for as long as ctx allows.
func persist[T any](ctx context.Context, step func() (T, error)) (T, error) {
	return backoff.Retry(ctx, func() (T, error) {
		result, err := step()
		if _, failed := errors.AsType[*failure](err); err != nil && !failed && !errors.Is(err, errNotUndone) && !errors.Is(err, errMoving) {
			return result, backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(growingPause(6*time.Second)))
}

func (a *application) undoOnce(ctx context.Context, at *attempt) ([]write, error) {
	if err := a.awaitQuota(ctx, writing); err != nil {
		return nil, err
	}
	after, err := a.readRows(ctx, a.pins, coverage{}, wholeCells)
	if err != nil {
		return nil, err
	}
	header, ok := after.pinned(a.pins[0])
	if !ok { // another writer has taken over, or the header is gone: there is nothing to go by
		a.result.Moved = true
		return nil, nil
	}
	// A header that was cut and pasted away, or has slid under a write by number, says nothing of the columns.
	hit := slices.ContainsFunc(at.writes, func(w write) bool {
		row, ok := after.pinned(w.pin)
		return ok && w.pin.byNumber() && sameHeadings(row.With(w.changes), at.header.With(w.changes))
	})
	if hit || sharedHeadings(header, at.header) == 0 {
		header, a.result.Moved = at.header, true
	}
	if !a.proven {
		if err := a.checkNulls(ctx, at, after); err != nil {
			return nil, err
		}
	}
	found := at.inspect(header, after)
	a.result.Moved = a.result.Moved || found.moved
	if len(at.unsure) == 0 { // a later look may be at cells that are repaired already
		at.unsure = found.unsure
	}
	if len(found.repairs) == 0 {
		return found.landed, nil
	}
	a.beginUndo()
	a.config.Log.WarnContext(ctx, "undoing a displaced write", "spreadsheet", a.id, "rows", len(found.repairs))
	if _, err := a.write(ctx, a.Known.ID, found.repairs); err != nil {
		return nil, err
	}
	if at.repairs++; at.repairs < 3 { // read back; but a value that never reads back the same must not hold us for ever
		return nil, errNotUndone
	}
	return found.landed, nil
}
