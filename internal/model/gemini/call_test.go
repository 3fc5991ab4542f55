package gemini

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

const (
	modelName = "gemini-3.5-flash-lite"
	loopback  = "http://127.0.0.1:1"
)

// TestMain keeps the developer's own key, project and endpoints out of the tests.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GOOGLE_") || name == "GEMINI_API_KEY" {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

func newClient(t *testing.T, cfg Config) *Client {
	t.Helper()
	client, err := New(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func clientOf(t *testing.T, h http.Handler) *Client {
	t.Helper()
	return newClient(t, Config{APIKey: geminisim.Key, BaseURL: loopback, HTTPClient: standin.Client(h)})
}

func simpleCall() model.Call {
	return model.Call{MaxOutputTokens: 100, Request: job.Request{Model: modelName, Prompt: "こんにちは", Outputs: []job.Output{{Name: "Mood", Type: job.Text}}}}
}

func TestTheRequestHoldsTheJobAndNothingElse(t *testing.T) {
	t.Parallel()
	var path string
	var got, want any
	call := simpleCall()
	call.Flex, call.Request.System, call.Request.Thinking = true, "Be brief.", "low"
	call.Request.Shots = []job.Shot{{Prompt: "hello", Answer: `{"Mood":"good"}`}}
	clientOf(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		path = r.URL.RequestURI()
		_ = json.NewDecoder(r.Body).Decode(&got)
	})).Generate(t.Context(), call)

	if want := "/v1beta/models/" + modelName + ":generateContent"; path != want {
		t.Errorf("path = %s, want %s", path, want)
	}
	schema, _ := json.Marshal(job.Schema(call.Request.Outputs))
	if err := json.Unmarshal([]byte(`{
		"systemInstruction": {"role": "user", "parts": [{"text": "Be brief."}]},
		"contents": [
			{"role": "user", "parts": [{"text": "hello"}]},
			{"role": "model", "parts": [{"text": "{\"Mood\":\"good\"}"}]},
			{"role": "user", "parts": [{"text": "こんにちは"}]}],
		"serviceTier": "flex",
		"generationConfig": {"maxOutputTokens": 100, "thinkingConfig": {"thinkingLevel": "LOW"},
			"responseMimeType": "application/json", "responseJsonSchema": `+string(schema)+`}}`), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("body (-want +got):\n%s", diff)
	}
}

func TestAnAnswerComesWithItsTokens(t *testing.T) {
	t.Parallel()
	sim := geminisim.New()
	sim.Answer = func(geminisim.Call) geminisim.Reply {
		return geminisim.Reply{Text: `{"Mood":"良い"}`, ModelVersion: "another", PromptTokens: 7, OutputTokens: 5, ThinkingTokens: 30}
	}
	want := model.Result{Class: model.Answered, Text: `{"Mood":"良い"}`, ModelVersion: "another", InputTokens: 7, OutputTokens: 35, Status: 200}
	if diff := cmp.Diff(want, clientOf(t, sim).Generate(t.Context(), simpleCall())); diff != "" {
		t.Errorf("result (-want +got):\n%s", diff)
	}
}

