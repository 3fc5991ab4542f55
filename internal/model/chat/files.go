package chat

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
)

// The protocol cannot count tokens, so these are bounds.
const (
	openAIImageTokens = 4000   // at high detail, about 3,000
	otherImageTokens  = 17_000 // open models that take an image at its own size stop at 16,384
	pageTextTokens    = 12_000 // several times a page of small print
	largestContext    = 1_100_000
	bytesAnAudioToken = 25 // 40 tokens a second, at the lowest rate of MP3
	partTokens        = 16
)

var (
	imageTypes   = []string{"image/png", "image/jpeg", "image/webp"}
	audioFormats = map[string]string{"audio/wav": "wav", "audio/mp3": "mp3", "audio/mpeg": "mp3"}
)

// Count implements [model.Client], with no request.
func (c *Client) Count(_ context.Context, _ job.Route, file media.File) model.Result {
	imageTokens, tokens := otherImageTokens, 0
	if c.openAI {
		imageTokens = openAIImageTokens
	}
	switch {
	case file.Kind == media.Text:
		tokens = len(file.Text)
	case file.Kind == media.Image && slices.Contains(imageTypes, file.MIME):
		tokens = imageTokens
	case file.Kind == media.Image:
		return model.Unanswered(model.Rejected, "call.server_image_type", "this provider takes images only as PNG, JPEG or WebP; convert the row's image")
	case file.Kind == media.PDF:
		if tokens = media.CountPages(file.Data) * (imageTokens + pageTextTokens); tokens == 0 || tokens > largestContext {
			tokens = largestContext
		}
	case c.openAI:
		return model.Unanswered(model.Rejected, "call.openai_audio", "rowcall sends no audio to OpenAI, which has other prices for it; use a transcript, or another provider")
	case audioFormats[file.MIME] == "":
		return model.Unanswered(model.Rejected, "call.server_audio_type", "this provider takes audio only as WAV or MP3; convert the row's recording")
	default:
		tokens = min(len(file.Data)/bytesAnAudioToken, largestContext)
	}
	return model.Result{Class: model.Answered, InputTokens: tokens + partTokens}
}
