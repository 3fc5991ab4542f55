package ledger_test

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/sqlite"
	"github.com/rowcall/rowcall/internal/table"
)

func TestAPlaceThatWasEmptyIsLookedAtAgain(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store, err := sqlite.Open(filepath.Join(t.TempDir(), "ledger.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer store.Close()
		plain, keys := ledger.New(store, time.Hour), []table.AnswerKey{{Fingerprint: "a"}}
		l := plain.Filed(ledger.Filing{Also: []string{"other"}})
		if calls, _, err := l.Calls(t.Context(), "own", keys); err != nil || calls[0].Result != nil {
			t.Fatalf("got %+v, %v, want no answer", calls, err)
		}
		time.Sleep(time.Second / 10) // the quickest of calls
		if err := plain.UpdateCall(t.Context(), "other", keys[0], func(call *ledger.Call, _ time.Time) error {
			call.Result = &ledger.Result{Answer: "yes"}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		if calls, _, err := l.Calls(t.Context(), "own", keys); err != nil || calls[0].Result == nil {
			t.Errorf("got %+v, %v, want the other place's answer", calls, err)
		}
	})
}
