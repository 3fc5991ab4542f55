package local_test

import (
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

func TestARunUnderAQuotaEndsSoonAfterItsLastAnswer(t *testing.T) {
	t.Parallel()
	for rows := 800; rows < 850; rows += 10 {
		t.Run(strconv.Itoa(rows), func(t *testing.T) {
			onLaptop(t, rows, func(l *laptop) {
				const call = 300 * time.Millisecond
				var lastCall atomic.Pointer[time.Time]
				l.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 600, Sliding: true})
				l.Gemini.Latency = func(geminisim.Call) time.Duration {
					lastCall.Store(new(time.Now()))
					return call
				}
				l.run()
				if late := time.Since(*lastCall.Load()) - call; late > time.Second {
					l.T.Errorf("the run ended %v after its last answer, want at most 1s", late)
				}
			})
		})
	}
}
