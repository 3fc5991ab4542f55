package ledger

import (
	"context"
	"sync"
	"time"
)

// emptyFor is how long a place that holds no call is taken to stay so. A call is on record
// from the moment that it is leased, and its answer comes later than this.
const emptyFor = 50 * time.Millisecond

// A place is where else a [Filing] looks for answers. Most are empty, which saves a lookup for every row.
type place struct {
	prefix string

	mu         sync.Mutex
	used       bool
	emptyUntil time.Time
}

// mayHoldCalls is true unless the store can show that the place is empty.
func (p *place) mayHoldCalls(ctx context.Context, store Store) bool {
	lister, ok := store.(Lister)
	if !ok {
		return true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if asked := time.Now(); !p.used && !asked.Before(p.emptyUntil) {
		ids, err := lister.List(ctx, Calls, p.prefix, 1)
		if err != nil {
			return true // the lookup will report it
		}
		p.used, p.emptyUntil = len(ids) > 0, asked.Add(emptyFor)
	}
	return p.used
}
