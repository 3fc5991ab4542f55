package writeback

import (
	"runtime"
	"testing"
	"time"
	"weak"
)

func TestWhatHasBeenTakenIsNoLongerHeld(t *testing.T) {
	var views parked[*view]
	v := &view{}
	held := weak.Make(v)
	views.leave("run", v, time.Time{})
	if _, found := views.take("run", time.Time{}); !found {
		t.Fatal("the view was not there")
	}
	if runtime.GC(); held.Value() != nil {
		t.Error("the view is still in memory")
	}
}