func TestEachOutcomeTakesOneRequest(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		refusal error
		reply   geminisim.Reply
		latency time.Duration
		want    model.Class
	}{
		{name: "cut off", reply: geminisim.Reply{Text: "{}", ThinkingTokens: 500}, want: model.CutOff},
		{name: "blocked", reply: geminisim.Reply{BlockReason: "SAFETY"}, want: model.Declined},
		{name: "new finish reason", reply: geminisim.Reply{Text: "{}", FinishReason: "NOT_YET_INVENTED"}, want: model.Declined},
		{name: "restricted account", reply: geminisim.Reply{FinishReason: "PUP_LIMITED_DISABLED"}, want: model.Stopped},
		{name: "hang-up", reply: geminisim.Reply{HangUp: true}, want: model.Lost},
		{name: "timeout", latency: time.Hour, want: model.Lost},
		{name: "rate limit", refusal: geminisim.RequestLimit(modelName, 60, time.Second), want: model.Throttled},
		{name: "daily limit", refusal: geminisim.DailyLimit(modelName, 20), want: model.Stopped},
		{name: "no quota", refusal: geminisim.NoQuota(modelName), want: model.Stopped},
		{name: "overload", refusal: geminisim.Overloaded(), want: model.Failed},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				sim := geminisim.New()
				sim.Admit = func(geminisim.Call) error { return tt.refusal }
				sim.Answer = func(geminisim.Call) geminisim.Reply { return tt.reply }
				sim.Latency = func(geminisim.Call) time.Duration { return tt.latency }
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				got, counts := clientOf(t, sim).Generate(ctx, simpleCall()), sim.Counts()
				if got.Class != tt.want || got.Text != "" || got.Cause.IsZero() || counts.Calls != 1 {
					t.Errorf("got %+v in %d requests, want %s with a cause and no text in 1", got, counts.Calls, tt.want)
				}
				if billed := counts.PromptTokens + counts.OutputTokens + counts.ThinkingTokens; got.Class != model.Lost && got.InputTokens+got.OutputTokens != billed {
					t.Errorf("tokens = %d + %d, want the %d billed", got.InputTokens, got.OutputTokens, billed)
				}
			})
		})
	}
}

func TestOddRepliesTakeOneRequest(t *testing.T) {
	t.Parallel()
	tests := []struct {
		status int
		body   string
		class  model.Class
		text   string
	}{
		{200, `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"hm","thought":true},{"text":"{"},{"text":"}"}]}}]}`, model.Answered, "{}"},
		{200, `{"candidates":[{"finishReason":"STOP"}]}`, model.Empty, ""},
		{200, `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"hm","thought":true},{"text":"\n"}]}}]}`, model.Empty, ""},
		{200, `{"candidates":[{"finishReason":"CONTINUATION","continuationToken":"bW9yZQ=="}]}`, model.CutOff, ""},
		{200, `{"candidates":[{"content":{"parts":[{"text":"{}"}]}}]}`, model.Lost, ""},
		{200, `{"usageMetadata":{"promptTokenCount":9}}`, model.Empty, ""},
		{200, `{"candidates":[{"finishRe`, model.Lost, ""},
		{200, `{"candidates":[null]}`, model.Lost, ""},
		{200, `{"candidates":"none"}`, model.Lost, ""},
		{200, `<html>Sign in</html>`, model.Lost, ""},
		{200, ``, model.Lost, ""},
		{502, `<html>Bad gateway</html>`, model.Failed, ""},
		{307, ``, model.Stopped, ""},
	}
	for _, tt := range tests {
		var requests int
		got := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests++
			w.Header().Set("Location", loopback+"/elsewhere")
			w.WriteHeader(tt.status)
			_, _ = io.WriteString(w, tt.body)
		})).Generate(t.Context(), simpleCall())
		if got.Class != tt.class || got.Text != tt.text || requests != 1 {
			t.Errorf("%d %s: got %s %q in %d requests, want %s %q in 1", tt.status, tt.body, got.Class, got.Text, requests, tt.class, tt.text)
		}
	}
}

const candidates = `"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"{}"}]}}]`

func TestAnAnswerIsKeptWhateverElseItsReplyHolds(t *testing.T) {
	t.Parallel()
	const usage = `"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":5}`
	for fields, tokens := range map[string][3]int{
		`"usageMetadata":{"promptTokenCount":7.0,"candidatesTokenCount":"5","thoughtsTokenCount":1e1}`:              {7, 0, 15},
		`"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":5,"thoughtsTokenCount":null}`:                 {7, 0, 5},
		`"createTime":"","responseId":1,"modelStatus":[],` + usage:                                                  {7, 0, 5},
		`"modelVersion":3,"promptFeedback":[],` + usage:                                                             {7, 0, 5},
		`"usageMetadata":{"promptTokenCount":7,"promptTokensDetails":[null,{"modality":"AUDIO","tokenCount":"4"}]}`: {7, 4, 0},
		// With no tokens, a call is taken to cost all that it reserved.
		`"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":"many"}`: {},
		`"usageMetadata":{"promptTokenCount":7,"thoughtsTokenCount":-90}`:      {},
		`"usageMetadata":"none"`: {},
	} {
		got := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{`+fields+`,`+candidates+`}`)
		})).Generate(t.Context(), simpleCall())
		if got.Class != model.Answered || got.Text != "{}" || [3]int{got.InputTokens, got.AudioTokens, got.OutputTokens} != tokens {
			t.Errorf("%s: got %+v, want the answer and the tokens %v", fields, got, tokens)
		}
	}
}

func TestAReplyThatBreaksOffIsLostOnlyIfItMayHaveHeldMore(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		status int
		body   string
		want   model.Class
	}{
		{200, `{` + candidates + `}`, model.Answered},
		{200, `{` + candidates, model.Lost},
		{429, `{"error":{"co`, model.Throttled},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			w.WriteHeader(tt.status)
			_, _ = io.WriteString(w, tt.body)
		}))
		if got := newClient(t, Config{APIKey: secret, BaseURL: server.URL}).Generate(t.Context(), simpleCall()); got.Class != tt.want {
			t.Errorf("%d %s: got %s, want %s", tt.status, tt.body, got.Class, tt.want)
		}
		server.Close()
	}
}

