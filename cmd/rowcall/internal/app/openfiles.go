package app

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/table"
)

// openFiles holds a work's file as its job reads it, and as its draft does.
type openFiles struct {
	mu    sync.Mutex
	files []openFile // the last used first
}

type openFile struct {
	reading string
	local.Source
}

// readingOf tells apart the jobs that would open a file differently.
func readingOf(j *job.Job) string {
	parts := []any{j.Sheet, j.Tab, j.Encoding, j.HeaderRow}
	if len(j.Outputs) > 0 {
		parts = append(parts, table.HeaderInputs(j), table.OwnColumns(j), table.Targets(j), j.ReadsFiles())
	}
	reading, _ := json.Marshal(parts) // plain data
	return string(reading)
}

func (o *openFiles) get(j *job.Job, open func() (local.Source, error)) (_ local.Source, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	file := openFile{reading: readingOf(j)}
	if at := slices.IndexFunc(o.files, func(f openFile) bool { return f.reading == file.reading }); at >= 0 {
		file = o.files[at]
		o.files = slices.Delete(o.files, at, at+1)
	} else if file.Source, err = open(); err != nil {
		return local.Source{}, err
	}
	o.files = append([]openFile{file}, o.files[:min(len(o.files), 1)]...)
	return file.Source, nil
}

func (o *openFiles) drop() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.files = nil
}
