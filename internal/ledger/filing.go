package ledger

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/internal/table"
)

// renewalsPerRetention is how often in its retention an answer that is in use is kept afresh.
const renewalsPerRetention = 10

// A Filing says where calls are kept, if not simply under the spreadsheet that they are for.
// An answer key stands for its whole request, so an answer is right wherever it was bought.
type Filing struct {
	Under string   // in place of the spreadsheet; an answer here is kept for as long as it is used
	Also  []string // where an answer may be found that was paid for already
}

// Filed returns a ledger on the same store that files calls in this way.
func (l *Ledger) Filed(filing Filing) *Ledger {
	filed := New(l.store, l.retention)
	if filing.Under != "" {
		filed.under = idPrefix(filing.Under)
	}
	for _, other := range filing.Also {
		if prefix := idPrefix(other); !slices.ContainsFunc(filed.also, func(p *place) bool { return p.prefix == prefix }) {
			filed.also = append(filed.also, &place{prefix: prefix})
		}
	}
	return filed
}

func (l *Ledger) callsPrefix(spreadsheet string) string {
	if l.under != "" {
		return l.under
	}
	return idPrefix(spreadsheet)
}

// paid reports whether a result would cost money to get again.
func paid(r *Result) bool { return r != nil && (r.Cause == "" || r.PaidCap > 0) }

// gather completes calls that have just been read with the results that are filed elsewhere, and stores
// those with them. It also puts off the expiry of answers that have no sheet of their own to be kept in.
func (l *Ledger) gather(ctx context.Context, prefix string, keys []table.AnswerKey, calls []Call, now time.Time) error {
	var lacking []table.AnswerKey
	for i, call := range calls {
		if !paid(call.Result) {
			lacking = append(lacking, keys[i])
		}
	}
	found, err := l.paidElsewhere(ctx, prefix, lacking)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(refiledAtOnce)
	for i, call := range calls {
		result := found[keys[i]]
		if l.under != "" && paid(call.Result) && min(now.Sub(call.Result.At), now.Sub(call.Kept)) > l.retention/renewalsPerRetention {
			result = call.Result
		}
		if result == nil {
			continue
		}
		group.Go(func() error {
			call, err := update(ctx, l, Calls, prefix+keys[i].String(), func(call *Call, now time.Time) error {
				call.keep(result, now)
				return nil
			})
			if err == nil {
				calls[i] = *call
			}
			return err
		})
	}
	return group.Wait()
}

// keep gives a call a paid result if it has none, and puts off its expiry.
func (c *Call) keep(result *Result, now time.Time) {
	if c.Kept = now; !paid(c.Result) {
		c.Result = result
	}
}

// paidElsewhere returns the first paid result for each key in the filing's places, apart from the one with a prefix.
func (l *Ledger) paidElsewhere(ctx context.Context, prefix string, keys []table.AnswerKey) (map[table.AnswerKey]*Result, error) {
	var ids []string
	for _, other := range l.also {
		if other.prefix == prefix || !other.mayHoldCalls(ctx, l.store) {
			continue
		}
		for _, key := range keys {
			ids = append(ids, other.prefix+key.String())
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	calls, _, err := get[Call](ctx, l, Calls, ids...)
	found := map[table.AnswerKey]*Result{}
	for i, call := range calls {
		if key := keys[i%len(keys)]; paid(call.Result) && found[key] == nil {
			found[key] = call.Result
		}
	}
	return found, err
}
