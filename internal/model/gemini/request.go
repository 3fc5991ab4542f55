package gemini

import (
	"encoding/base64"
	"math"
	"net/http"
	"strings"

	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
)

// A request has the same body on both services. One to count tokens has only contents.
type request struct {
	Contents          []*genai.Content        `json:"contents"`
	SystemInstruction *genai.Content          `json:"systemInstruction,omitempty"`
	GenerationConfig  *genai.GenerationConfig `json:"generationConfig,omitempty"`
	ServiceTier       genai.ServiceTier       `json:"serviceTier,omitempty"`

	header http.Header
	files  media.Attached
}

// request holds no sampling field, since recent models ignore or refuse them.
func (c *Client) request(call model.Call) *request {
	r := &request{GenerationConfig: &genai.GenerationConfig{
		MaxOutputTokens:    int32(min(call.MaxOutputTokens, math.MaxInt32)),
		ResponseMIMEType:   "application/json",
		ResponseJsonSchema: job.Schema(call.Request.Outputs),
	}}
	for _, shot := range call.Request.Shots { // each as an earlier exchange
		r.Contents = append(r.Contents, genai.NewContentFromText(shot.Prompt, genai.RoleUser), genai.NewContentFromText(shot.Answer, genai.RoleModel))
	}
	r.addTurn(call.Request.AroundFiles(), call.Files)
	if system := call.Request.System; system != "" {
		r.SystemInstruction = genai.NewContentFromText(system, genai.RoleUser)
	}
	if level := call.Request.Thinking; level != "" {
		r.GenerationConfig.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(level))}
	}
	switch {
	case call.Flex && c.account.vertex: // which refuses or ignores a tier in the body
		r.header = http.Header{}
		r.header.Set("X-Vertex-AI-LLM-Request-Type", "shared")
		r.header.Set("X-Vertex-AI-LLM-Shared-Request-Type", "flex")
	case call.Flex:
		r.ServiceTier = genai.ServiceTierFlex
	}
	return r
}

// addTurn adds a prompt, with each cell's files in its place.
func (r *request) addTurn(around []string, cells [][]media.File) {
	var parts []*genai.Part
	for i, text := range around {
		if text != "" {
			parts = append(parts, genai.NewPartFromText(text))
		}
		if i < len(cells) {
			for _, file := range cells[i] {
				parts = append(parts, filePart(file, r.files.Mark(file)))
			}
		}
	}
	r.Contents = append(r.Contents, genai.NewContentFromParts(parts, genai.RoleUser))
}

func filePart(file media.File, mark string) *genai.Part {
	if file.Kind == media.Text {
		return genai.NewPartFromText("\n" + mark + "\n") // so that it does not run into its neighbours
	}
	data, _ := base64.StdEncoding.DecodeString(mark) // which is then encoded as the mark
	return genai.NewPartFromBytes(data, file.MIME)
}
