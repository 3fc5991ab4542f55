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
	turns := contents(call, &held)
	reply := new(genai.GenerateContentResponse)
	_, err := c.models.GenerateContent(replyInto(held.in(ctx), reply), call.Request.Model, turns, c.settings(call))
	return reply, err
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

// settings holds no sampling field, since recent models ignore or refuse them.
func (c *Client) settings(call model.Call) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{
		MaxOutputTokens:       int32(min(call.MaxOutputTokens, math.MaxInt32)),
		ResponseMIMEType:      "application/json",
		AutomaticContinuation: new(false), // each continuation is another billed request
		// The SDK would encode and decode ResponseJsonSchema, only to encode it again as it was.
		HTTPOptions: &genai.HTTPOptions{ExtrasRequestProvider: func(body map[string]any) map[string]any {
			body["generationConfig"].(map[string]any)["responseJsonSchema"] = job.Schema(call.Request.Outputs)
			return body
		}},
	}
	if system := call.Request.System; system != "" {
		config.SystemInstruction = genai.NewContentFromText(system, genai.RoleUser)
	}
	if level := call.Request.Thinking; level != "" {
		config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(level))}
	}
	switch {
	case call.Flex && c.account.vertex: // which refuses or ignores a tier in the body
		headers := http.Header{}
		headers.Set("X-Vertex-AI-LLM-Request-Type", "shared")
		headers.Set("X-Vertex-AI-LLM-Shared-Request-Type", "flex")
		config.HTTPOptions.Headers = headers
	case call.Flex:
		config.ServiceTier = genai.ServiceTierFlex
	}
	return config
}
