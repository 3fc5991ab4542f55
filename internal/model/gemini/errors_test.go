package gemini

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/auth"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	secret    = "AQ.secret-key"
	overQuota = "You exceeded your current quota, please check your plan and billing details."
	perMinute = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier"
	perDay    = "GenerateRequestsPerDayPerProjectPerModel-FreeTier"
)

func refusal(code int, message string, details ...map[string]any) genai.APIError {
	return genai.APIError{Code: code, Message: message, Details: details}
}

func violations(ids ...string) map[string]any {
	var list []any
	for _, id := range ids {
		list = append(list, map[string]any{"quotaId": id})
	}
	return map[string]any{"violations": list}
}

func delay(d string) map[string]any { return map[string]any{"retryDelay": d} }

func reason(r string) map[string]any { return map[string]any{"reason": r} }

func TestEveryErrorGetsItsClass(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name  string
		err   error
		class model.Class
		code  problem.Code
		cause string // part of it
		quota string
		wait  time.Duration
	}{
		{name: "per minute", err: refusal(429, overQuota, violations(perMinute), delay("55s")), class: model.Throttled, quota: perMinute, wait: 55 * time.Second},
		{name: "finer delay in the message", err: refusal(429, overQuota+" Please retry in 55.2s.", delay("55s")), class: model.Throttled, wait: 55200 * time.Millisecond},
		{name: "delay in milliseconds", err: refusal(429, "Please retry in 250ms."), class: model.Throttled, wait: 250 * time.Millisecond},
		{name: "no details, as for the spend limit", err: refusal(429, "Resource has been exhausted (e.g. check quota)."), class: model.Throttled},
		{name: "misshapen details", err: refusal(429, "", map[string]any{"violations": []any{7, nil}, "retryDelay": 3}, delay("-4s"), nil), class: model.Throttled},
		{name: "a limit that only starts with 0", err: refusal(429, "limit: 0.5, model: m"), class: model.Throttled},
		{name: "per day", err: refusal(429, overQuota, violations(perDay), delay("1s")), class: model.Stopped, code: problem.DailyQuota, cause: "daily", quota: perDay},
		{name: "per day, listed second", err: refusal(429, overQuota, violations(perMinute, "DailyTokens")), class: model.Stopped, code: problem.DailyQuota, quota: "DailyTokens"},
		{name: "per day, in ErrorInfo", err: refusal(429, "", map[string]any{"metadata": map[string]any{"quota_limit": perDay}}), class: model.Stopped, code: problem.DailyQuota, quota: perDay},
		{name: "limit 0", err: refusal(429, overQuota+" limit: 0, model: m", violations(perDay)), class: model.Stopped, code: problem.Billing, cause: "no quota", quota: perDay},
		{name: "limit 0, at the end", err: refusal(429, "limit: 0"), class: model.Stopped, code: problem.Billing},
		{name: "monthly cap", err: refusal(429, "Your project has exceeded its monthly spending cap."), class: model.Stopped, code: problem.Billing, cause: "spending cap"},
		{name: "spending cap", err: refusal(429, "Your project has exceeded its spending cap."), class: model.Stopped, code: problem.Billing, cause: "spending cap"},
		{name: "per day, in words", err: refusal(429, "Quota exceeded for requests per day."), class: model.Stopped, code: problem.DailyQuota, cause: "daily"},
		{name: "per day, in a metric", err: refusal(429, "Quota exceeded for metric: generate_requests_per_model_per_day, limit: 250"), class: model.Stopped, code: problem.DailyQuota},
		{name: "per minute, whatever the words", err: refusal(429, "See your daily usage.", violations(perMinute)), class: model.Throttled, quota: perMinute},
		{name: "delay in minutes", err: refusal(429, "Please retry in 1m2.5s."), class: model.Throttled, wait: 62500 * time.Millisecond},
		{name: "delay in hours", err: refusal(429, "Please retry in 13h11m31.9s."), class: model.Stopped, code: problem.DailyQuota, cause: "13h12m"},
		{name: "no credit", err: refusal(402, "Your prepayment credits are depleted."), class: model.Stopped, code: problem.Billing, cause: "credit"},
		{name: "no credit, as a 429", err: refusal(429, "Your prepayment credits are depleted."), class: model.Stopped, code: problem.Billing, cause: "credit"},
		{name: "no billing", err: refusal(403, "Denied.", reason("BILLING_DISABLED")), class: model.Stopped, code: problem.Billing, cause: "billing"},
		{name: "no free tier here", err: refusal(400, "Gemini API free tier is not available in your country. Please enable billing."), class: model.Stopped, code: problem.Billing},

		{name: "bad key", err: refusal(400, "API key not valid. Please pass a valid API key."), class: model.Stopped, code: problem.Credentials, cause: "GEMINI_API_KEY"},
		{name: "bad key, by its reason", err: refusal(400, "", reason("API_KEY_INVALID")), class: model.Stopped, code: problem.Credentials},
		{name: "bad key, as a 401", err: refusal(401, "Invalid credentials."), class: model.Stopped, code: problem.Credentials},
		{name: "suspended key", err: refusal(403, "Consumer 'api_key:"+secret+"' has been suspended."), class: model.Stopped, code: problem.Credentials, cause: "suspended"},
		{name: "refused token", err: &auth.Error{Response: &http.Response{StatusCode: http.StatusBadRequest}}, class: model.Stopped, code: problem.Credentials, cause: "gcloud"},

		{name: "retired model", err: refusal(404, "This model models/m is no longer available to new users."), class: model.Stopped, code: problem.BadModel, cause: "retired"},
		{name: "unknown model", err: refusal(404, "models/m is not found for API version v1beta, or is not supported for generateContent."), class: model.Stopped, code: problem.BadModel, cause: `no model "m"`},
		{name: "malformed model", err: refusal(400, "GenerateContentRequest.model: unexpected model name format"), class: model.Stopped, code: problem.BadModel},
		{name: "location", err: refusal(400, "User location is not supported for the API use."), class: model.Stopped, code: problem.BadModel, cause: "region"},
		{name: "thinking level", err: refusal(400, "Thinking level MINIMAL is not supported for this model."), class: model.Stopped, code: problem.BadModel, cause: "job's thinking"},
		{name: "token cap", err: refusal(400, "It has a maxOutputTokens value of 99999 but the supported range is lower."), class: model.Stopped, code: problem.BadModel, cause: "max_output_tokens"},
		{name: "schema", err: refusal(400, "The specified schema produces a constraint that has too many states."), class: model.Stopped, code: problem.BadModel, cause: "outputs"},
		{name: "tier", err: refusal(400, "Invalid value at 'service_tier'."), class: model.Stopped, code: problem.BadModel, cause: "job's tier"},
		{name: "no JSON mode", err: refusal(400, "JSON mode is not enabled for models/m"), class: model.Stopped, code: problem.BadModel},
		{name: "redirect", err: refusal(302, ""), class: model.Stopped, code: problem.Unavailable, cause: "GOOGLE_GEMINI_BASE_URL"},

		{name: "too many tokens", err: refusal(400, "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."), class: model.Rejected, cause: "too long"},
		{name: "too many bytes", err: refusal(413, ""), class: model.Rejected, cause: "too long"},
		{name: "unexplained", err: refusal(400, "Request contains an\ninvalid argument."), class: model.Rejected, cause: "(Request contains an invalid argument)"},
		{name: "long message", err: refusal(400, strings.Repeat("長", 5000)), class: model.Rejected, cause: "長…"},
		{name: "a page for a body", err: genai.APIError{Code: 400, Status: "400 Bad Request", Message: "<html>"}, class: model.Rejected, cause: "(HTTP 400)"},

		{name: "overload", err: refusal(503, "This model is currently experiencing high demand."), class: model.Failed, cause: "503"},
		{name: "server fault", err: refusal(500, "Internal error while thinking."), class: model.Failed},
		{name: "server deadline", err: refusal(504, ""), class: model.Failed},
		{name: "request timeout", err: refusal(408, ""), class: model.Failed},
		{name: "no connection", err: model.ErrUnsent, class: model.Failed, cause: "connect"},
		{name: "token service down", err: &auth.Error{Response: &http.Response{StatusCode: http.StatusServiceUnavailable}}, class: model.Failed},

		{name: "timeout", err: context.DeadlineExceeded, class: model.Lost, cause: "in time"},
		{name: "hang-up", err: io.ErrUnexpectedEOF, class: model.Lost},
		{name: "reset", err: &net.OpError{Op: "read", Err: errors.New(secret)}, class: model.Lost},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			got := classifyError(fmt.Errorf("wrapped: %w", tt.err), attempt{account: account{key: secret, keyVariable: "GEMINI_API_KEY"}, model: "m"})
			var code problem.Code
			if got.Stop != nil {
				code = got.Stop.Code
			}
			if got.Class != tt.class || code != tt.code || got.Quota != tt.quota || got.RetryAfter != tt.wait {
				t.Errorf("got %s, %q, %q, %v; want %s, %q, %q, %v", got.Class, code, got.Quota, got.RetryAfter, tt.class, tt.code, tt.quota, tt.wait)
			}
			if got.Cause.IsZero() || !strings.Contains(got.Cause.Error(), tt.cause) || strings.Contains(got.Cause.Error(), secret) {
				t.Errorf("cause = %q, want %q in it and no key", got.Cause, tt.cause)
			}
			if want, _ := errors.AsType[genai.APIError](tt.err); got.Status != want.Code {
				t.Errorf("status = %d, want %d", got.Status, want.Code)
			}
		})
	}
}

