// Package standin holds what the stand-ins for Google's services share: an in-process
// HTTP client, Google's error envelope and a one-minute quota window.
//
// The stand-ins are in the packages below this one. They start no goroutine and
// take their time from package time, so they run under testing/synctest.
package standin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Client returns a client that calls h on the caller's goroutine, whatever host a URL names.
// A request whose context ends gets that error once h returns, and a panic with
// [http.ErrAbortHandler] becomes a broken connection.
func Client(h http.Handler) *http.Client { return &http.Client{Transport: transport{h}} }

type transport struct{ handler http.Handler }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	served := request.Clone(ctx)
	served.RequestURI = request.URL.RequestURI()
	if served.Body == nil {
		served.Body = http.NoBody
	}
	defer func() { _ = served.Body.Close() }()
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	reply := &recorder{header: http.Header{}}
	hungUp := t.serve(reply, served)
	if err := cmp.Or(ctx.Err(), hungUp); err != nil {
		return nil, err
	}
	reply.WriteHeader(http.StatusOK)
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", reply.code, http.StatusText(reply.code)),
		StatusCode:    reply.code,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        reply.header,
		Body:          io.NopCloser(&reply.body),
		ContentLength: int64(reply.body.Len()),
		Request:       request,
	}, nil
}

func (t transport) serve(w http.ResponseWriter, r *http.Request) (err error) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case http.ErrAbortHandler:
			err = io.ErrUnexpectedEOF
		default:
			panic(cause)
		}
	}()
	t.handler.ServeHTTP(w, r)
	return nil
}

// recorder stands in for httptest's, whose package would link test flags into the demo.
type recorder struct {
	code   int
	header http.Header
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header  { return r.header }
func (r *recorder) WriteHeader(code int) { r.code = cmp.Or(r.code, code) }

func (r *recorder) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(p)
}

// Sleep waits for d, and returns [ErrHangUp] if the caller has gone by then.
func Sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return ErrHangUp
	}
	return nil
}
