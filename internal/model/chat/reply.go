package chat

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/words"
)

// A reply is what a server sent, whatever its status.
type reply struct {
	status int
	header http.Header
	data   []byte
	at     time.Time
	completion
	fault // zero unless the body holds an error
}

type completion struct {
	Model       string          `json:"model"`
	Fingerprint string          `json:"system_fingerprint"`
	Error       json.RawMessage `json:"error"`
	Choices     []struct {
		Message struct {
			Content content `json:"content"`
			Refusal string  `json:"refusal"`
		} `json:"message"`
		FinishReason string          `json:"finish_reason"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage struct {
		Prompt     model.Tokens `json:"prompt_tokens"`
		Completion model.Tokens `json:"completion_tokens"` // reasoning included
		Total      model.Tokens `json:"total_tokens"`
		Details    struct {
			CacheWrites model.Tokens `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

// content is a message's text, which some servers send as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, (*string)(c)) != nil {
		_ = json.Unmarshal(data, &parts) // an error here would end the reading of the reply
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
}

// readReply keeps what it can of a body of any shape.
func readReply(status int, header http.Header, data []byte, now time.Time) *reply {
	r := &reply{status: status, header: header, data: data, at: now}
	_ = json.Unmarshal(data, &r.completion)
	r.fault = readFault(r.Error)
	switch {
	case r.fault != fault{}:
	case status != http.StatusOK: // vLLM has sent the error as the whole body
		r.fault = readFault(data)
	case len(r.Choices) > 0:
		r.fault = readFault(r.Choices[0].Error)
	}
	failed := r.fault != fault{} || len(r.Choices) > 0 && r.Choices[0].FinishReason == "error"
	if status == http.StatusOK && failed && !json.Valid([]byte(r.outcome().Text)) { // a whole answer is kept, whatever comes with it
		r.status = statusOf(r.fault) // OpenRouter has sent its status before the model fails
	}
	return r
}

// statusOf returns the status that an error would have come with.
func statusOf(f fault) int {
	if code, _ := strconv.Atoi(f.code); code >= 400 && code < 600 {
		return code
	}
	switch {
	case f.says("rate_limit", "slow_down"), f.outOfMoney():
		return http.StatusTooManyRequests
	case f.says("invalid_api_key"):
		return http.StatusUnauthorized
	case f.says("invalid_request"):
		return http.StatusBadRequest
	}
	return http.StatusBadGateway
}

func (c *Client) classify(r *reply, name string) model.Result {
	result, usage := r.outcome(), r.Usage
	if r.status != http.StatusOK {
		result = c.classifyRefusal(r, name)
	} else if bytes.HasPrefix(bytes.TrimSpace(r.data), []byte("<")) { // a web page, such as a server's own or a proxy's
		result = model.Stop(c.faultOfRun(r, name))
	}
	result.Status = r.status
	if usage.Prompt > 0 && (result.Class == model.Lost || result.Class == model.Failed && usage.Completion > 0) { // its bill is known
		result.Class, result.Cause = model.Empty, emptyCause
	}
	if result.Class.Billed() {
		result.ModelVersion, result.InputTokens = r.Model, int(max(0, usage.Prompt))
		result.OutputTokens = int(max(0, usage.Completion, usage.Total-usage.Prompt)) // some servers count reasoning only in the total
		result.CacheWriteTokens = min(int(max(0, usage.Details.CacheWrites)), result.InputTokens)
	}
	return result
}

var (
	replyLost  = model.Unanswered(model.Lost, "call.server_reply_lost", "the model's reply never arrived; run again to retry")
	emptyCause = words.New("call.server_empty", "the model's answer was empty; run again to retry")
	filtered   = words.New("call.server_declined", "the model declined to answer, or a filter stopped it; change the row or the prompt")
)

// outcome reads a reply that holds no error.
func (r *reply) outcome() model.Result {
	if len(r.Choices) == 0 {
		return replyLost
	}
	choice := r.Choices[0]
	switch text := unwrap(string(choice.Message.Content)); {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		return model.Result{Class: model.Declined, Cause: filtered}
	case choice.FinishReason == "length":
		return model.Unanswered(model.CutOff, "call.cut_off", "the answer was cut off; raise max_output_tokens")
	case choice.FinishReason != "stop":
		return model.Result{Class: model.Declined, Cause: job.AskAgain(words.New("call.server_no_whole_answer", "the model's reply held no whole answer"))}
	case text == "":
		return model.Result{Class: model.Empty, Cause: emptyCause}
	default:
		return model.Result{Class: model.Answered, Text: text}
	}
}

var (
	thoughts = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)
	fenced   = regexp.MustCompile("(?is)^```(?:json)?(.*)```$")
)

// unwrap takes an answer out of what a model puts around it on a server that does not enforce the schema.
func unwrap(content string) string {
	content = strings.TrimSpace(thoughts.ReplaceAllString(content, ""))
	return strings.TrimSpace(fenced.ReplaceAllString(content, "$1"))
}

// retryAfter returns the wait that a 429 asks for, or zero.
func (r *reply) retryAfter() time.Duration {
	if wait, err := time.ParseDuration(r.header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(0, wait)
	}
	if wait, asked := model.RetryAfter(r.header, r.at); asked {
		return wait
	}
	if match := tryAgainIn.FindStringSubmatch(r.message); match != nil {
		wait, _ := time.ParseDuration(match[1])
		return wait
	}
	for _, limit := range []string{"Requests", "Tokens"} {
		// A reset is when all of the limit is back, and one call has room long before.
		if wait, err := time.ParseDuration(r.header.Get("X-Ratelimit-Reset-" + limit)); err == nil && r.header.Get("X-Ratelimit-Remaining-"+limit) == "0" {
			return min(max(0, wait), time.Second)
		}
	}
	return 0
}

var tryAgainIn = regexp.MustCompile(`try again in ((?:[\d.]+(?:ms|[hms]))+)`)
