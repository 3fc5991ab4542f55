package sheetsim

import (
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/standin"
)

// A Server is the stand-in. Set its fields while no request is in flight. Its methods, and
// those of its spreadsheets and tabs, are safe at any time. Hooks run with no lock held.
type Server struct {
	Beliefs
	// Translated has each 400 say its reason in Japanese, as Google does for such an account.
	Translated bool

	// Latency says how long a request takes: half on its way in, and half on its way out.
	Latency func(Request) time.Duration
	// Before runs just before a request that is within the quota takes effect.
	// An error, such as [Unavailable] or [standin.ErrHangUp], is sent instead and nothing changes.
	Before func(Request) error
	// After runs once a request has succeeded. An error replaces the reply; the change stays.
	After func(Request) error

	mu           sync.Mutex // guards the spreadsheets' contents too
	spreadsheets map[string]*Spreadsheet
	quotas       map[Kind]*quota
	masks        map[[2]string]mask
	counts       Counts
	disorder     *rand.Rand // for replies whose order Google does not promise
}

// Beliefs choose between behaviours that nobody has confirmed. The zero value is the likelier one.
type Beliefs struct {
	LostPinFails     bool // a write through metadata that is gone gets a 400, not a 200
	NullClears       bool // null in a write empties the cell rather than skipping it
	JoinAdjacentRows bool // neighbouring rows matched by metadata come back as one block

	UntouchedBoxesUnentered bool // a Table's checkbox that nobody has touched has no userEnteredValue
	EmptyBoxesShowFalse     bool // a checkbox that has been emptied shows FALSE, and its row counts as used
	StylesFail              bool // setting a number format or a dropdown gets a 400

	ReadsOmitPins    bool // getByDataFilter leaves out the metadata of rows
	EmptyDeleteFails bool // deleting metadata that matches nothing gets a 400
	IDReuseFails     bool // a batch cannot create metadata under an id that it has deleted
	EchoEndsAtWrite  bool // a write's echo stops at the last cell sent
	EmptyWriteFails  bool // a write of no cells gets a 400
	LockStopsPins    bool // a row with a protected cell takes no metadata
	LockStopsNulls   bool // null counts as an edit of a protected cell
	MaxParts         int  // how many requests, filters or ranges one call can hold; 0 for any number
}

// Kind names the quota that a request counts against.
type Kind string

// The two quotas.
const (
	Read  Kind = "Read"
	Write Kind = "Write"
)

// A Request is what a hook is told.
type Request struct {
	Context     context.Context // ends when the caller leaves
	Kind        Kind
	Method      string // one of the Method constants
	Spreadsheet string
	Query       url.Values
	Range       string // of values.get and values.update
	Body        []byte
}

// Counts are the server's totals.
type Counts struct {
	Requests      map[string]int // by method, refused ones included
	Reads, Writes int            // the same, by kind
	Refused       int            // with a 429
	CellsRead     int            // cells with content that reads returned
}

type quota struct {
	limit int
	used  standin.Window
}

// New returns a server with no spreadsheets, no latency, and a quota of 60 reads and 60 writes a minute.
func New() *Server {
	return &Server{
		spreadsheets: map[string]*Spreadsheet{},
		quotas:       map[Kind]*quota{Read: {limit: 60}, Write: {limit: 60}},
		counts:       Counts{Requests: map[string]int{}},
		masks:        map[[2]string]mask{},
		disorder:     seeded(0),
	}
}

// SetQuota sets how many requests any 60 seconds may hold, over all spreadsheets. Zero is no limit.
func (s *Server) SetQuota(reads, writes int) {
	defer s.lock()()
	s.quotas[Read].limit, s.quotas[Write].limit = reads, writes
}

// Counts returns the totals so far.
func (s *Server) Counts() Counts {
	defer s.lock()()
	counts := s.counts
	counts.Requests = maps.Clone(counts.Requests)
	return counts
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, err := s.serve(r)
	if s.Translated {
		err = translate(err)
	}
	if standin.Code(err) == http.StatusTooManyRequests {
		unlock := s.lock()
		s.counts.Refused++
		unlock()
	}
	standin.Reply(w, reply, err)
}

func (s *Server) serve(r *http.Request) ([]byte, error) {
	request, to, err := route(r)
	if err != nil {
		return nil, err
	}
	if request.Body, err = io.ReadAll(r.Body); err != nil {
		return nil, standin.ErrHangUp
	}
	var latency time.Duration
	if s.Latency != nil {
		latency = s.Latency(request)
	}
	if err := standin.Sleep(r.Context(), latency/2); err != nil {
		return nil, err
	}
	reply, err := s.answer(request, to)
	if gone := standin.Sleep(r.Context(), latency-latency/2); gone != nil {
		return nil, gone
	}
	return reply, err
}

func (s *Server) answer(request Request, to endpoint) ([]byte, error) {
	if err := s.admit(request); err != nil {
		return nil, err
	}
	if s.Before != nil {
		if err := s.Before(request); err != nil {
			return nil, err
		}
	}
	reply, err := s.apply(request, to)
	if err == nil && s.After != nil {
		err = s.After(request)
	}
	return reply, err
}

func (s *Server) admit(request Request) error {
	defer s.lock()()
	s.counts.Requests[request.Method]++
	if request.Kind == Read {
		s.counts.Reads++
	} else {
		s.counts.Writes++
	}
	quota := s.quotas[request.Kind]
	if quota.used.Wait(1, quota.limit) > 0 {
		return OverQuota(request.Kind, quota.limit)
	}
	quota.used.Add(1)
	return nil
}

func (s *Server) apply(request Request, to endpoint) ([]byte, error) {
	defer s.lock()()
	fields, err := s.mask(request.Query.Get("fields"), to)
	if err != nil {
		return nil, err
	}
	book := s.spreadsheets[request.Spreadsheet]
	switch {
	case book == nil:
		return nil, NotFound()
	case book.access == Unshared, book.access == ViewOnly && request.Kind == Write:
		return nil, PermissionDenied()
	case book.access == OfficeFile:
		return nil, errOfficeFile()
	}
	var reply object
	err = book.atomically(func() (err error) {
		reply, err = to.handle(book, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	return appendJSON(nil, reply, fields), nil
}

func (s *Server) checkParts(n int) error {
	if s.MaxParts > 0 && n > s.MaxParts {
		return standin.Invalid("The request is too large.")
	}
	return nil
}

// mask parses each mask once: for a small tab, that would be most of a request's work.
func (s *Server) mask(text string, to endpoint) (mask, error) {
	key := [2]string{to.method, text}
	if m, known := s.masks[key]; known {
		return m, nil
	}
	m, err := parseMask(text, to.reply)
	if err == nil {
		s.masks[key] = m
	}
	return m, err
}

// lock takes the server's lock, and returns the function that releases it.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
