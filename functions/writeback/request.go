package writeback

import (
	"context"
	"errors"
	"time"
)

// SessionOverrun is how long after [Function.MaxSession] a session may still be starting a write.
const SessionOverrun = 20 * time.Second

var errTimeUp = errors.New("the session's time is up")

func (s *session) timeUp() bool {
	return s.request != nil && (s.cutShort || time.Since(s.request.Began) > s.fn.MaxSession)
}

// needFullTime ends the session unless its request has only just begun.
func (s *session) needFullTime() error {
	if s.cutShort = s.request != nil && time.Since(s.request.Began) > s.fn.MaxSession/8; s.cutShort {
		s.fn.requests.CloseToNewcomers(s.request)
		return errTimeUp
	}
	return nil
}

// whileWritesFit returns a context that ends when a write could
// no longer be checked and undone before the function times out.
func (s *session) whileWritesFit(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.request == nil {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, s.request.Began.Add(s.fn.MaxSession+SessionOverrun))
}
