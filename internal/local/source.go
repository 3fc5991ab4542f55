package local

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/csvfile"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// A Source is the spreadsheet or file that a job works on.
type Source struct {
	ID       string // what the ledger files its runs under, and its answers unless Filing says otherwise
	Filing   ledger.Filing
	Open     func(id string) grid.Book
	File     *csvfile.File // nil unless it is a CSV or TSV file
	Workbook bool
	Fetcher  media.Fetcher // set by a caller with several environments: only the one that opened a workbook finds its pictures
}

// IsFile reports whether the source is on this machine.
func (s Source) IsFile() bool { return s.File != nil || s.Workbook }

// Setting returns what bears on the time of a job's run here. For a file, out may name the copy that it fills.
func (s Source) Setting(j *job.Job, out string) preview.Setting {
	return preview.Setting{Run: api.Request{Spreadsheet: s.ID, Out: out}.For(j).Ref(), SheetsReads: sheets.SpreadsheetReads(sheets.AccountQuota, false)}
}

// Check refuses a file whose rows a run of the job would refuse.
func (s Source) Check(ctx context.Context, j *job.Job) error {
	if s.File == nil {
		return nil
	}
	_, layout, err := table.Read(ctx, s.File, 0, j, table.Top(j))
	if err != nil {
		return err
	}
	return s.File.Check(ctx, layout.Header)
}

// Source opens a job's sheet. For a file, out may name a copy to write instead.
func (e *Environment) Source(ctx context.Context, j *job.Job, out string) (Source, error) {
	source, err := job.ParseSource(j.Sheet)
	if err := cmp.Or(err, e.checkGiven(source.Path)); err != nil {
		return Source{}, err
	}
	if source.Workbook {
		return e.openWorkbook(ctx, j, source.Path, out)
	}
	if source.Path != "" {
		options := csvfile.Options{Encoding: j.Encoding, Out: out, Rewrote: table.Rewrote}
		if len(j.Outputs) > 0 { // init and doctor may have no real job
			options.Inputs, options.Own, options.HeaderRow = table.HeaderInputs(j), table.OwnColumns(j), j.HeaderRow
		}
		if j.Grouped() {
			options.Own = nil
		}
		for _, t := range table.Targets(j) {
			options.Targets = append(options.Targets, csvfile.Target{Path: t.Title, Inputs: t.Inputs, Own: t.Own})
		}
		return e.openCSV(ctx, j, source.Path, options)
	}
	if out != "" {
		return Source{}, problem.New(problem.BadRequest, "local.out_for_files", "--out is for CSV, TSV and Excel files; to work on a copy of a spreadsheet, choose File > Make a copy")
	}
	client, err := e.Sheets(ctx)
	if err != nil {
		return Source{}, err
	}
	return Source{ID: source.Spreadsheet, Filing: e.Filing(j), Open: client.Open}, nil
}

const filePrefix = "file:"

// FileID returns what the ledger files a CSV file's answers under, by whichever path it is reached.
func FileID(path string) string { return filePrefix + realpath.Of(path) }

// currentID updates an id from the ledger, where a file may be under a path that is only one of several.
func currentID(id string) string {
	if path, isFile := strings.CutPrefix(id, filePrefix); isFile {
		return FileID(path)
	}
	return id
}

// IsJobFile reports whether an argument names a job file rather than a sheet.
func IsJobFile(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// SourceID returns what the ledger files a spreadsheet's or a file's records under, without opening it.
func SourceID(sheet string) (string, error) {
	source, err := job.ParseSource(sheet)
	if err != nil || source.Path == "" {
		return source.Spreadsheet, err
	}
	return FileID(source.Path), nil
}
