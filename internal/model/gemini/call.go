package gemini

import (
	"context"
	"errors"
	"net/http"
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
	reply, err := c.send(ctx, call)
	if err != nil {
		return classifyError(err, attempt{account: c.account, model: call.Request.Model, at: time.Now()})
	}
	result := reply.classify()
	result.FlexDenied = call.Flex && c.account.vertex && (reply.UsageMetadata == nil || reply.UsageMetadata.TrafficType != genai.TrafficTypeOnDemandFlex)
	return result
}

func (c *Client) send(ctx context.Context, call model.Call) (*reply, error) {
	data, err := c.post(ctx, call.Request.Model, generateContent, c.request(call))
	if err != nil {
		return nil, err
	}
	return readReply(data)
}

// Probe asks, for free, whether Gemini accepts the credentials and serves the model.
// An error that is not a problem means that Gemini gave no verdict.
func (c *Client) Probe(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, model.CheckTimeout)
	defer cancel()
	_, err := c.count(ctx, name, &request{Contents: genai.Text("rowcall")})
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
