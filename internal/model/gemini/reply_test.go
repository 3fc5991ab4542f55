package gemini

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/genai"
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
		if diff := cmp.Diff(classifyReply(plain), client.Generate(t.Context(), simpleCall())); diff != "" {
			t.Fatalf("%s (-SDK +got):\n%s", body, diff)
		}
	}
}
