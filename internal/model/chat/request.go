package chat

import (
	"strings"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
)

// smallContext is the context that Ollama gives by default, in tokens.
const smallContext = 4096

// A prompt is what the model gets.
type prompt struct {
	messages  []message
	texts     []string // all that is text in them
	files     media.Attached
	spellings spellings
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"` // text, or parts
}

func (c *Client) prompt(call model.Call) *prompt {
	request := call.Request
	p := &prompt{spellings: spell(request.Outputs)}
	system := request.System
	if !c.openAI {
		system += "\n\n" + describe(request.Outputs, p.spellings)
	}
	// Where a chat does not fit, Ollama drops its earlier turns and nothing shows it. It keeps the system text.
	asTurns := c.openAI || request.Size() < smallContext && len(call.Files) == 0
	var shots []job.Shot
	for _, shot := range request.Shots {
		if shot.Answer = p.spellings.apply(request.Outputs, shot.Answer); asTurns {
			shots = append(shots, shot)
		} else {
			system += "\n\nExample request:\n" + shot.Prompt + "\nExample answer:\n" + shot.Answer
		}
	}
	if system = strings.TrimPrefix(system, "\n\n"); system != "" {
		p.add("system", system)
	}
	for _, shot := range shots {
		p.add("user", shot.Prompt)
		p.add("assistant", shot.Answer)
	}
	p.addRow(request.AroundFiles(), call.Files)
	return p
}

func (p *prompt) add(role, text string) {
	p.messages, p.texts = append(p.messages, message{role, text}), append(p.texts, text)
}

// addRow adds the row's prompt, with each cell's files in its place. It stays plain text if it can, which every server takes.
func (p *prompt) addRow(around []string, cells [][]media.File) {
	var parts []object
	var text strings.Builder
	endText := func() {
		if text.Len() > 0 {
			parts, p.texts = append(parts, part("text", text.String())), append(p.texts, text.String())
			text.Reset()
		}
	}
	for i, piece := range around {
		if text.WriteString(piece); i >= len(cells) {
			continue
		}
		for _, file := range cells[i] {
			if file.Kind == media.Text {
				text.WriteString("\n" + file.Text + "\n")
				continue
			}
			endText()
			parts = append(parts, filePart(file, p.files.Mark(file)))
		}
	}
	if parts == nil {
		p.add("user", text.String())
		return
	}
	endText()
	p.messages = append(p.messages, message{"user", parts})
}

func part(kind string, content any) object { return object{{"type", kind}, {kind, content}} }

func filePart(file media.File, data string) object {
	switch address := "data:" + file.MIME + ";base64," + data; file.Kind {
	case media.Image: // at the default detail, an image can take ten times the tokens
		return part("image_url", object{{"url", address}, {"detail", "high"}})
	case media.Audio:
		return part("input_audio", object{{"data", data}, {"format", audioFormats[file.MIME]}})
	default:
		return part("file", object{{"filename", "file.pdf"}, {"file_data", address}})
	}
}

// encode sends no sampling field, since reasoning models refuse them.
func (c *Client) encode(call model.Call, p *prompt, newCap bool) []byte {
	schema := strict(job.Schema(call.Request.Outputs), p.spellings)
	fields := object{
		{"model", call.Request.Model},
		{"messages", p.messages},
		{"response_format", part("json_schema", object{{"name", "answer"}, {"strict", true}, {"schema", schema}})},
	}
	if newCap {
		fields = append(fields, member{"max_completion_tokens", call.MaxOutputTokens})
	} else {
		fields = append(fields, member{"max_tokens", call.MaxOutputTokens})
	}
	if level := call.Request.Thinking; level != "" {
		fields = append(fields, member{"reasoning_effort", level})
	}
	if c.hostedAt("openrouter.ai") { // or it may choose a route that ignores the schema
		fields = append(fields, member{"provider", object{{"require_parameters", true}}})
	}
	return marshal(fields)
}