func TestACallThatNeverLeftIsNotBilled(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(geminisim.New())
	closed.Close()
	plain := httptest.NewServer(geminisim.New())
	defer plain.Close()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, got := range map[string]model.Result{
		"no server": newClient(t, Config{APIKey: secret, BaseURL: closed.URL}).Generate(t.Context(), simpleCall()),
		"no TLS":    newClient(t, Config{APIKey: secret, BaseURL: strings.Replace(plain.URL, "http", "https", 1)}).Generate(t.Context(), simpleCall()),
		"cancelled": clientOf(t, geminisim.New()).Generate(cancelled, simpleCall()),
	} {
		if got.Class != model.Failed {
			t.Errorf("%s: class = %s, want %s", name, got.Class, model.Failed)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	t.Parallel()
	const atOnce = 200
	var arrived sync.WaitGroup
	var connections atomic.Int64
	sim := geminisim.New()
	sim.Admit = func(geminisim.Call) error {
		arrived.Done()
		arrived.Wait()
		return nil
	}
	server := httptest.NewUnstartedServer(sim)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	client := newClient(t, Config{APIKey: geminisim.Key, BaseURL: server.URL})
	for range 2 {
		var calls sync.WaitGroup
		arrived.Add(atOnce)
		for range atOnce {
			calls.Go(func() { client.Generate(t.Context(), simpleCall()) })
		}
		calls.Wait()
	}
	if got := connections.Load(); got != atOnce {
		t.Errorf("two rounds of %d calls made %d connections, want %[1]d", atOnce, got)
	}
}

func TestCheckRefusesAModelForFree(t *testing.T) {
	t.Parallel()
	sim := geminisim.New()
	client := clientOf(t, sim)
	for _, name := range []string{modelName, "models/" + modelName, "gemini-flash-latest"} {
		if err := client.Check(t.Context(), job.Route{Model: name}); err != nil {
			t.Errorf("Check(%q) = %v, want nil", name, err)
		}
	}
	for _, name := range []string{"gemini-0", "gemini-2.5-flash-lite", "what?", ""} {
		if err := client.Check(t.Context(), job.Route{Model: name}); !problem.Is(err, problem.BadModel) {
			t.Errorf("Check(%q) = %v, want a bad model", name, err)
		}
	}
	if got := sim.Counts().Calls; got != 0 {
		t.Errorf("made %d generating calls, want 0", got)
	}
}

func TestCheckLetsPassingFaultsPass(t *testing.T) {
	t.Parallel()
	for name, h := range map[string]http.HandlerFunc{
		"overload": func(w http.ResponseWriter, _ *http.Request) { standin.Reply(w, nil, geminisim.Overloaded()) },
		"quota": func(w http.ResponseWriter, _ *http.Request) {
			standin.Reply(w, nil, geminisim.DailyLimit(modelName, 9))
		},
		"silence": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			if err := clientOf(t, h).Check(t.Context(), job.Route{Model: modelName}); err != nil || time.Since(start) > 5*time.Second {
				t.Errorf("%s: Check() = %v after %v, want nil within 5s", name, err, time.Since(start))
			}
		})
	}
}
