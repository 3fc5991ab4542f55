package job

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// version is the newest format of job that this release reads.
const version = 1

var tiers = []string{Standard, Flex}

// readers has an entry for each key of a job. Version, provider and examples are read
// apart, as they must come before or after the other keys.
var readers = map[string]func(*Job, value) error{
	"version":           func(*Job, value) error { return nil },
	"examples":          func(*Job, value) error { return nil },
	"name":              func(j *Job, v value) (err error) { j.Name, err = v.label(); return },
	"sheet":             func(j *Job, v value) (err error) { j.Sheet, err = readSheet(v); return },
	"tab":               func(j *Job, v value) (err error) { j.Tab, err = v.text(); return },
	"encoding":          func(j *Job, v value) (err error) { j.Encoding, err = v.label(); return },
	"header_row":        func(j *Job, v value) (err error) { j.HeaderRow, err = v.count(); return },
	"key":               func(j *Job, v value) (err error) { j.Key, err = v.label(); return },
	"group_by":          func(j *Job, v value) (err error) { j.GroupBy, err = readGroupBy(v); return },
	"into":              func(j *Job, v value) (err error) { j.Into, err = v.label(); return },
	"where":             func(j *Job, v value) (err error) { j.Where, err = readWhere(v); return },
	"files":             func(j *Job, v value) (err error) { j.Files, err = v.labels(); return },
	"folder":            func(j *Job, v value) (err error) { j.Folder, err = readFolder(v); return },
	"hosts":             func(j *Job, v value) (err error) { j.Hosts, err = readHosts(v); return },
	"model":             func(j *Job, v value) (err error) { j.Model, err = readModel(v, j.Provider); return },
	"provider":          func(*Job, value) error { return nil },
	"location":          func(j *Job, v value) (err error) { j.Location, err = readLocation(v); return },
	"prompt":            func(j *Job, v value) (err error) { j.Prompt, err = readTemplate(v); return },
	"system":            func(j *Job, v value) (err error) { j.System, err = readTemplate(v); return },
	"thinking":          func(j *Job, v value) (err error) { j.Thinking, err = readThinking(v, j.Provider); return },
	"max_output_tokens": func(j *Job, v value) (err error) { j.MaxOutputTokens, err = v.count(); return },
	"outputs":           func(j *Job, v value) (err error) { j.Outputs, err = readOutputs(v); return },
	"status_column":     func(j *Job, v value) (err error) { j.StatusColumn, err = v.label(); return },
	"receipt_column":    func(j *Job, v value) (err error) { j.ReceiptColumn, err = v.label(); return },
	"create_columns":    func(j *Job, v value) (err error) { j.CreateColumns, err = v.boolean(); return },
	"budget":            func(j *Job, v value) (err error) { j.Budget, err = v.dollars(); return },
	"tier":              func(j *Job, v value) (err error) { j.Tier, err = v.oneOf(tiers...); return },
	"price":             func(j *Job, v value) (err error) { j.Price, err = readPrice(v); return },
}

// keyOf returns a key as readers spells it.
func keyOf(typed string) string { return strings.ReplaceAll(names.Fold(typed), " ", "_") }

// An origin holds what differs between a job in a file and one in a tab.
type origin struct {
	defaultName string
	required    []string
	place       words.Message // for errors about the job as a whole
}

// newJob returns a job of defaults.
func newJob(name string) *Job {
	return &Job{Name: strings.TrimSpace(name), Model: DefaultModel, Tier: Standard, Budget: 10, MaxOutputTokens: 8192, CreateColumns: true}
}

// build makes a checked job from its keys and values.
func build(entries []value, from origin) (*Job, error) {
	if err := checkVersion(entries); err != nil {
		return nil, err
	}
	j := newJob(from.defaultName)
	given, err := j.read(entries)
	if err != nil {
		return nil, err
	}
	if names.Fold(j.Name) == "" {
		from.required = append(from.required, "name")
	}
	for _, key := range from.required {
		if _, found := given[key]; !found && key == "sheet" {
			return nil, problem.Saying(problem.BadJob, at(from.place, words.New("job.no_sheet", "the job has no sheet; add it, such as sheet: %s, or give --sheet", samples[key])))
		} else if !found {
			return nil, problem.Saying(problem.BadJob, at(from.place,
				words.New("job.missing_key", "the job has no %s; add it, such as %s: %s", keyName(key), key, samples[key])))
		}
	}
	j.StatusColumn = cmp.Or(j.StatusColumn, j.Name+StatusSuffix)
	j.ReceiptColumn = cmp.Or(j.ReceiptColumn, j.Name+ReceiptSuffix)
	if err := cmp.Or(j.settleProvider(given), j.check(given)); err != nil {
		return nil, err
	}
	if v, found := given["examples"]; found {
		if j.Examples, err = readExamples(*v, j); err != nil {
			return nil, err
		}
	}
	return j, nil
}

