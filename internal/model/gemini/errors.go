package gemini

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/auth"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// An attempt is what is known of a call besides its error.
type attempt struct {
	account
	model string
	at    time.Time
}

// classifyError reads the error of a request. It quotes none but Gemini's own: the rest may hold a request or a reply.
func classifyError(err error, a attempt) model.Result {
	if refusal, ok := errors.AsType[genai.APIError](err); ok {
		result := classifyRefusal(refusal, a)
		result.Status = refusal.Code
		return result
	}
	token, _ := errors.AsType[*auth.Error](err)
	switch {
	case token != nil && token.Response != nil && !token.Temporary():
		return model.Stop(problem.New(problem.Credentials, "gemini.default_credentials",
			"Google refused the Application Default Credentials: run `gcloud auth application-default login`"))
	case token != nil, errors.Is(err, model.ErrUnsent):
		return model.Unanswered(model.Failed, "call.no_connection", "could not connect to Gemini; check the network and run again")
	case strings.HasPrefix(err.Error(), "tModel:"): // the SDK's own check of the name
		return model.Stop(unknownModel(a))
	case errors.Is(err, context.DeadlineExceeded):
		return model.Unanswered(model.Lost, "call.timed_out", "Gemini did not answer in time; run again")
	default:
		return model.Unanswered(model.Lost, "call.reply_lost", "Gemini's reply was lost on the way; run again")
	}
}

func classifyRefusal(e genai.APIError, a attempt) model.Result {
	switch {
	case e.Code == http.StatusTooManyRequests:
		return classifyQuota(e, a)
	case e.Code >= 499, e.Code == http.StatusRequestTimeout, e.Code == http.StatusConflict, e.Code == 0:
		return model.Unanswered(model.Failed, "call.overloaded", "Gemini is overloaded or failing (HTTP %d); run again later", e.Code)
	case e.Code == http.StatusRequestEntityTooLarge, says(e, "input token count", "payload size exceeds"):
		return model.Result{Class: model.Rejected, Reason: a.quote(e),
			Cause: words.New("call.prompt_too_long", "the prompt is too long for the model; shorten this row's inputs")}
	}
	if p := faultOfRun(e, a); p != nil {
		return model.Stop(p)
	}
	return model.Result{
		Class: model.Rejected, Unexplained: true, Reason: a.quote(e),
		Cause: words.New("call.rejected", "Gemini rejected the request (%s); check this row's inputs", a.quote(e)),
	}
}

// faultOfRun returns the problem if every other row would be refused too.
func faultOfRun(e genai.APIError, a attempt) *problem.Problem {
	reason := readDetails(e).reason
	switch {
	case e.Code == http.StatusPaymentRequired:
		return noCredit()
	case reason == "BILLING_DISABLED", says(e, "enable billing", "billing to be enabled"):
		return problem.New(problem.Billing, "gemini.needs_billing", "Gemini needs billing for this project (%s): link a billing account to it", a.quote(e))
	case e.Code == http.StatusUnauthorized, e.Code == http.StatusForbidden, strings.HasPrefix(reason, "API_KEY"), says(e, "api key"):
		return refusedAccount(e, a)
	case says(e, "no longer available"):
		return problem.New(problem.BadModel, "gemini.retired", "Gemini has retired the model %q: set the job's model to a current one", a.model)
	case e.Code == http.StatusNotFound, says(e, "model name"):
		return unknownModel(a)
	case e.Code != http.StatusBadRequest:
		return problem.New(problem.Unavailable, "gemini.other_server",
			"something other than Gemini answered (HTTP %d): check the proxy and %s", e.Code, a.urlVariable())
	case says(e, "location is not supported"):
		return problem.New(problem.BadModel, "gemini.region", "Gemini is not offered where this runs: run it from a supported region, or use Vertex AI")
	case says(e, "thinking"):
		return badSetting(e, a, "gemini.fix_thinking", "change or remove the job's thinking")
	case says(e, "max_output_tokens", "maxoutputtokens"):
		return badSetting(e, a, "gemini.fix_token_cap", "change the job's max_output_tokens")
	case says(e, "schema"):
		return badSetting(e, a, "gemini.fix_outputs", "give the job fewer or simpler outputs")
	case says(e, "service_tier", "servicetier", "service tier", "flex"):
		return badSetting(e, a, "gemini.fix_tier", "remove the job's tier")
	case e.Status == "FAILED_PRECONDITION", says(e, "not enabled for", "not supported by this model", "not supported for this model", "model only supports"):
		return badSetting(e, a, "gemini.fix_model", "set the job's model to another")
	}
	return nil
}

func refusedAccount(e genai.APIError, a attempt) *problem.Problem {
	if a.key == "" {
		return problem.New(problem.Credentials, "gemini.vertex_refused",
			"Vertex AI refused the Application Default Credentials (%s): enable the API in GOOGLE_CLOUD_PROJECT and give the account roles/aiplatform.user", a.quote(e))
	}
	return problem.New(problem.Credentials, "gemini.key_refused",
		"Gemini refused the key in %s (%s): set it to a working key from %s", a.keyVariable, a.quote(e), keyPage)
}

func unknownModel(a attempt) *problem.Problem {
	if a.vertex {
		return problem.New(problem.BadModel, "gemini.no_vertex_model",
			"Vertex AI has no model %q in this location: correct the job's model, or its location or GOOGLE_CLOUD_LOCATION", a.model)
	}
	return problem.New(problem.BadModel, "gemini.no_model",
		"Gemini has no model %q: set the job's model to one from https://ai.google.dev/gemini-api/docs/models", a.model)
}

func badSetting(e genai.APIError, a attempt, id, fix string) *problem.Problem {
	return problem.New(problem.BadModel, "gemini.bad_setting", "%s refused the job's settings (%s): %s", a.model, a.quote(e), words.Message{ID: id, English: fix})
}

// says reports whether Gemini's message holds any of the lower-case phrases.
func says(e genai.APIError, phrases ...string) bool {
	message := strings.ToLower(e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// quote returns Gemini's message as one short line, without the key, which some messages repeat.
func (a account) quote(e genai.APIError) string {
	// When the body is not an error of Google's, the refusal has it whole, with the HTTP status line.
	if e.Message == "" || strings.HasPrefix(e.Status, fmt.Sprint(e.Code)) {
		return fmt.Sprintf("HTTP %d", e.Code)
	}
	return model.Quote(e.Message, a.key)
}
