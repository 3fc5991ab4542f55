// Package starter gets a job started: it writes a first job file from a sheet's header,
// and adds a job's columns ahead of any run.
package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	schemaURL = "https://raw.githubusercontent.com/rowcall/rowcall/main/docs/job.schema.json"
	// sampleRows is how many rows are read, from the top or from the header.
	sampleRows      = 100
	longestFileName = 40
)

// Opening is how a new job file begins.
const Opening = "# yaml-language-server: $schema=" + schemaURL + "\nversion: 1\n"

// Options say where the rows are, as a job's keys do, and where the job goes.
type Options struct {
	Sheet, Tab, Encoding string
	HeaderRow            int
	Path                 string       // empty for a name after the tab or the file
	Reader               words.Reader // of the result, and of the comments in the job
}

// A Result describes the job that was written.
type Result struct {
	Path      string   `json:"path"`
	HeaderRow int      `json:"header_row"`
	Inputs    []string `json:"inputs"`
	LeftOut   []string `json:"left_out,omitempty"` // each column's letter, and why
}

// Write writes a job that summarises each row of the book. It never replaces a file.
func Write(ctx context.Context, book grid.Reader, options Options) (*Result, error) {
	source, err := job.ParseSource(options.Sheet)
	if err != nil {
		return nil, err
	}
	g, err := readTop(ctx, book, options)
	if err != nil {
		return nil, err
	}
	header, found := table.GuessHeader(g.Rows)
	if options.HeaderRow > 0 {
		header = g.Row(options.HeaderRow - 1)
	}
	inputs, leftOut := chooseInputs(header, g.From(header.Index+1), options.Reader)
	if !found || len(inputs) == 0 {
		return nil, problem.New(problem.BadSheet, "init.no_heading", "row %d of %q has no heading that a prompt could name; give each column a heading of its own, "+
			"or name the header's row with --header-row", header.Index+1, g.Title)
	}

	d := draft{inputs: inputs, taken: headingsOf(header), encoding: options.Encoding, reader: options.Reader}
	path := options.Path
	if source.Path == "" {
		path = cmp.Or(path, FileName(g.Title))
		d.sheet, d.tab = source.URL(), g.Title
	} else {
		path = cmp.Or(path, FileName(job.NameOf(source.Path)))
		if d.sheet = fromFolderOf(path, source.Path); source.Workbook {
			d.tab = g.Title
		}
	}
	text, err := d.fit(job.NameOf(path), g, header.Index)
	if err != nil {
		return nil, err
	}
	return &Result{Path: path, HeaderRow: header.Index + 1, Inputs: inputs, LeftOut: leftOut}, create(path, text)
}

func readTop(ctx context.Context, book grid.Reader, options Options) (*grid.Grid, error) {
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := table.FindTab(&job.Job{Sheet: options.Sheet, Tab: options.Tab}, tabs)
	if problem.Is(err, problem.BadJob) && options.Tab == "" {
		var titles []string
		for _, tab := range tabs {
			titles = append(titles, tab.Title)
		}
		return nil, problem.New(problem.BadRequest, "init.which_tab", "there is more than one tab to choose from; add --tab with one of %q", titles)
	} else if err != nil {
		return nil, err
	}
	return book.Read(ctx, tab.ID, grid.Rows(0, min(options.HeaderRow, grid.MaxRows)+sampleRows))
}

// A draft is what goes into the file.
type draft struct {
	sheet, tab, encoding string
	headerRow            int
	inputs               []string
	taken                headings
	reader               words.Reader
}

// fit returns the job's text, once it is known to load and to find this header. It gives header_row
// only if it must, since a job without it survives rows being inserted above the header.
func (d draft) fit(name string, g *grid.Grid, header int) (string, error) {
	var err error
	for _, d.headerRow = range []int{0, header + 1} {
		text := d.text(name)
		var j *job.Job
		if j, err = job.Parse([]byte(text), name); err != nil {
			return "", err
		}
		var layout *table.Layout
		if layout, err = table.Locate(j, g); err == nil && layout.Header == header {
			return text, nil
		}
	}
	return "", err
}

func (d draft) text(name string) string {
	var b strings.Builder
	key := func(key string, value any) {
		line, _ := yaml.Marshal(map[string]any{key: value}) // strings and numbers cannot fail
		b.Write(line)
	}
	b.WriteString(Opening)
	// A job called "order" must not take over a column headed "Order status".
	if fresh := d.taken.fresh(name, job.StatusSuffix, job.ReceiptSuffix); fresh != name {
		key("name", fresh)
	}
	key("sheet", d.sheet)
	if d.tab != "" {
		key("tab", d.tab)
	}
	if d.encoding != "" {
		key("encoding", d.encoding)
	}
	if d.headerRow > 0 {
		key("header_row", d.headerRow)
	}

	// The prompt and the output are in the sheet's language, whoever writes the job.
	sheet, comments := words.Reader{}, d.reader
	if japanese(d.inputs) {
		sheet.Language, comments.Language = words.Japanese, words.Japanese
	}
	fmt.Fprintf(&b, "\n# %s\n", comments.Sayf("init.prompt_comment", "Say what you want of each row. Only the columns in {{ }} are sent to the model."))
	fmt.Fprintf(&b, "prompt: |\n  %s\n\n", sheet.Sayf("init.prompt", "Summarise this row in one sentence."))
	for _, input := range d.inputs {
		fmt.Fprintf(&b, "  %s: {{%[1]s}}\n", input)
	}
	fmt.Fprintf(&b, "\n# %s\n", comments.Sayf("init.outputs_comment", "A column for each: text, number, integer, boolean, or choices such as [good, mixed, bad]."))
	fmt.Fprintf(&b, "outputs:\n  %s: text\n", d.taken.fresh(sheet.Sayf("init.output", "Summary"), ""))
	return b.String()
}

// FileName returns a name for a job file that every system takes, and that needs no quotes in a shell.
func FileName(title string) string {
	parts := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '_' })
	name := []rune(strings.Join(parts, "-"))
	return cmp.Or(string(name[:min(len(name), longestFileName)]), "job") + ".yaml"
}

// fromFolderOf returns the path by which the job file finds the CSV file.
func fromFolderOf(jobFile, file string) string {
	folder, _ := filepath.Abs(filepath.Dir(jobFile))
	absolute, _ := filepath.Abs(file)
	if relative, err := filepath.Rel(folder, absolute); err == nil && !filepath.IsAbs(file) {
		return filepath.ToSlash(relative)
	}
	return absolute
}

func create(path, text string) error {
	if err := disk.Create(path, []byte(text)); errors.Is(err, fs.ErrExist) {
		return problem.New(problem.BadRequest, "init.exists", "%s exists already; name another job file after the sheet, as in: rowcall init SHEET other.yaml", path)
	} else if err != nil {
		return problem.New(problem.BadRequest, "init.cannot_create", "%v; name a job file in a folder that you can write to", err)
	}
	return nil
}

// NarrowMode keeps a job, which quotes a file's headings, from those who may not read that file.
func NarrowMode(jobFile, source string) {
	ours, err := os.Stat(jobFile)
	if theirs, sourceErr := os.Stat(source); err == nil && sourceErr == nil {
		_ = os.Chmod(jobFile, ours.Mode()&(theirs.Mode()|0o600)) // some file systems have no modes
	}
}
