package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// These are for small files other than tables. Their errors are the system's, for the caller to explain.

// Write leaves the old content or the new, whenever it is interrupted. The old file's mode plays no part.
func Write(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), DraftPrefix(path)+"*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_ = draft.Chmod(mode) // some file systems have no modes
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// WritePrivate is [Write] for a file that only this user can read, in a folder that it makes if need be.
func WritePrivate(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Write(path, content, 0o600)
}

// Create makes a file, whole or not at all. If the name is taken, its error is [fs.ErrExist].
func Create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
