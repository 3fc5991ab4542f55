package gemini

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/standin"
)

// randomReply joins some of the fields that either service sends, and some that neither does yet.
func randomReply(r *rand.Rand) string {
	some := func(items ...string) string {
		r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return strings.Join(items[r.IntN(1+len(items)/2):], ",\n ")
	}
	one := func(items ...string) string { return items[r.IntN(len(items))] }
	text, _ := json.Marshal(one(`{"Mood": "良い\n<😀>"}`, " ", "\x00\\\u2028"))
	return `{` + some(
		`"candidates": [{`+some(
			`"content": {"role": "model", "parts": [`+some(`{"text": "hm", "thought": true}`, `{"text": `+string(text)+`, "thoughtSignature": "Cg+/AQ=="}`, `{"text": "\ud83d\ude00\ud83d\/"}`, `{}`)+`]}`,
			`"finishReason": "`+one("STOP", "STOP", "STOP", "MAX_TOKENS", "RECITATION")+`"`, `"index": 0`, `"avgLogprobs": -1.5e-3`,
			`"safetyRatings": [{"category": "HARM_CATEGORY_HATE_SPEECH", "probability": "NEGLIGIBLE", "probabilityScore": 0.01}]`,
			`"citationMetadata": {"`+one("citations", "citationSources")+`": [{"startIndex": 1, "uri": "u", "publicationDate": {"year": 2020, "month": 1, "day": 2}}]}`,
		)+`}]`,
		`"usageMetadata": {`+some(`"promptTokenCount": 700`, `"candidatesTokenCount": 5`, `"thoughtsTokenCount": 30`, `"trafficType": "ON_DEMAND_FLEX"`,
			`"promptTokensDetails": [{"modality": "TEXT", "tokenCount": 60}, {"modality": "AUDIO", "tokenCount": 640}]`)+`}`,
		`"promptFeedback": `+one(`null`, `{}`, `{}`, `{"blockReason": "SAFETY"}`),
		`"modelVersion": "another"`, `"responseId": "x"`, `"createTime": "2027-01-01T05:00:00.123456Z"`, `"notYetInvented": [{"a": null}]`,
		`"modelStatus": {"modelStage": "STABLE", "retirementTime": "2028-01-01T00:00:00Z"}`,
	) + `}`
}

func TestAReplyMeansWhatItWouldThroughTheSDK(t *testing.T) {
	t.Parallel()
	var body string
	r := rand.New(rand.NewPCG(1, 2))
	client := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
	for range 300 {
		body = randomReply(r)
		plain, err := client.models.GenerateContent(t.Context(), modelName, genai.Text("hello"), &genai.GenerateContentConfig{AutomaticContinuation: new(false)})
		if err != nil {
			t.Fatalf("%s: %v", body, err)
		}
		again, _ := json.Marshal(plain) // as the SDK names and spells each field
		var want reply
		if err := json.Unmarshal(again, &want); err != nil {
			t.Fatalf("%s: %v", again, err)
		}
		if diff := cmp.Diff(want.classify(), client.Generate(t.Context(), simpleCall())); diff != "" {
			t.Fatalf("%s (-SDK +got):\n%s", body, diff)
		}
	}
}

func TestARefusalIsReadAsByTheSDK(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`{"error": {"code": 429, "message": "slow \"down\"", "status": "RESOURCE_EXHAUSTED", "details": [{"@type": "t", "violations": [{"quotaValue": 7}]}]}}`,
		`{"error": {}}`, `{"error": null}`, `{"error": "no"}`, `{"error": {"code": "429"}}`, `[{"error": {"code": 400}}]`, `{"err`, `<html>`, ``,
	} {
		client := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadGateway)
			_, _ = io.WriteString(w, body)
		}))
		_, want := client.models.GenerateContent(t.Context(), modelName, genai.Text("hello"), nil)
		_, got := client.send(t.Context(), simpleCall())
		if diff := cmp.Diff(want, got); diff != "" || want == nil {
			t.Errorf("%s (-SDK +got):\n%s", body, diff)
		}
	}
}

