package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
)

const recordVersion = 1

// A record is kept for each spreadsheet, since the API cannot list a spreadsheet's scripts.
type record struct {
	Version int    `json:"version"`
	Script  string `json:"script_id"`
}

// A Target is a spreadsheet, and the script that rowcall made in it, if any.
type Target struct{ spreadsheet, script, path string }

// Open reads what the state folder knows of a spreadsheet. It fails if a new script could not be remembered.
func Open(stateFolder, spreadsheet string) (*Target, error) {
	t := &Target{spreadsheet: spreadsheet, path: filepath.Join(stateFolder, "scripts", spreadsheet+".json")}
	if os.MkdirAll(filepath.Dir(t.path), 0o700) != nil || disk.CheckWritable(t.path) != nil {
		return nil, t.cannotRemember()
	}
	data, err := os.ReadFile(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	var kept record
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	switch {
	case kept.Version > recordVersion:
		return nil, problem.New(problem.NewerVersion, "install.newer_record", "%s is in format %d, from a later rowcall; upgrade rowcall", t.path, kept.Version)
	case err != nil || kept.Script == "":
		return nil, problem.New(problem.BadRequest, "install.bad_record", "%s is damaged; delete it, and rowcall's script in the spreadsheet, and install again", t.path)
	}
	t.script = kept.Script
	return t, nil
}

// URL is the script's page in the Apps Script editor.
func (t *Target) URL() string { return "https://script.google.com/d/" + t.script + "/edit" }

func (t *Target) remember(id string) error {
	t.script = id
	data, _ := json.Marshal(record{Version: recordVersion, Script: id}) // plain data
	if disk.WritePrivate(t.path, data) != nil {
		return t.cannotRemember()
	}
	return nil
}

func (t *Target) cannotRemember() error {
	return problem.New(problem.BadRequest, "install.cannot_remember", "cannot write %s, which keeps the script's id; make room and allow writing there, or set ROWCALL_STATE to another folder", t.path)
}
