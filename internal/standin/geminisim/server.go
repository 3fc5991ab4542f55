// Package geminisim is an in-memory stand-in for the Gemini API and for Gemini on Vertex AI,
// for the real Go client to talk to. It serves generateContent and countTokens,
// refuses what the service is known to refuse, and answers anything else with 501.
//
// It holds no model: by default an answer is [Fill] of the request's schema and prompt.
package geminisim

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/standin"
)

// Key is the API key that a new server accepts.
const Key = "stand-in-key"

// A Server is the stand-in. Set its fields while no request is in flight; its methods are
// safe at any time. Hooks see only generateContent, and run concurrently with no lock held.
type Server struct {
	// Key is the one API key accepted; if empty, any is. Vertex paths need none.
	Key string
	// Models are the models served, by name.
	Models map[string]Model
	// MaxSchemaBytes, if set, is the size above which a schema gets [InvalidArgument]. Google does not publish its own.
	MaxSchemaBytes int
	// IgnoreFlex has Vertex AI serve and bill a flex call as a standard one.
	IgnoreFlex bool

	// Admit sees each valid call before the limits do. An error, such as [Overloaded]
	// or [standin.ErrHangUp], refuses the call unbilled.
	Admit func(Call) error
	// Answer replaces the default answer, for which it can call [Call.Fill].
	Answer func(Call) Reply
	// Latency says how long a billed call takes. A caller who leaves sooner still pays.
	Latency func(Call) time.Duration
	// RefusalLatency says how long a call takes that is not billed, whatever the reason.
	RefusalLatency func() time.Duration

	mu       sync.Mutex
	quota    quota
	counts   Counts
	paid     map[string]int
	inFlight int
}

// Counts are the server's totals. All but Lookups are about generateContent.
type Counts struct {
	Calls    int // all that arrived
	Refused  int // with a 429
	Failed   int // unbilled for any other reason
	Paid     int
	Prompts  int // distinct ones among the paid
	MostOpen int // paid calls in flight at once
	Lookups  int // calls of countTokens

	PromptTokens, OutputTokens, ThinkingTokens int
}

// New returns a server with the known models, no latency and no limits.
func New() *Server {
	return &Server{Key: Key, Models: knownModels(), paid: map[string]int{}}
}

// Counts returns the totals so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Paid returns how many calls with this prompt were billed.
func (s *Server) Paid(prompt string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paid[prompt]
}

// PaidByPrompt returns how many calls were billed for each prompt.
func (s *Server) PaidByPrompt() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.paid)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply object
	to, err := parseRoute(r)
	switch {
	case err != nil:
	case to.method == "generateContent":
		reply, err = s.generate(r, to)
	default:
		reply, err = s.countTokens(r, to)
	}
	body, encodeErr := json.Marshal(reply)
	standin.Reply(w, body, cmp.Or(err, encodeErr))
}

type object = map[string]any

func (s *Server) countTokens(r *http.Request, to route) (object, error) {
	s.count(func(c *Counts) { c.Lookups++ })
	if _, err := s.authorize(r, to); err != nil {
		return nil, err
	}
	body, err := parseBody(r, to)
	if err != nil {
		return nil, err
	}
	return object{"totalTokens": body.tokens()}, nil
}

func (s *Server) generate(r *http.Request, to route) (object, error) {
	s.count(func(c *Counts) { c.Calls++ })
	call, err := s.admit(r, to)
	if err != nil {
		s.count(func(c *Counts) {
			if standin.Code(err) == http.StatusTooManyRequests {
				c.Refused++
			} else {
				c.Failed++
			}
		})
		if s.RefusalLatency != nil && standin.Sleep(r.Context(), s.RefusalLatency()) != nil {
			return nil, standin.ErrHangUp
		}
		return nil, err
	}
	defer s.count(func(*Counts) { s.inFlight-- })

	var reply Reply
	if s.Answer != nil {
		reply = s.Answer(call)
	} else {
		reply.Text = call.Fill()
	}
	reply = reply.complete(call)
	s.count(func(c *Counts) {
		c.PromptTokens += reply.PromptTokens
		c.OutputTokens += reply.OutputTokens
		c.ThinkingTokens += reply.ThinkingTokens
	})

	var latency time.Duration
	if s.Latency != nil {
		latency = s.Latency(call)
	}
	if standin.Sleep(r.Context(), latency) != nil || reply.HangUp {
		return nil, standin.ErrHangUp
	}
	return reply.encode(call), nil
}

// admit checks a call and, if nothing refuses it, bills it.
func (s *Server) admit(r *http.Request, to route) (Call, error) {
	model, err := s.authorize(r, to)
	if err != nil {
		return Call{}, err
	}
	call, err := parseCall(r, to, model)
	if err != nil {
		return Call{}, err
	}
	if s.MaxSchemaBytes > 0 && len(call.Schema) > s.MaxSchemaBytes {
		return Call{}, InvalidArgument()
	}
	if s.IgnoreFlex && call.Vertex {
		call.Tier = ""
	}
	if s.Admit != nil {
		call.PaidBefore = s.Paid(call.Prompt)
		if err := s.Admit(call); err != nil {
			return Call{}, err
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.quota.take(call); err != nil {
		return Call{}, err
	}
	call.PaidBefore = s.paid[call.Prompt]
	s.paid[call.Prompt]++
	s.inFlight++
	s.counts.Paid++
	s.counts.Prompts = len(s.paid)
	s.counts.MostOpen = max(s.counts.MostOpen, s.inFlight)
	return call, nil
}

func (s *Server) authorize(r *http.Request, to route) (Model, error) {
	key := cmp.Or(r.Header.Get("X-Goog-Api-Key"), r.URL.Query().Get("key"))
	if key == "" && !to.vertex {
		return Model{}, standin.Errorf(http.StatusForbidden,
			"Method doesn't allow unregistered callers (callers without established identity).")
	}
	if key != "" && s.Key != "" && key != s.Key {
		return Model{}, BadKey()
	}
	model, known := s.Models[to.model]
	if !known || model.BetaOnly && to.version == "v1" && !to.vertex {
		return Model{}, UnknownModel(to.model, to.version)
	}
	if to.vertex {
		return onVertex(to.model, model)
	}
	if model.Retired {
		return Model{}, RetiredModel(to.model)
	}
	return model, nil
}

func (s *Server) count(change func(*Counts)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.counts)
}
