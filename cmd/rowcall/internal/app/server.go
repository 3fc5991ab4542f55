// Package app is the server behind rowcall open. It gives the page in web/app what the commands give a terminal.
package app

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/words"
)

// unattendedLife is how long a server that no terminal can end outlives its last page.
const unattendedLife = 15 * time.Minute

// Options are what a launch decides.
type Options struct {
	Address    string // that the server listens at
	Start      *Start
	Language   words.Language // zero to go by the browser
	Unattended bool
}

// A Start is what a page opens first.
type Start struct {
	Target string `json:"target,omitempty"`
	Sample bool   `json:"sample,omitempty"`
}

// A Server is one launch of the app.
type Server struct {
	options Options
	log     *slog.Logger
	machine *machine
	store   store
	mux     *http.ServeMux
	environ []string // before any key was connected

	token     string
	singleUse atomic.Pointer[string] // a token that is good for one session request
	sockets   func() string
	lastCall  atomic.Pointer[time.Time]

	life    context.Context // of all that outlasts a request
	end     context.CancelFunc
	working sync.WaitGroup

	mu     sync.Mutex
	works  map[string]*work
	signIn *signIn
}

// New returns a server that has opened nothing yet.
func New(env *local.Environment, options Options) *Server {
	s := &Server{
		options: options, log: env.Log, store: store{folder: local.StateFolder()},
		mux: http.NewServeMux(), environ: os.Environ(), token: rand.Text(), sockets: socketTables, works: map[string]*work{},
	}
	s.machine = newMachine(env, systemKeychain(), &s.store)
	s.life, s.end = context.WithCancel(context.Background())
	s.lastCall.Store(new(time.Now()))
	s.routes()
	return s
}

// Link returns the app's address with its token, which a browser never sends as part of an address.
func (s *Server) Link() string { return s.linkWith(s.token) }

// SingleUseLink is for a browser's command line, which the machine's other users can read.
func (s *Server) SingleUseLink() string {
	token := rand.Text()
	s.singleUse.Store(&token)
	return s.linkWith(token)
}

func (s *Server) linkWith(token string) string {
	return "http://" + s.options.Address + "/#token=" + token
}

// Serve answers until ctx ends or the page quits, and then waits for the runs to write what they have paid for.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer context.AfterFunc(ctx, s.end)()
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return s.life }}
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(listener)
		s.end()
	}()
	s.awaitEnd()
	var err error
	select {
	case err = <-failed:
	default:
	}
	_ = server.Shutdown(context.WithoutCancel(ctx)) // every request has been cancelled, and a try waits for its calls
	s.working.Wait()
	return err
}

func (s *Server) awaitEnd() {
	for {
		select {
		case <-s.life.Done():
			return
		case <-time.After(time.Minute):
			if s.anyRunning() {
				s.lastCall.Store(new(time.Now()))
			} else if s.options.Unattended && time.Since(*s.lastCall.Load()) > unattendedLife {
				s.end()
			}
		}
	}
}

func (s *Server) anyRunning() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.works {
		if w.runs.active() {
			return true
		}
	}
	return false
}
