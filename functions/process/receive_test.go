package process_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/table"
)

func TestAPanicInOneRowJobCostsNoOtherItsAnswer(t *testing.T) {
	run(t, "", func(f *fixture) {
		held, broken := newMessage(1), newMessage(2)
		f.reply = func(_ context.Context, call model.Call) model.Result {
			if call.Request.Prompt == broken.Request.Prompt {
				panic("a bug")
			}
			time.Sleep(10 * time.Second)
			return answered
		}
		raised := make(chan any)
		go func() {
			defer func() { raised <- recover() }() // as an HTTP server does
			_ = f.function.Receive(f.Context(), held)
		}()
		synctest.Wait()
		if err := f.function.Receive(f.Context(), broken); err != nil {
			f.Fatal(err)
		}
		if got := fmt.Sprint(<-raised); !strings.Contains(got, "a bug") || !strings.Contains(got, "Generate") {
			f.Errorf("the held request got %q, want the panic and where it came from", got)
		}

		time.Sleep(2 * ledger.LeaseTTL)
		calls, now, err := f.function.Ledger.Calls(f.Context(), "book", []table.AnswerKey{held.Claim.Ticket.Key, broken.Claim.Ticket.Key})
		if err != nil {
			f.Fatal(err)
		}
		f.wantAnswer(calls[0].Review(held.Claim, now))
		if got := calls[1].Review(broken.Claim, now); !got.Try.InDoubt {
			f.Errorf("got %+v, want the broken row's call in doubt", got)
		}
	})
}
