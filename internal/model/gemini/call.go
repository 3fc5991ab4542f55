package gemini

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/words"
)

// Generate implements [model.Client].
func (c *Client) Generate(ctx context.Context, call model.Call) model.Result {
	if ctx.Err() != nil {
		return model.Unanswered(model.Failed, "call.unsent", "the call was cancelled before it was sent; run again")
	}
	var connecting atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { connecting.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connecting.Store(false) },
	})
	reply, err := c.send(ctx, call)
	if err != nil {
		return classifyError(err, attempt{account: c.account, model: call.Request.Model, unsent: connecting.Load(), at: time.Now()})
	}
	result := classifyReply(reply)
	if call.Flex && c.account.vertex {
		result.FlexDenied = reply.UsageMetadata == nil || reply.UsageMetadata.TrafficType != genai.TrafficTypeOnDemandFlex
	}
	return result
}

func (c *Client) send(ctx context.Context, call model.Call) (*genai.GenerateContentResponse, error) {
	var held heldFiles
	header, body := c.request(call, &held)
	return c.post(held.in(ctx), call.Request.Model, header, body)
}

// Probe asks, for free, whether Gemini accepts the credentials and serves the model.
// An error that is not a problem means that Gemini gave no verdict.
func (c *Client) Probe(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, model.CheckTimeout)
	defer cancel()
	_, err := c.models.CountTokens(ctx, name, genai.Text("rowcall"), nil)
	if err == nil {
		return nil
	}
	result := classifyError(err, attempt{account: c.account, model: name, at: time.Now()})
	// Counting has a quota of its own, which says nothing about the model's.
	if result.Stop == nil || result.Status == http.StatusTooManyRequests {
		return errNoVerdict
	}
	return result.Stop
}

var errNoVerdict = new(words.New("gemini.no_verdict", "could not reach Gemini, or it is busy"))

// Check implements [model.Client].
func (c *Client) Check(ctx context.Context, route job.Route) error {
	if err := c.Probe(ctx, route.Model); !errors.Is(err, errNoVerdict) {
		return err
	}
	return nil
}

// contents puts each example before the prompt, as an earlier exchange.
func contents(call model.Call, held *heldFiles) []*genai.Content {
	req := call.Request
	turns := make([]*genai.Content, 0, 2*len(req.Shots)+1)
	for _, shot := range req.Shots {
		turns = append(turns,
			genai.NewContentFromText(shot.Prompt, genai.RoleUser),
			genai.NewContentFromText(shot.Answer, genai.RoleModel))
	}
	return append(turns, lastTurn(req, call.Files, held))
}

// A requestBody is that of generateContent, on both services.
type requestBody struct {
	Contents          []*genai.Content        `json:"contents"`
	SystemInstruction *genai.Content          `json:"systemInstruction,omitempty"`
	GenerationConfig  *genai.GenerationConfig `json:"generationConfig"`
	ServiceTier       genai.ServiceTier       `json:"serviceTier,omitempty"`
}

// request holds no sampling field, since recent models ignore or refuse them.
func (c *Client) request(call model.Call, held *heldFiles) (header http.Header, body requestBody) {
	body = requestBody{Contents: contents(call, held), GenerationConfig: &genai.GenerationConfig{
		MaxOutputTokens:    int32(min(call.MaxOutputTokens, math.MaxInt32)),
		ResponseMIMEType:   "application/json",
		ResponseJsonSchema: job.Schema(call.Request.Outputs),
	}}
	if system := call.Request.System; system != "" {
		body.SystemInstruction = genai.NewContentFromText(system, genai.RoleUser)
	}
	if level := call.Request.Thinking; level != "" {
		body.GenerationConfig.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(level))}
	}
	switch {
	case call.Flex && c.account.vertex: // which refuses or ignores a tier in the body
		header = http.Header{}
		header.Set("X-Vertex-AI-LLM-Request-Type", "shared")
		header.Set("X-Vertex-AI-LLM-Shared-Request-Type", "flex")
	case call.Flex:
		body.ServiceTier = genai.ServiceTierFlex
	}
	return header, body
}