var apiKey = regexp.MustCompile(`api[_-]?key$`)

var samples = map[string]words.Message{
	"name": words.Plain("triage"), "sheet": words.Plain("reviews.csv"), "tab": words.Plain("Reviews"),
	"prompt": words.New("job.sample_prompt", "Summarise {{Review}}"), "outputs": words.New("job.sample_outputs", "{Summary: text}"),
}

func checkVersion(entries []value) error {
	for _, v := range entries {
		if keyOf(v.name) != "version" || v.absent() {
			continue
		}
		n, err := v.count()
		if err != nil {
			return err
		}
		if n > version {
			return problem.New(problem.NewerVersion, "job.newer", "%s: the job is in format %d, and this rowcall reads up to %d; upgrade rowcall", v.place(), n, version)
		}
	}
	return nil
}

// read sets the job's fields, and returns the entries that have a value, by key.
func (j *Job) read(entries []value) (map[string]*value, error) {
	if err := j.readProvider(entries); err != nil {
		return nil, err
	}
	given := map[string]*value{}
	for _, v := range entries {
		key := keyOf(v.name)
		read, known := readers[key]
		switch {
		case known:
		case apiKey.MatchString(key): // the nearest key is "key", whose value errors would then quote
			return nil, v.errorf("job.api_key", "a job holds no API key; remove it, and set GEMINI_API_KEY, OPENAI_API_KEY or ROWCALL_MODEL_KEY in the environment, as its provider needs")
		case addressKey.MatchString(key) && j.Provider != "":
			return nil, v.errorf("job.model_url", "a job holds no server's address; remove it, and for the provider openai-compatible set ROWCALL_MODEL_URL in the environment")
		default:
			return nil, v.unknown(aKey, slices.Sorted(maps.Keys(readers)))
		}
		if first, repeated := given[key]; repeated {
			return nil, v.errorf("job.repeated_key", "%s is already given at %s; remove one", key, first.place())
		}
		if v.absent() {
			continue
		}
		if err := read(j, v); err != nil {
			return nil, err
		}
		given[key] = &v
	}
	return given, nil
}

// despiteFaults returns a job of the entries that can be read, each by itself, with no defaults and no checks.
func despiteFaults(entries []value) *Job {
	j := &Job{}
	for _, v := range entries {
		_, _ = j.read([]value{v})
	}
	return j
}

// check holds the keys against each other.
func (j *Job) check(given map[string]*value) error {
	listInFile := slices.ContainsFunc(WithFields(j.Outputs), func(o Output) bool { return o.From != nil && o.From.Sheet != "" })
	if source, _ := ParseSource(j.Sheet); j.Encoding != "" && !source.IsCSV() && !listInFile {
		return given["encoding"].errorf("job.encoding", "encoding is only for CSV and TSV files; remove it")
	}
	for _, o := range WithFields(j.Outputs) {
		if source, _ := ParseSource(j.Sheet); source.IsCSV() && o.From != nil && o.From.Tab != "" {
			return given["outputs"].errorf("job.list_tab_of_file", "a CSV file has no tabs; keep the choices of %s in a file of their own, and name it with sheet in place of tab", quote(o.Name))
		}
	}
	if err := cmp.Or(j.checkGroups(given), j.checkTargets()); err != nil {
		return err
	}
	t := j.Template()
	if len(t.prompt.inputs) == 0 {
		return given["prompt"].errorf("job.no_input", "the prompt names no column, so every row would get the same answer; add one in double braces, such as {{Review}}")
	}
	if err := j.checkFiles(t, given); err != nil {
		return err
	}

	// A column that rowcall writes can have no second role.
	type role struct {
		column, key string
		what        words.Message
	}
	roles := map[string]role{names.Fold(j.Key): {j.Key, "key", words.New("job.the_key", "the key")}}
	for i, input := range t.Inputs() {
		if j.Grouped() && i >= len(j.GroupBy) { // it is in the source, and the outputs are not
			break
		}
		roles[names.Fold(input)] = role{input, "prompt", words.New("job.an_input", "an input")}
	}
	written := []role{
		{j.StatusColumn, "status_column", words.New("job.the_status", "the status column")},
		{j.ReceiptColumn, "receipt_column", words.New("job.the_receipt", "the receipt column")},
	}
	for _, o := range j.Outputs {
		written = append(written, role{o.Name, "outputs", words.New("job.an_output", "an output")})
	}
	for _, r := range written {
		if first, taken := roles[names.Fold(r.column)]; taken {
			return cmp.Or(given[r.key], given[first.key], given["prompt"]).
				errorf("job.two_roles", "the column %s is both %s and %s; give %[3]s a column of its own", quote(r.column), first.what, r.what)
		}
		roles[names.Fold(r.column)] = r
	}
	return j.checkItems(given)
}
