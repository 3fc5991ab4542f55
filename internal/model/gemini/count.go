package gemini

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
)

const (
	// imageTokens is over twice what an image takes at the default resolution.
	imageTokens = 2600
	// Counts have been reported to fall short of bills, so one in so many tokens is added.
	countMargin = 4
	// partTokens covers what Gemini puts around a part.
	partTokens = 16

	maxVertexImage = 7 * media.MB
)

// Count implements [model.Client]. Only PDFs and audio need a request, as their bytes bound neither pages nor seconds.
func (c *Client) Count(ctx context.Context, route job.Route, file media.File) model.Result {
	counted := func(tokens int) model.Result {
		return model.Result{Class: model.Answered, InputTokens: tokens + partTokens}
	}
	switch {
	case file.Kind == media.Text:
		return counted(len(file.Text))
	case file.Kind == media.Image && c.account.vertex && len(file.Data) > maxVertexImage:
		return model.Unanswered(model.Rejected, "call.vertex_image", "Vertex AI takes no image over %d MB; shrink it", maxVertexImage/media.MB)
	case file.Kind == media.Image:
		return counted(imageTokens)
	}
	var r request
	r.addTurn([]string{""}, [][]media.File{{file}})
	tokens, err := c.count(ctx, route.Model, &r)
	if err == nil && tokens > 0 {
		return counted(tokens + tokens/countMargin)
	}
	uncounted := model.Unanswered(model.Failed, "call.uncounted", "Gemini did not count the tokens of the row's files; run again later, or check the files")
	if err == nil {
		return uncounted
	}
	switch result := classifyError(err, attempt{account: c.account, model: route.Model, at: time.Now()}); {
	case result.Status == http.StatusTooManyRequests: // counting has a quota of its own, which says nothing about the model's
		return model.Result{Class: model.Throttled, RetryAfter: result.RetryAfter}
	case result.Class == model.Rejected, result.Class == model.Stopped:
		return result
	}
	return uncounted
}

func (c *Client) count(ctx context.Context, name string, r *request) (int, error) {
	var reply struct{ TotalTokens model.Tokens }
	data, err := c.post(ctx, name, countTokens, r)
	if err == nil {
		err = json.Unmarshal(data, &reply)
	}
	return int(reply.TotalTokens), err
}
