package local

import (
	"context"

	"github.com/rowcall/rowcall/internal/grid/csvfile"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// WithLists returns the job with the lists that it names in this source's tabs and in files, as they are now.
func (s Source) WithLists(ctx context.Context, j *job.Job) (*job.Job, error) {
	if !j.LacksList() {
		return j, nil
	}
	book := s.Open(s.ID)
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	return table.ListReader{Book: book, Tabs: tabs, OpenFile: func(path string, headings []string) (table.ListFile, bool, error) {
		file, err := s.openList(path, headings, j.Encoding)
		return file, FileID(path) == s.ID, err
	}}.Read(ctx, j)
}

// openList tries UTF-8 first: text in another encoding is hardly ever valid UTF-8, while UTF-8 often passes for Shift_JIS.
func (s Source) openList(path string, headings []string, encoding string) (*csvfile.File, error) {
	file, err := csvfile.Open(path, csvfile.Options{Inputs: headings})
	switch p := problem.From(err); {
	case p != nil && encoding != "":
		return csvfile.Open(path, csvfile.Options{Inputs: headings, Encoding: encoding})
	case s.File != nil && csvfile.WrongEncoding(err):
		// The usual advice, to set encoding, would have the job's own file misread.
		return nil, problem.New(p.Code, "list.not_utf8", "%s is not in UTF-8, unlike the job's own file; save it as CSV UTF-8", path)
	}
	return file, err
}
