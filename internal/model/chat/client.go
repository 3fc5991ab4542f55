// Package chat makes single calls to OpenAI's chat completions, or to a server that speaks
// the same protocol, and says what each outcome means.
package chat

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const keyPage = "https://platform.openai.com/api-keys"

// Config holds what the environment does not say.
type Config struct {
	Transport http.RoundTripper // nil for the network
}

// A Client is a [model.Client] on one server. Its key goes to that server alone.
type Client struct {
	http        *http.Client
	base        *url.URL
	openAI      bool // the server is OpenAI's own
	key         string
	keyVariable string
	// newCap is set once it is known that the server wants max_completion_tokens. Others may ignore that name.
	newCap atomic.Bool
}

// New returns the client of [job.OpenAI] or [job.Compatible], without calling it. Its errors are problems, and never hold the key.
func New(provider string, cfg Config) (_ *Client, err error) {
	c := &Client{openAI: provider == job.OpenAI, keyVariable: "ROWCALL_MODEL_KEY"}
	if c.openAI {
		c.base, c.keyVariable = &url.URL{Scheme: "https", Host: "api.openai.com", Path: "/v1"}, "OPENAI_API_KEY"
		c.newCap.Store(true)
	} else if c.base, err = model.ServerURL(); err != nil {
		return nil, err
	}
	switch c.key = strings.TrimSpace(os.Getenv(c.keyVariable)); {
	case c.key == "" && c.openAI:
		return nil, problem.New(problem.Credentials, "chat.no_key", "the job's provider is openai, and there is no key: get one at %s and set OPENAI_API_KEY", keyPage)
	case strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, problem.New(problem.Credentials, "chat.malformed_key", "%s holds a character that no key has: copy the key again", c.keyVariable)
	}
	c.http = model.PooledClient()
	if model.OnThisMachine(c.base) {
		c.http.Transport.(*http.Transport).Proxy = nil
	}
	c.http.Transport = cmp.Or(cfg.Transport, c.http.Transport)
	return c, nil
}

// who names the server in a message.
func (c *Client) who() words.Message {
	if c.openAI {
		return words.Plain("OpenAI")
	}
	return words.New("chat.the_server", "the model's server")
}

func (c *Client) hostedAt(domain string) bool {
	return strings.HasSuffix("."+strings.ToLower(c.base.Hostname()), "."+domain)
}

// Generate implements [model.Client].
func (c *Client) Generate(ctx context.Context, call model.Call) model.Result {
	if ctx.Err() != nil {
		return model.Unanswered(model.Failed, "call.unsent", "the call was cancelled before it was sent; run again")
	}
	p, newCap := c.prompt(call), c.newCap.Load()
	r, err := c.complete(ctx, call, p, newCap)
	if err == nil && !newCap && r.wantsNewCap() { // a refusal, and so free
		c.newCap.Store(true)
		r, err = c.complete(ctx, call, p, true)
	}
	switch {
	case errors.Is(err, model.ErrUnsent):
		return model.Unanswered(model.Failed, "call.server_no_connection", "could not connect to the model's server; check that it is running and can be reached, and run again")
	case errors.Is(err, context.DeadlineExceeded):
		return model.Unanswered(model.Lost, "call.server_timed_out", "the model did not answer in time; run again")
	case err != nil:
		return replyLost
	}
	result := c.classify(r, call.Request.Model)
	if result.Class.Billed() && !c.openAI && c.wasCut(ctx, r, p, call.Request.Model) {
		result.Class, result.Text, result.Cause = model.Rejected, "", contextTooSmall
	}
	if result.Class == model.CutOff && !c.openAI && result.OutputTokens < call.MaxOutputTokens {
		result.Cause = words.New("call.server_cut_off", "the answer was cut off, perhaps at the end of the model's context; raise max_output_tokens, and the server's context")
	}
	if result.Class == model.Answered {
		result.Text = p.spellings.restore(call.Request.Outputs, result.Text)
	}
	return result
}

func (c *Client) complete(ctx context.Context, call model.Call, p *prompt, newCap bool) (*reply, error) {
	request, err := p.files.Post(ctx, c.base.JoinPath("chat/completions").String(), c.encode(call, p, newCap))
	if err != nil {
		return nil, model.ErrUnsent
	}
	request.Header.Set("Content-Type", "application/json")
	return c.exchange(request)
}

func (c *Client) get(ctx context.Context, path ...string) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base.JoinPath(path...).String(), nil)
	if err != nil {
		return nil, model.ErrUnsent
	}
	return c.exchange(request)
}

func (c *Client) exchange(request *http.Request) (*reply, error) {
	if c.key != "" && c.hostedAt("azure.com") {
		request.Header.Set("Api-Key", c.key)
	} else if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	status, header, data, err := model.Send(c.http, request)
	if err != nil {
		return nil, err
	}
	return readReply(status, header, data, time.Now()), nil
}

// Probe asks, for free, whether the server is there and accepts the key, and whether OpenAI has the model.
// Other servers list their models by other names than they answer to. An error that is not a problem means that there is no verdict.
func (c *Client) Probe(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, model.CheckTimeout)
	defer cancel()
	path := []string{"models"}
	if c.openAI {
		path = append(path, url.PathEscape(name))
	}
	r, err := c.get(ctx, path...)
	switch {
	case errors.Is(err, model.ErrUnsent) && !c.openAI && ctx.Err() == nil:
		return problem.New(problem.Unavailable, "chat.not_running", "could not connect to the server at %s; start it, or correct ROWCALL_MODEL_URL, or check its certificate", c.base.Host)
	case err != nil:
	case r.status == http.StatusOK:
		return nil
	case r.says("scope"): // a restricted key may call models that it may not list
	case r.status == http.StatusUnauthorized, r.status/100 == 3, r.status == http.StatusNotFound && c.openAI:
		return c.faultOfRun(r, name)
	}
	return words.New("chat.no_verdict", "%s did not list its models; it may be busy, or its address may be wrong", c.who())
}

// Check implements [model.Client].
func (c *Client) Check(ctx context.Context, route job.Route) error {
	if p := problem.From(c.Probe(ctx, route.Model)); p != nil {
		return p
	}
	return nil
}
