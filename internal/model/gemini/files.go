package gemini

import (
	"context"
	"net/http"
	"runtime"
	"time"

	"google.golang.org/genai"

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
	var held heldFiles
	turn := genai.NewContentFromParts([]*genai.Part{held.part(file)}, genai.RoleUser)
	reply, err := guarded(func() (*genai.CountTokensResponse, error) {
		return c.models.CountTokens(held.in(ctx), route.Model, []*genai.Content{turn}, nil)
	})
	if err == nil && reply.TotalTokens > 0 {
		return counted(int(reply.TotalTokens) + int(reply.TotalTokens)/countMargin)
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

// lastTurn returns the prompt, with each cell's files in its place.
func lastTurn(request job.Request, files [][]media.File, held *heldFiles) *genai.Content {
	var parts []*genai.Part
	for i, text := range request.AroundFiles() {
		if text != "" {
			parts = append(parts, genai.NewPartFromText(text))
		}
		if i < len(files) {
			for _, file := range files[i] {
				parts = append(parts, held.part(file))
			}
		}
	}
	return genai.NewContentFromParts(parts, genai.RoleUser)
}

// guarded turns the SDK's panic at a reply of the wrong shape into an error,
// since a crash would lose every other call in flight.
func guarded[Reply any](request func() (Reply, error)) (reply Reply, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *runtime.TypeAssertionError:
			err = cause
		default:
			panic(cause)
		}
	}()
	return request()
}
