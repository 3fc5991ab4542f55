package job

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A value is a piece of a job as it was typed. Jobs are read from YAML nodes, not decoded
// into structs, so that 007 and yes stay text and every error can say where it is.
type value struct {
	node *yaml.Node
	key  *yaml.Node    // its key, if it is in a map
	name string        // its key's text
	what words.Message // what errors call it
	cell words.Message // where it is, if it comes from a tab
}

func (v value) child(what words.Message, node, key *yaml.Node) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return value{node: node, what: what, cell: v.cell, key: key}
}

func (v value) place() words.Message {
	if !v.cell.IsZero() {
		return v.cell
	}
	return words.New("job.line", "line %d", cmp.Or(v.key, v.node).Line)
}

func (v value) errorf(id, english string, args ...any) error {
	return problem.Saying(problem.BadJob, at(v.place(), words.New(id, english, args...)))
}

// at puts a place, if there is one, before a fault.
func at(place, fault words.Message) words.Message {
	if place.IsZero() {
		return fault
	}
	return words.New("job.at", "%s: %s", place, fault)
}

func badJob(id, english string, args ...any) error {
	return problem.New(problem.BadJob, id, english, args...)
}

// absent reports whether the value is null or empty.
func (v value) absent() bool {
	return v.node.Kind == yaml.ScalarNode && (v.node.Value == "" || v.node.ShortTag() == "!!null")
}

// text returns a single value as typed; null is "". It refuses what YAML has silently cut.
func (v value) text() (string, error) {
	comment := v.node.LineComment
	if v.absent() && v.key != nil {
		comment = cmp.Or(comment, v.key.LineComment)
	}
	switch {
	case v.node.Kind != yaml.ScalarNode:
		return "", v.errorf("job.not_single", "%s must be a single value, not a list or a map; put text that starts with { or [ or holds a colon in quotes", v.what)
	case v.node.Style == 0 && cutsText(comment):
		return "", v.errorf("job.cut_short", "%s is cut short at %s, as # starts a comment; put the text in quotes, or a space after the # of a comment", v.what, quote(comment))
	case !strings.HasPrefix(v.node.ShortTag(), "!!"):
		return "", v.errorf("job.tag", "%s starts with !, which YAML reads as a tag; put the text in quotes", v.what)
	case v.absent():
		return "", nil
	}
	return v.node.Value, nil
}

// cutsText reports whether a comment looks like the rest of a sentence, such as "#1 of {{List}}".
func cutsText(comment string) bool {
	return len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") || strings.Contains(comment, "{{")
}

// label returns a name or a choice, which may not be blank but may be the word null.
func (v value) label() (string, error) {
	if _, err := v.text(); err != nil {
		return "", err
	}
	if names.Fold(v.node.Value) == "" {
		return "", v.errorf("job.blank", "%s is blank; fill it in or remove it", v.what)
	}
	return strings.TrimSpace(v.node.Value), nil
}

func (v value) oneOf(allowed ...string) (string, error) {
	s, err := v.text()
	if err != nil {
		return "", err
	}
	if !slices.Contains(allowed, names.Fold(s)) {
		return "", v.errorf("job.not_allowed", "%s cannot be %s; use one of %s", v.what, quote(s), strings.Join(allowed, ", "))
	}
	return names.Fold(s), nil
}

func (v value) boolean() (bool, error) {
	s, err := v.oneOf("true", "false")
	return s == "true", err
}

func (v value) dollars() (float64, error) {
	s, err := v.text()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseFloat(names.Fold(s), 64)
	if err != nil || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, v.errorf("job.not_dollars", "%s cannot be %s; give US dollars as a plain number, 0 or more, such as 2.50", v.what, quote(s))
	}
	return n, nil
}

func (v value) count() (int, error) {
	s, err := v.text()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(names.Fold(s), 10, 32)
	if err != nil || n < 1 {
		return 0, v.errorf("job.not_count", "%s cannot be %s; give a whole number from 1 to %d, in digits alone", v.what, quote(s), math.MaxInt32)
	}
	return int(n), nil
}

// items returns the members of a list, each called the same.
func (v value) items(what words.Message) []value {
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(what, node, nil)
	}
	return items
}

// members returns the items of a list, or a single value as a list of one.
func (v value) members() []value {
	if v.node.Kind == yaml.SequenceNode {
		return v.items(v.what)
	}
	return []value{v}
}

// labels returns the label of each member. It is not nil for an empty list.
func (v value) labels() ([]string, error) {
	labels := []string{}
	for _, item := range v.members() {
		label, err := item.label()
		if err != nil {
			return nil, err
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// entries returns the values of a map, named by their keys. The sample shows a good map.
func (v value) entries(sample words.Message) ([]value, error) {
	if v.node.Kind != yaml.MappingNode {
		return nil, v.errorf("job.not_pairs", "%s must be pairs of a name, a colon, a space and a value, such as %s", v.what, sample)
	}
	var entries []value
	seen := map[string]bool{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key := v.child(words.New("job.a_name", "a name in %s", v.what), pair[0], nil)
		name, err := key.label()
		if err != nil {
			return nil, err
		}
		if key.node.ShortTag() == "!!merge" {
			return nil, key.errorf("job.merge", "a job cannot merge maps with <<; write the keys out")
		}
		// Such a line looks indented, but YAML puts it in the map above.
		if v.node.Style != yaml.FlowStyle && key.node.Style == 0 && strings.IndexFunc(key.node.Value, unicode.IsSpace) == 0 {
			return nil, key.errorf("job.wide_indent", "%s is indented with a full-width or no-break space; use plain spaces", quote(name))
		}
		folded := names.Fold(name)
		if seen[folded] {
			return nil, key.errorf("job.twice", "%s appears twice in %s; remove or rename one", quote(name), v.what)
		}
		seen[folded] = true
		entry := v.child(words.Plain(name), pair[1], pair[0])
		entry.name = name
		entries = append(entries, entry)
	}
	return entries, nil
}

var aKey = words.New("job.a_key", "key")

// unknown is the error for an entry whose key is not one of those known.
func (v value) unknown(what words.Message, known []string) error {
	if nearest := names.Nearest(v.name, known); nearest != "" {
		return v.errorf("job.unknown_near", "unknown %s %s; did you mean %s?", what, quote(v.name), quote(nearest))
	}
	return v.errorf("job.unknown", "unknown %s %s; use one of %s", what, quote(v.name), strings.Join(known, ", "))
}

// quote shows the start of what someone typed, on one line.
func quote(s string) string {
	const most = 60
	if runes := []rune(s); len(runes) > most {
		s = string(runes[:most]) + "…"
	}
	return strconv.Quote(s)
}
