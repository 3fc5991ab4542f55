package ledger_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/memory"
	"github.com/rowcall/rowcall/internal/table"
)

func TestAnAnswerThatIsUsedEveryNightOutlastsItsRetention(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store := &expiring{Store: memory.New()}
		l := ledger.New(store, ledger.DefaultRetention).Filed(ledger.Filing{Under: "job"})
		key := table.AnswerKey{Fingerprint: "a"}
		if err := l.UpdateCall(t.Context(), "monday", key, func(call *ledger.Call, now time.Time) error {
			call.Result = &ledger.Result{Answer: "yes", At: now}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		for night := range 90 {
			time.Sleep(24 * time.Hour)
			calls, now, err := l.Calls(t.Context(), "tonight", []table.AnswerKey{key})
			if left := store.expires.Sub(now); err != nil || calls[0].Result == nil || left < 27*24*time.Hour {
				t.Fatalf("night %d: got %+v, %v, with %v left", night, calls, err, left)
			}
		}
	})
}

// expiring notes when the record that was last written may be deleted.
type expiring struct {
	ledger.Store
	expires time.Time
}

func (s *expiring) Update(ctx context.Context, kind ledger.Kind, id string, change func([]byte, time.Time) (*ledger.Record, error)) error {
	return s.Store.Update(ctx, kind, id, func(data []byte, now time.Time) (*ledger.Record, error) {
		record, err := change(data, now)
		if record != nil {
			s.expires = record.Expires
		}
		return record, err
	})
}

func TestAnAnswerThatIsFiledElsewhereIsNotBoughtAgain(t *testing.T) {
	t.Parallel()
	plain := ledger.New(memory.New(), time.Hour)
	keys := []table.AnswerKey{{Fingerprint: "unasked"}, {Fingerprint: "in both"}, {Fingerprint: "failed in the first"}}
	for _, stored := range []struct {
		place  string
		key    int
		result ledger.Result
	}{
		{"first", 1, ledger.Result{Answer: "first"}}, {"second", 1, ledger.Result{Answer: "second"}},
		{"first", 2, ledger.Result{Cause: "for free"}}, {"second", 2, ledger.Result{Answer: "second"}},
	} {
		if err := plain.UpdateCall(t.Context(), stored.place, keys[stored.key], func(call *ledger.Call, _ time.Time) error {
			call.Result = &stored.result
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	l := plain.Filed(ledger.Filing{Also: []string{"read", "first", "second"}})
	read, _, err := l.Calls(t.Context(), "read", keys)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"", "first", "second"} {
		var acquired bool
		err := plain.Filed(ledger.Filing{Also: []string{"first", "second"}}).UpdateCall(t.Context(), "updated", keys[i], func(call *ledger.Call, now time.Time) error {
			acquired = call.Acquire(ledger.Claim{Run: "run", Ticket: ledger.Ticket{Expires: now.Add(time.Minute)}}, "token", now)
			return nil
		})
		if got := read[i].Result; err != nil || acquired != (want == "") || (got == nil) != (want == "") || got != nil && got.Answer != want {
			t.Errorf("%s: read %+v, leased %v, %v; want the answer %q", keys[i], got, acquired, err, want)
		}
	}
}
