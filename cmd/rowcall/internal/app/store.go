package app

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// storeVersion is the format of each of the store's files.
const storeVersion = 1

// A store is what the app keeps between launches, beside the ledger. It never holds a key.
type store struct {
	folder string
	mu     sync.Mutex
}

type settings struct {
	Version  int            `json:"version"`
	Language words.Language `json:"language,omitempty"`
	Recent   []recent       `json:"recent,omitempty"`
	Server   secret         `json:"server,omitzero"` // a model's, if it needs no key
}

const settingsFile = "app.json"

// settings are empty if they cannot be read.
func (s *store) settings() (kept settings) {
	_ = s.read(settingsFile, &kept)
	return kept
}

func (s *store) change(edit func(*settings)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept settings
	if err := s.read(settingsFile, &kept); err != nil {
		return err
	}
	edit(&kept)
	kept.Version = storeVersion
	return s.write(settingsFile, kept)
}

// read takes a file that is missing or damaged for empty, and refuses one from a later release, which must not be replaced.
func (s *store) read(name string, value any) error {
	path := filepath.Join(s.folder, name)
	data, _ := os.ReadFile(path)
	var format struct{ Version int }
	if json.Unmarshal(data, &format) != nil {
		return nil
	}
	if format.Version > storeVersion {
		return problem.New(problem.NewerVersion, "app.newer_store", "%s is in format %d, from a later rowcall; upgrade rowcall", path, format.Version)
	}
	_ = json.Unmarshal(data, value)
	return nil
}

func (s *store) write(name string, value any) error {
	path := filepath.Join(s.folder, name)
	data, _ := json.MarshalIndent(value, "", "  ") // plain data
	return cannotSave(path, disk.WritePrivate(path, data))
}

func (s *store) remove(name string) error {
	path := filepath.Join(s.folder, name)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotSave(path, err)
	}
	return nil
}

// cannotSave explains an error, if there is one.
func cannotSave(path string, err error) error {
	if err == nil {
		return nil
	}
	return problem.New(problem.BadRequest, "app.cannot_save", "cannot save %s (%v); check that you may change it and its folder, and that the disk has room", path, causeOf(err))
}

// causeOf leaves out the operation and the path, which the message gives in its own words.
func causeOf(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
