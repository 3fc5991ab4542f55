package job

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

// Fields are a job's cells by key, as someone edits them. They need not make a job yet.
type Fields map[string]string

// A Listing says what a tab of jobs holds, and where.
type Listing struct {
	Tab       string   `json:"tab"`
	HeaderRow int      `json:"header_row"` // from 1; 0 if there is none
	Keys      []string `json:"keys"`       // of each column
	Jobs      []Listed `json:"jobs"`
}

// A Listed is one row of a [Listing].
type Listed struct {
	Row    int    `json:"row"` // from 1
	ID     string `json:"id"`  // the same for every spelling of its name
	Fields Fields `json:"fields"`
}

// ListJobs returns every job that [FromTab] would find, with or without faults.
func ListJobs(g *grid.Grid) Listing {
	l := Listing{Tab: g.Title, Keys: []string{}, Jobs: []Listed{}}
	top := slices.IndexFunc(g.Rows, isJobsHeader)
	if top < 0 {
		return l
	}
	header := g.Rows[top]
	l.HeaderRow, l.Keys = header.Index+1, make([]string, header.Width())
	for column, heading := range header.All() {
		if heading.Kind != grid.Covered {
			l.Keys[column] = keyOf(heading.Shown)
		}
	}
	for _, row := range g.Rows[top+1:] {
		name := row.At(columnOf(header, "name"))
		listed := Listed{Row: row.Index + 1, ID: names.Fold(name.Shown), Fields: Fields{}}
		for column, key := range l.Keys {
			if cell := row.At(column); key != "" && strings.TrimSpace(cell.Shown) != "" {
				listed.Fields[key] = cellText(key, cell)
			}
		}
		if listed.ID != "" && name.Kind != grid.Covered {
			l.Jobs = append(l.Jobs, listed)
		}
	}
	return l
}

func isJobsHeader(r grid.Row) bool { return columnOf(r, "name") >= 0 && columnOf(r, "prompt") >= 0 }

func columnOf(header grid.Row, key string) int {
	return slices.IndexFunc(header.Cells(), func(c grid.Cell) bool { return keyOf(c.Shown) == key })
}

// Job returns the job that the fields would be in a row of the rowcall tab.
func (f Fields) Job() (*Job, error) { return f.read().job(words.Message{}) }

// Sketch returns as much of an unfinished job as can be read. It can find a tab and a header, and must never be run.
func (f Fields) Sketch() *Job {
	j := despiteFaults(f.readLoosely().entries)
	return &Job{
		Name: j.Name, Tab: j.Tab, HeaderRow: j.HeaderRow, Prompt: j.Prompt, System: j.System, Outputs: j.Outputs, CreateColumns: true,
		GroupBy: j.GroupBy, Into: j.Into, Provider: j.Provider, Location: j.Location,
		StatusColumn: cmp.Or(j.StatusColumn, j.Name+StatusSuffix), ReceiptColumn: cmp.Or(j.ReceiptColumn, j.Name+ReceiptSuffix),
	}
}

func (f Fields) read() *rowReader {
	r := &rowReader{}
	for _, typed := range slices.Sorted(maps.Keys(f)) {
		key := keyOf(typed)
		r.read(key, grid.TextCell(f[typed]), fieldPlace(key))
	}
	return r
}

// readLoosely also takes what only a job file may say, such as a list in a file, so nothing may be run from it.
func (f Fields) readLoosely() *rowReader {
	r := f.read()
	for i := range r.entries {
		r.entries[i].cell = words.Message{}
	}
	return r
}

// formKeys are the keys that the form shows, under labels of its own.
var formKeys = []words.Message{
	words.New("job.key_name", "name"), words.New("job.key_tab", "tab"), words.New("job.key_prompt", "prompt"), words.New("job.key_outputs", "outputs"),
	words.New("job.key_system", "system"), words.New("job.key_model", "model"), words.New("job.key_budget", "budget"),
	words.New("job.key_where", "where"), words.New("job.key_key", "key"), words.New("job.key_header_row", "header_row"),
	words.New("job.key_files", "files"), words.New("job.key_folder", "folder"), words.New("job.key_group_by", "group_by"), words.New("job.key_into", "into"),
	words.New("job.key_examples", "examples"), words.New("job.key_thinking", "thinking"), words.New("job.key_tier", "tier"), words.New("job.key_price", "price"),
	words.New("job.key_max_output_tokens", "max_output_tokens"), words.New("job.key_hosts", "hosts"),
	words.New("job.key_status_column", "status_column"), words.New("job.key_receipt_column", "receipt_column"),
	words.New("job.key_provider", "provider"), words.New("job.key_location", "location"),
}

// keyName returns a key as its reader knows it.
func keyName(key string) words.Message {
	if i := slices.IndexFunc(formKeys, func(m words.Message) bool { return m.English == key }); i >= 0 {
		return formKeys[i]
	}
	return words.Plain(strings.Trim(quote(key), `"`))
}
