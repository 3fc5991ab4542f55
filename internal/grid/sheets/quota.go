package sheets

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"golang.org/x/time/rate"
)

// AccountQuota is how many reads, and how many writes, Google allows one account in a minute.
const AccountQuota = 60

// quotaSpan is how long a read counts against the quota: a minute, from an arrival that may be a little late.
const quotaSpan = 61 * time.Second

const fewSpreadsheets = 3

type access int

const (
	reading access = iota
	writing
)

// spread lets a part of a minute's requests go at once, and spaces the rest so that no
// span of 60 s holds more than it may. So the smaller the part, the more go in the long run.
func spread(perMinute, parts int) *rate.Limiter {
	burst := max(1, perMinute/parts)
	return rate.NewLimiter(rate.Limit(perMinute-burst-1)/60, burst)
}

// bookPace limits one book to its part of a client's reads.
func bookPace(reads int, shared bool) *rate.Limiter {
	if shared { // any fewer, and writeback could not read a million rows before its function times out
		return rate.NewLimiter(rate.Limit(reads*3/5)/60, max(1, reads/3))
	}
	return spread(reads, 4)
}

// SpreadsheetReads returns about how many of a client's reads a minute [Client.Open] lets one book keep up.
func SpreadsheetReads(reads int, shared bool) int {
	return int(math.Round(float64(bookPace(reads, shared).Limit()) * 60))
}

// A window holds a token for each read of the last minute. That is how Google counts,
// and a token bucket that is sure to stay within a minute's quota leaves its burst unused.
type window chan struct{}

func (w window) take(ctx context.Context) error {
	select {
	case w <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A share is one spreadsheet's part of a client's reads, however many books it is open in.
type share struct {
	window
	users int // it is forgotten when no read holds a token or waits for one
}

// takeShare waits until a spreadsheet may read. A shared client keeps an eighth of its reads for the others.
func (c *Client) takeShare(ctx context.Context, spreadsheet string) (giveBack func(), err error) {
	if !c.config.Shared {
		return func() {}, nil
	}
	c.mu.Lock()
	s := c.shares[spreadsheet]
	if s == nil {
		s = &share{window: make(window, c.config.Reads-c.config.Reads/8)}
		c.shares[spreadsheet] = s
	}
	s.users++
	c.mu.Unlock()

	leave := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if s.users--; s.users == 0 {
			delete(c.shares, spreadsheet)
		}
	}
	if err := s.take(ctx); err != nil {
		leave()
		return nil, err
	}
	return func() { <-s.window; leave() }, nil
}

// crowded reports whether so many spreadsheets are reading that they would spend a minute's quota at once, and then all wait.
func (c *Client) crowded() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.shares) > fewSpreadsheets
}

func (b *book) awaitQuota(ctx context.Context, kind access) error {
	ctx, stop := b.watched(ctx)
	defer stop()
	wait := b.awaitRead
	if kind == writing {
		wait = b.writes.Wait
	}
	if err := wait(ctx); err != nil {
		return fmt.Errorf("wait for Sheets quota: %w", cmp.Or(gaveUp(ctx), err))
	}
	return nil
}

func (b *book) awaitRead(ctx context.Context) error {
	if err := b.pace.Wait(ctx); err != nil {
		return err
	}
	giveBack, err := b.takeShare(ctx, b.id)
	if err != nil {
		return err
	}
	if b.crowded() {
		err = b.evenly.Wait(ctx)
	}
	if err == nil {
		err = b.reads.take(ctx)
	}
	if err != nil {
		giveBack()
		return err
	}
	time.AfterFunc(quotaSpan, func() {
		<-b.reads
		giveBack()
	})
	return nil
}
