package job

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// nestedKeys are those whose field holds YAML. Any other field is plain text.
var nestedKeys = []string{"group_by", "outputs", "where", "files", "price", "examples", "hosts"}

// FileFields returns a job file's keys as a form edits them, without its comments. They need not make a job.
func FileFields(text []byte) (Fields, error) {
	entries, err := fileEntries(text)
	fields := Fields{}
	for _, v := range entries {
		if field := fieldOf(v); field != "" {
			fields[keyOf(v.name)] = field
		}
	}
	return fields, err
}

func fieldOf(v value) string {
	switch {
	case v.absent():
		return ""
	case v.node.Kind == yaml.ScalarNode && !slices.Contains(nestedKeys, keyOf(v.name)):
		return strings.TrimRight(v.node.Value, "\n")
	}
	return strings.TrimSuffix(indented(withoutMarks(v.node)), "\n")
}

// withoutMarks returns a copy of a node with no comments, and with its aliases written out.
func withoutMarks(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return withoutMarks(node.Alias)
	}
	bare := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		bare.Content = append(bare.Content, withoutMarks(child))
	}
	return bare
}

func indented(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // it holds only text that came as JSON or YAML
	return text.String()
}

// LoadDraft is [Load] for a text that has yet to be saved. Its errors name a field, not a line.
func LoadDraft(path string, text []byte) (*Job, error) {
	j, err := Overrides{}.loadText(path, text)
	p := problem.From(err)
	if p == nil {
		return j, err
	}
	var place words.Message
	fault := p.Worded()
	for ; fault.ID == "job.at"; fault = fault.Args[1] {
		if at := fault.Args[0]; at.ID == "job.line" {
			line, _ := strconv.Atoi(at.Args[0].English)
			place = fieldAt(text, line)
		}
	}
	return nil, problem.Saying(p.Code, at(place, fault))
}

func fieldAt(text []byte, line int) (place words.Message) {
	entries, _ := fileEntries(text)
	for _, v := range entries {
		if v.key.Line <= line {
			place = fieldPlace(keyOf(v.name))
		}
	}
	return place
}

func fieldPlace(key string) words.Message { return words.New("job.field", `field "%s"`, keyName(key)) }