func randomCall(r *rand.Rand) model.Call {
	one := func(items ...string) string { return items[r.IntN(len(items))] }
	text := func() string { return one("plain", "配送\n<a href=\"&\">😀", "\x00\\\u2028\xff") }
	call := model.Call{MaxOutputTokens: 1 + r.IntN(9000), Flex: r.IntN(2) == 0, Request: job.Request{
		Model: one(modelName, "models/"+modelName, "tunedModels/mine"), Prompt: "@" + text(), System: one("", text()), Thinking: one("", "low", "high"),
		Outputs: []job.Output{
			{Name: text(), Type: job.Date, Description: text()}, {Name: "Mood", Type: job.Choice, Choices: []string{"good", text()}, Required: new(false)},
			{Name: "Items", Type: job.Rows, Rows: []job.Output{{Name: "Price", Type: job.Number, Min: "1"}}},
		}[r.IntN(3):],
	}}
	for range r.IntN(3) {
		call.Request.Shots = append(call.Request.Shots, job.Shot{Prompt: text(), Answer: text()})
	}
	if r.IntN(2) == 0 {
		call.Request.Places = []job.Place{{From: 0, To: 1}}
		call.Files = [][]media.File{{{Kind: media.Image, MIME: "image/png", Data: []byte(text())}, {Kind: media.Text, Text: "notes"}}}
	}
	return call
}

// sendThroughSDK leaves all of a call to the SDK, its files too, and then the count of a PDF.
func (c *Client) sendThroughSDK(ctx context.Context, call model.Call) error {
	r := c.request(call)
	for _, files := range call.Files {
		parts := r.Contents[len(r.Contents)-1].Parts
		parts[0], parts[1] = genai.NewPartFromBytes(files[0].Data, files[0].MIME), genai.NewPartFromText("\n"+files[1].Text+"\n")
	}
	settings := r.GenerationConfig
	_, err := c.models.GenerateContent(ctx, call.Request.Model, r.Contents, &genai.GenerateContentConfig{
		MaxOutputTokens: settings.MaxOutputTokens, ResponseMIMEType: settings.ResponseMIMEType, ResponseJsonSchema: settings.ResponseJsonSchema,
		ThinkingConfig: settings.ThinkingConfig, SystemInstruction: r.SystemInstruction, ServiceTier: r.ServiceTier,
		HTTPOptions: &genai.HTTPOptions{Headers: r.header},
	})
	if err == nil {
		_, err = c.models.CountTokens(ctx, call.Request.Model, []*genai.Content{genai.NewContentFromBytes(pdf.Data, pdf.MIME, genai.RoleUser)}, nil)
	}
	return err
}

var pdf = media.File{Kind: media.PDF, MIME: "application/pdf", Data: []byte("%PDF-")}

func TestARequestIsWhatTheSDKWouldSend(t *testing.T) {
	type request struct {
		Method, URL string
		Header      http.Header
		Body        any
	}
	for name, env := range map[string]environment{
		"key":           {"GEMINI_API_KEY": "key", "GOOGLE_GEMINI_BASE_URL": loopback + "/behind/a/proxy"},
		"Vertex":        {"GOOGLE_GENAI_USE_VERTEXAI": "1", "GOOGLE_CLOUD_PROJECT": "p", "GOOGLE_CLOUD_LOCATION": "eu", "GOOGLE_VERTEX_BASE_URL": loopback},
		"Vertex by key": {"GOOGLE_GENAI_USE_VERTEXAI": "1", "GOOGLE_API_KEY": "key", "GOOGLE_VERTEX_BASE_URL": loopback},
	} {
		t.Run(name, func(t *testing.T) {
			env.set(t)
			synctest.Test(t, func(t *testing.T) {
				var sent []request
				r := rand.New(rand.NewPCG(1, 2))
				client := newClient(t, Config{HTTPClient: standin.Client(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					got := request{Method: r.Method, URL: r.URL.String(), Header: r.Header}
					if err := json.NewDecoder(r.Body).Decode(&got.Body); err != nil {
						t.Error(err)
					}
					sent = append(sent, got)
					_, _ = io.WriteString(w, "{}")
				}))})
				for range 60 {
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(1+r.IntN(1e6))*time.Millisecond)
					call := randomCall(r)
					sent = nil
					wantErr := client.sendThroughSDK(ctx, call)
					_, err := client.send(ctx, call)
					client.Count(ctx, call.Request.Route(), pdf)
					if cancel(); err != nil || wantErr != nil || len(sent) != 4 {
						t.Fatalf("got %v and %v in %d requests, want two each", wantErr, err, len(sent))
					}
					if diff := cmp.Diff(sent[:2], sent[2:]); diff != "" {
						t.Fatalf("(-SDK +got):\n%s", diff)
					}
				}
			})
		})
	}
}
