package model_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rowcall/rowcall/internal/model"
)

func TestManyCallsAtOnceKeepTheirConnections(t *testing.T) {
	t.Parallel()
	const calls = 1500
	var arrived sync.WaitGroup
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived.Done()
		arrived.Wait()
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	client := model.PooledClient()
	defer client.CloseIdleConnections()

	for range 2 {
		arrived.Add(calls)
		var callers sync.WaitGroup
		for range calls {
			callers.Go(func() {
				reply, err := client.Get(server.URL)
				if err != nil {
					t.Error(err)
					arrived.Done()
					return
				}
				_ = reply.Body.Close()
			})
		}
		callers.Wait()
	}
	if got := connections.Load(); got > calls+calls/10 { // on a busy machine, a few are not back in the pool in time
		t.Errorf("two rounds of %d calls made %d connections", calls, got)
	}
}
