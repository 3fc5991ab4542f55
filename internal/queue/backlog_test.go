package queue

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/rowcall/rowcall/internal/job"
)

func TestABacklogHandsRowsOverInOrderAsOthersBegin(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var handed []int
		begin, giveUp := make(chan bool), make(chan bool)
		q := NewLocal(slog.New(slog.DiscardHandler))
		q.HoldsBack = true
		q.Row = func(ctx context.Context, row RowJob) error {
			mu.Lock()
			handed = append(handed, row.Claim.Ticket.Serial)
			mu.Unlock()
			if row.Claim.Ticket.Serial < 0 {
				return nil
			}
			select {
			case <-begin:
				Begun(ctx)
				Begun(ctx) // as at a second try
				<-ctx.Done()
			case <-giveUp:
			case <-ctx.Done():
			}
			return nil
		}
		want := func(when string, first, count int) {
			t.Helper()
			synctest.Wait()
			if slices.Sort(handed); len(handed) != count || handed[0] != first || handed[count-1] != first+count-1 {
				t.Fatalf("%s: handed over %v, want %d from %d on", when, handed, count, first)
			}
		}
		jobs := make([]RowJob, 4*mostWaiting)
		for i := range jobs {
			jobs[i].Claim.Ticket.Serial = i
		}
		_ = q.Rows(t.Context(), jobs[:2*mostWaiting])
		_ = q.Rows(t.Context(), jobs[2*mostWaiting:])
		want("at first", 0, mostWaiting)
		for range 2 * mostWaiting {
			begin <- true
		}
		want("with calls under way", 0, 3*mostWaiting)
		giveUp <- true
		want("after one has ended without a turn", 0, 3*mostWaiting+1)

		var pick, withFiles RowJob
		pick.Claim.Ticket.Serial, pick.Claim.Ticket.Urgent = -1, true
		withFiles.Claim.Ticket.Serial, withFiles.Request.Places = -2, []job.Place{{}}
		_ = q.Rows(t.Context(), []RowJob{pick, withFiles})
		want("after a pick and a row with files", -2, 3*mostWaiting+3)
		q.Close()
		want("once closed", -2, 3*mostWaiting+3)
	})
}
