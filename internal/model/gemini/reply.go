package gemini

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

var emptyCause = words.New("call.empty", "Gemini's answer was empty; run again to retry")

// A reply has only what rowcall uses of one with status 200, so that nothing else in it can cost the answer.
type reply struct {
	Candidates     []*candidate `json:"candidates"`
	ModelVersion   string       `json:"modelVersion"`
	UsageMetadata  *usage       `json:"usageMetadata"`
	PromptFeedback struct {
		BlockReason genai.BlockedReason `json:"blockReason"`
	} `json:"promptFeedback"`
}

type candidate struct {
	FinishReason genai.FinishReason `json:"finishReason"`
	Content      struct {
		Parts []struct {
			Text    string `json:"text"`
			Thought bool   `json:"thought"`
		} `json:"parts"`
	} `json:"content"`
}

type usage struct {
	Prompt      model.Tokens      `json:"promptTokenCount"`
	Candidates  model.Tokens      `json:"candidatesTokenCount"`
	Thoughts    model.Tokens      `json:"thoughtsTokenCount"`
	TrafficType genai.TrafficType `json:"trafficType"`
	Details     []struct {
		Modality genai.MediaModality `json:"modality"`
		Count    model.Tokens        `json:"tokenCount"`
	} `json:"promptTokensDetails"`
}

// readReply fails only if the data is not JSON. The fast decoder stops at a field of the wrong type, where the standard one goes on.
func readReply(data []byte) (*reply, error) {
	r := new(reply)
	if fastjson.Unmarshal(data, r) == nil {
		return r, nil
	}
	r = new(reply)
	err := json.Unmarshal(data, r)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return r, nil
	}
	return r, err
}

func (r *reply) classify() model.Result {
	result := r.outcome()
	result.Status, result.ModelVersion = http.StatusOK, r.ModelVersion
	if r.UsageMetadata == nil {
		return result
	}
	result.InputTokens, result.AudioTokens, result.OutputTokens = r.UsageMetadata.tokens()
	if result.Class == model.Lost && len(r.Candidates) == 0 {
		result.Class, result.Cause = model.Empty, emptyCause
	} else if result.Class == model.Lost { // it was billed, so asking again would surely pay twice
		result.Class, result.Cause = model.Declined, job.AskAgain(words.New("call.no_whole_answer", "Gemini's reply held no whole answer"))
	}
	return result
}

// tokens returns none if any count cannot be read, since a part of the bill would pass for the whole.
func (u *usage) tokens() (input, audio, output int) {
	least := min(u.Prompt, u.Candidates, u.Thoughts)
	for _, part := range u.Details {
		if part.Modality == genai.MediaModalityAudio {
			audio, least = audio+int(part.Count), min(least, part.Count)
		}
	}
	if least < 0 {
		return 0, 0, 0
	}
	return int(u.Prompt), audio, int(u.Candidates + u.Thoughts)
}

func (r *reply) outcome() model.Result {
	if reason := r.PromptFeedback.BlockReason; reason != "" {
		return model.Unanswered(model.Declined, "call.blocked", "Gemini blocked the prompt (%s); change the row or the prompt", reason)
	}
	if len(r.Candidates) == 0 || r.Candidates[0] == nil {
		return model.Unanswered(model.Lost, "call.no_answer", "Gemini's reply held no answer; run again")
	}
	switch candidate := r.Candidates[0]; candidate.FinishReason {
	case genai.FinishReasonStop:
		if text := candidate.answer(); strings.TrimSpace(text) != "" {
			return model.Result{Class: model.Answered, Text: text}
		}
		return model.Result{Class: model.Empty, Cause: emptyCause}
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return model.Unanswered(model.CutOff, "call.cut_off", "the answer was cut off; raise max_output_tokens")
	case "PUP_LIMITED_DISABLED":
		return model.Stop(problem.New(problem.Credentials, "gemini.restricted",
			"Google has restricted this account under its prohibited use policy: look for its notice in your email or at https://aistudio.google.com"))
	case "":
		return model.Unanswered(model.Lost, "call.unfinished", "Gemini's reply was unfinished; run again")
	default:
		return model.Unanswered(model.Declined, "call.declined", "Gemini declined to answer (%s); change the row or the prompt", candidate.FinishReason)
	}
}

func (c *candidate) answer() string {
	var text strings.Builder
	for _, part := range c.Content.Parts {
		if !part.Thought {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}
