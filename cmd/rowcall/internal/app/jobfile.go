package app

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/starter"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/problem"
)

// A jobFile is where a work's job is kept. The file on disk is the truth, so it is read each time.
type jobFile struct {
	mu   sync.Mutex
	path string // until the job is live, only its folder counts; empty for the sample
	text []byte // of the sample's job, or of one that has yet to be saved
	live bool   // it has been saved, and so can run
}

// A version is a job file's content at one moment, or a draft of it.
type version struct {
	path   string
	text   []byte
	fields job.Fields
	live   bool
	typing bool // it is only being checked as someone edits it, for which a recent reading will do
}

func (f *jobFile) savedPath() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.live {
		return ""
	}
	return f.path
}

// read fails only for a file that no form could show.
func (f *jobFile) read() (v version, err error) {
	f.mu.Lock()
	v = version{path: f.path, text: f.text, live: f.live}
	f.mu.Unlock()
	if v.text == nil {
		v.text, err = job.ReadText(v.path)
	}
	if err == nil {
		v.fields, err = job.FileFields(v.text)
	}
	if err != nil || v.fields["sheet"] == "" {
		_, why := job.Load(v.path)
		return v, cmp.Or(why, err)
	}
	v.fields["name"] = cmp.Or(v.fields["name"], job.NameOf(v.path))
	return v, nil
}

// with returns the version that has these fields in place of its own.
func (v version) with(fields job.Fields) (version, error) {
	written := job.Fields{}
	maps.Copy(written, fields)
	if own, _ := job.FileFields(v.text); own["name"] == "" && fields["name"] == job.NameOf(v.path) {
		delete(written, "name")
	}
	written["sheet"] = cmp.Or(strings.TrimSpace(fields["sheet"]), v.fields["sheet"])
	text, err := job.Rewrite(v.text, written)
	draft := version{path: v.path, text: text, fields: written, live: v.live}
	draft.fields["name"] = cmp.Or(written["name"], job.NameOf(v.path))
	return draft, err
}

func (v version) job() (*job.Job, error) { return job.LoadDraft(v.path, v.text) }

// sketch is as much of the job as finds its sheet and its tab, whatever faults it has.
func (v version) sketch() *job.Job {
	j := v.fields.Sketch()
	return &job.Job{Name: j.Name, Sheet: job.Beside(v.path, v.fields["sheet"]), Tab: j.Tab, Encoding: v.fields["encoding"], HeaderRow: j.HeaderRow}
}

func (v version) digest() string { return digest(string(v.text)) }

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:12])
}

var errJustChanged = problem.New(conflict, "app.just_changed", "the job was changed elsewhere just now; save again")

// save puts a draft in place of the version that it was made from. A new job is named after itself, and replaces no file.
func (f *jobFile) save(from, draft version) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := f.text
	if now == nil {
		now, _ = job.ReadText(f.path)
	}
	switch {
	case !bytes.Equal(now, from.text) || f.live != from.live:
		return errJustChanged
	case f.path == "":
		f.text = draft.text
		return nil
	case f.live:
		return overwrite(realpath.Of(f.path), draft.text)
	}
	path, err := create(filepath.Join(filepath.Dir(f.path), starter.FileName(draft.fields["name"])), draft.text)
	if err == nil {
		starter.NarrowMode(path, draft.sketch().Sheet)
		f.path, f.text, f.live = path, nil, true
	}
	return err
}

func overwrite(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // a rename would replace even a file that is read-only
	if err != nil {
		return cannotSave(path, err)
	}
	info, err := file.Stat()
	if err = errors.Join(err, file.Close()); err != nil {
		return cannotSave(path, err)
	}
	return cannotSave(path, disk.Write(path, text, info.Mode()))
}

// create numbers the name if it is taken, and returns the path that it used.
func create(wanted string, text []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o777); err != nil {
		return "", cannotSave(wanted, err)
	}
	for n, path := 2, wanted; ; n++ {
		if err := disk.Create(path, text); !errors.Is(err, fs.ErrExist) {
			return path, cannotSave(path, err)
		}
		path = fmt.Sprintf("%s-%d.yaml", strings.TrimSuffix(wanted, ".yaml"), n)
	}
}
