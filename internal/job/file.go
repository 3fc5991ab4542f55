package job

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const maxJobBytes = 128 << 10

// Load reads a job file. The job's name defaults to the file's, and its paths start from the file's folder.
func Load(path string) (*Job, error) { return Overrides{}.Load(path) }

// Load is [Load] with some of the file's keys overridden.
func (o Overrides) Load(path string) (*Job, error) {
	if _, err := ParseSource(path); err == nil && !bareID.MatchString(path) {
		return nil, problem.New(problem.BadRequest, "job.sheet_as_file", "%s is a sheet, not a job file; rowcall init writes a job file for it", path)
	}
	data, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(path + ".yaml"); err == nil {
			return nil, problem.New(problem.NotFound, "job.no_file_near", "there is no job file %s; did you mean %[1]s.yaml?", path)
		}
		return nil, problem.New(problem.NotFound, "job.no_file", "there is no job file %s; check the path", path)
	} else if err != nil {
		return nil, badJob("job.unreadable", "%v; give the path of a job file that you can read", err)
	}
	return o.loadText(path, data)
}

// NameOf returns the name that a file gives a job: its own, less the extension.
func NameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func (o Overrides) loadText(path string, data []byte) (*Job, error) {
	j, err := o.parse(data, NameOf(path))
	if p := problem.From(err); p != nil {
		return nil, problem.Saying(p.Code, at(words.Plain(path), p.Worded()))
	}
	if o.Sheet == "" {
		j.Sheet = Beside(path, j.Sheet)
	}
	if j.Folder, err = folderBeside(path, j.Folder); err != nil {
		return nil, err
	}
	for _, o := range WithFields(j.Outputs) {
		if o.From != nil {
			o.From.Sheet = Beside(path, o.From.Sheet)
		}
	}
	j.placeTargets(path)
	if err := j.checkTargets(); err != nil { // only now can its paths be compared
		return nil, err
	}
	return j, nil
}

// Beside returns a sheet as a job file means it: a relative path starts from that file's folder.
func Beside(jobFile, sheet string) string {
	if source, _ := ParseSource(sheet); source.Path != "" && !filepath.IsAbs(source.Path) {
		return filepath.Join(filepath.Dir(jobFile), source.Path)
	}
	return sheet
}

// ReadText returns a job file's text, or enough of it to show that it is too large.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxJobBytes+1))
}

// Parse reads and checks the YAML of a job file.
func Parse(data []byte, defaultName string) (*Job, error) {
	return Overrides{}.parse(data, defaultName)
}

func (o Overrides) parse(data []byte, defaultName string) (*Job, error) {
	entries, err := fileEntries(data)
	if err != nil {
		return nil, err
	}
	return build(o.over(entries), origin{defaultName: defaultName, required: []string{"sheet", "prompt", "outputs"}})
}

func fileEntries(data []byte) ([]value, error) {
	if len(data) > maxJobBytes {
		return nil, tooLarge()
	}
	root, err := decode(data)
	if err != nil {
		return nil, err
	}
	return value{node: root, what: words.New("job.the_job", "the job")}.entries(words.New("job.sample_job", "prompt: Summarise {{Review}}"))
}

func tooLarge() error {
	return badJob("job.too_large", "the job is larger than %d KiB; shorten its prompt or examples", maxJobBytes>>10)
}

// decode returns the one YAML document in data.
func decode(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, badJob("job.empty", "the job is empty; give it a sheet, a prompt and outputs")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err, data)
		case document.Content[0].ShortTag() == "!!null":
			continue
		case root != nil:
			return nil, badJob("job.second_document", "line %d: a second YAML document starts here; keep each job in a file of its own", document.Line)
		}
		root = document.Content[0]
		if spend(root, 2*maxJobBytes) < 0 {
			return nil, badJob("job.aliases", "the job's aliases (*name) repeat more than a job may hold; write the values out")
		}
	}
}

// spend returns what is left of an allowance of bytes once the node's aliases are written out.
// It stops below zero, so it ends even if an alias contains itself.
func spend(node *yaml.Node, allowance int) int {
	if allowance -= 1 + len(node.Value); allowance < 0 {
		return allowance
	}
	if node.Alias != nil {
		return spend(node.Alias, allowance)
	}
	for _, child := range node.Content {
		if allowance = spend(child, allowance); allowance < 0 {
			break
		}
	}
	return allowance
}

var (
	unquotedPrompt = regexp.MustCompile(`(?m)^(prompt|system): +(\{\{|[^"'|>#\s][^#\n]*:\s)`)
	wideSyntax     = regexp.MustCompile(`(?m)^ *([\x{3000}\x{a0}]|\w+：|\w+:[\x{3000}\x{a0}])`)
)

// syntaxError looks for the usual slips, as YAML's own errors speak
// of its grammar and may name a nearby line, or none.
func syntaxError(err error, data []byte) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	lineOf := func(slip *regexp.Regexp) int { return 1 + bytes.Count(data[:slip.FindIndex(data)[0]], []byte("\n")) }
	switch {
	case strings.Contains(cause, "UTF-"), strings.Contains(cause, "Unicode"), strings.Contains(cause, "control characters"):
		return badJob("job.not_utf8", "%s; save the job as plain text in UTF-8", cause)
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		return badJob("job.backslash", "%s; put text that holds a backslash in single quotes", cause)
	case bytes.HasPrefix(data, []byte("```")):
		return badJob("job.code_block", "line 1: the job is wrapped in a Markdown code block; remove the two lines that start with ```")
	case unquotedPrompt.Match(data):
		return badJob("job.unquoted", `line %d: YAML cannot read text that starts with {{ or holds ": "; put it in quotes, or indent it on the lines below "prompt: |"`, lineOf(unquotedPrompt))
	case wideSyntax.Match(data):
		return badJob("job.wide_syntax", "line %d: YAML cannot read a full-width or no-break space, or a full-width colon, here; use plain spaces and a half-width colon", lineOf(wideSyntax))
	}
	return badJob("job.syntax", `%s; indent with spaces, close every quote and bracket, and put text that holds ": " in quotes`, cause)
}
