package job

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// The tabs that hold no rows to answer.
const (
	Tab       = "rowcall"        // the spreadsheet's own jobs
	DraftsTab = "rowcall drafts" // the sidebar's
	AccessTab = "rowcall access" // where the sidebar's users show that they can edit
)

// FromTab returns the job of that name from a tab that holds one job a row, under the keys
// of a job file. The name "" means the only job. Faults in other jobs make no difference.
func FromTab(g *grid.Grid, name string) (*Job, error) {
	l := ListJobs(g)
	if l.HeaderRow == 0 {
		return nil, badJob("job.no_header", "the tab %s has no header for jobs; add a row with the headings name, tab, prompt and outputs", quote(g.Title))
	}
	found, err := l.find(name)
	if err != nil {
		return nil, err
	}
	var r rowReader
	row := g.Row(found.Row - 1)
	for column, key := range l.Keys {
		if key != "" {
			r.read(key, row.At(column), words.New("job.cell", "tab %s, cell %s", quote(g.Title), grid.A1(row.Index, column)))
		}
	}
	j, err := r.job(words.New("job.row", "tab %s, row %d", quote(g.Title), found.Row))
	if err != nil {
		return nil, err
	}
	if err := l.CheckTargets(j); err != nil {
		return nil, err
	}
	j.FollowListed(l)
	return j, nil
}

func (l Listing) find(name string) (Listed, error) {
	tab, column, wanted := quote(l.Tab), slices.Index(l.Keys, "name"), names.Fold(name)
	var known []string
	var found []Listed
	for _, listed := range l.Jobs {
		known = append(known, listed.Fields["name"])
		if wanted == "" || listed.ID == wanted {
			found = append(found, listed)
		}
	}
	switch nearest := names.Nearest(name, known); {
	case len(found) == 1:
		return found[0], nil
	case len(known) == 0:
		return Listed{}, problem.New(problem.NotFound, "job.no_jobs", "the tab %s has no job with a name; add one below the header", tab)
	case wanted == "":
		return Listed{}, badJob("job.which_job", "the tab %s has %d jobs; name the one to run", tab, len(found))
	case len(found) > 1:
		return Listed{}, badJob("job.named_twice", "tab %s, cells %s and %s: two jobs are named %s; rename one",
			tab, grid.A1(found[0].Row-1, column), grid.A1(found[1].Row-1, column), quote(name))
	case nearest != "":
		return Listed{}, problem.New(problem.NotFound, "job.no_job_near", "the tab %s has no job named %s; did you mean %s?", tab, quote(name), quote(nearest))
	}
	return Listed{}, problem.New(problem.NotFound, "job.no_job", "the tab %s has no job named %s; check its name column", tab, quote(name))
}

// A rowReader gathers the cells of one job that can be read, and the first fault among the others.
type rowReader struct {
	entries []value
	size    int
	fault   error
}

func (r *rowReader) read(key string, cell grid.Cell, place words.Message) {
	if key == "notes" || strings.TrimSpace(cell.Shown) == "" {
		return
	}
	if r.size += len(cell.Shown); r.size > maxJobBytes {
		r.fault = cmp.Or(r.fault, tooLarge())
	} else if entry, err := readCell(key, cell, place); err != nil {
		r.fault = cmp.Or(r.fault, err)
	} else {
		r.entries = append(r.entries, entry)
	}
}

func (r *rowReader) job(place words.Message) (*Job, error) {
	if r.fault != nil {
		return nil, r.fault
	}
	return build(r.entries, origin{required: []string{"name", "tab", "prompt", "outputs"}, place: place})
}

// cellText takes a number as it was entered: what is shown may be rounded, or carry a currency sign.
func cellText(key string, cell grid.Cell) string {
	numeric := slices.Contains([]string{"budget", "header_row", "max_output_tokens", "version", "create_columns"}, key)
	if numeric && (cell.Kind == grid.Number || cell.Kind == grid.Bool) {
		return cell.Entered
	}
	return cell.Shown
}

// readCell returns a cell as the value that a job file would hold for its key.
func readCell(key string, cell grid.Cell, place words.Message) (value, error) {
	v := value{name: key, what: keyName(key), cell: place, node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: cellText(key, cell)}}
	if cell.Failed {
		return v, v.errorf("job.formula_error", "%s shows a formula error; fix the formula", v.what)
	}
	switch {
	case key == "sheet", key == "encoding":
		return v, v.errorf("job.not_in_tab", "a job in a tab works on its own spreadsheet, so it takes no %s; clear the cell", key)
	case slices.Contains(nestedKeys, key):
		node, err := decode([]byte(cell.Shown))
		if err != nil {
			return v, v.errorf("job.bad_yaml", "%s is not valid YAML: %v", v.what, err)
		}
		v.node = node
	}
	return v, nil
}