func TestTheDailyQuotaEndsAtPacificMidnight(t *testing.T) {
	t.Parallel()
	for now, want := range map[string]string{
		"2026-12-31T07:59:59Z": "2026-12-31T08:00:00Z",
		"2026-12-31T08:00:00Z": "2027-01-01T08:00:00Z",
		"2027-03-14T09:00:00Z": "2027-03-15T07:00:00Z", // the clocks go forward that day
	} {
		at, err := time.Parse(time.RFC3339, now)
		if err != nil {
			t.Fatal(err)
		}
		stop := classifyError(refusal(429, overQuota, violations(perDay)), attempt{at: at}).Stop
		if got := stop.RetryAt.Format(time.RFC3339); got != want {
			t.Errorf("at %s, RetryAt = %s, want %s", now, got, want)
		}
	}
}

func TestALongDelayIsWhenTheQuotaReturns(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	got := classifyError(refusal(429, "Too many requests per day. Please retry in 13h11m31.9s."), attempt{at: now})
	if want := now.Add(13*time.Hour + 11*time.Minute + 31900*time.Millisecond); got.Stop == nil || !got.Stop.RetryAt.Equal(want) {
		t.Errorf("got %+v, want a stop until %v", got, want)
	}
}

func TestALimitOnTokensIsToldFromOneOnCalls(t *testing.T) {
	t.Parallel()
	for quota, want := range map[string]bool{perMinute: false, "GenerateContentInputTokensPerModelPerMinute": true} {
		if got := classifyError(refusal(429, overQuota, violations(quota)), attempt{}); got.TokenLimit != want {
			t.Errorf("%s: got TokenLimit %v, want %v", quota, got.TokenLimit, want)
		}
	}
}
