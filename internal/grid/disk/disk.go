// Package disk reads a file whole and replaces it in one step, and never over what someone else has saved meanwhile.
package disk

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A file that has changed is read once it has stood still: a program may be halfway through saving it.
const (
	QuietFor   = 250 * time.Millisecond
	quietTries = 20
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 500_000_000

const writeBytes = 256 << 10

// ErrChanged says that a file is no longer what was read.
var ErrChanged = errors.New("someone else saved it meanwhile")

// ChangedWhileRead is a passing error.
func ChangedWhileRead(name string) error {
	return words.New("csv.changed", "read %s: someone else saved it meanwhile", name)
}

// OutIsSource is the error for a copy that would replace its source.
func OutIsSource(path string) error {
	return problem.New(problem.BadRequest, "csv.out_is_source", "--out names the job's own file %s; name another, or drop --out to fill it in place", path)
}

// CreatedMeanwhile is the error for a copy whose name was taken before its first save.
func CreatedMeanwhile(path string) error {
	return problem.New(problem.BadRequest, "csv.out_created", "something else has created %s meanwhile; give --out another name", path)
}

// A Version is one state of a file on disk.
type Version struct {
	Info fs.FileInfo
	Sum  [sha256.Size]byte
}

// IsAt compares content, because an edit can leave both size and time as they were.
func (v Version) IsAt(path string) bool {
	found, err := Read(path, io.Discard)
	return err == nil && found.Sum == v.Sum
}

// SameStat is the cheap test for no change. A missing file is nil.
func SameStat(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// Stat returns nil for a file that is missing or out of reach; reading it tells why.
func Stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	os.SameFile(info, info) // on Windows this fixes the file's identity, which is otherwise looked up late
	return info
}

// Absent reports whether a name is free. A link that leads nowhere takes its name too.
func Absent(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

// AwaitQuiet waits until a file has stood still.
func AwaitQuiet(ctx context.Context, path string) error {
	for range quietTries {
		before := Stat(path)
		if err := gax.Sleep(ctx, QuietFor); err != nil {
			return err
		}
		if SameStat(before, Stat(path)) {
			return nil
		}
	}
	return words.New("csv.keeps_changing", "another program keeps writing to %s", path)
}

// Read copies a file's content to w. A buffer is first grown to fit, or it would double.
func Read(path string, w io.Writer) (Version, error) {
	info := Stat(path)
	switch {
	case info != nil && !info.Mode().IsRegular():
		return Version{}, problem.New(problem.BadSheet, "csv.not_ordinary", "%s is not an ordinary file; name a CSV, TSV or Excel file", path)
	case info != nil && info.Size() > MaxBytes:
		return Version{}, problem.New(problem.BadSheet, "csv.too_large", "%s is over the limit of %d MB; split it", path, MaxBytes/1_000_000)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Version{}, problem.New(problem.NotFound, "csv.no_file", "there is no file %s; check the job's sheet field", path)
	} else if err != nil {
		return Version{}, problem.New(problem.NotShared, "csv.unreadable", "%v; check that you may read it", err)
	}
	defer file.Close()
	if buffer, ok := w.(interface{ Grow(int) }); ok && info != nil {
		buffer.Grow(int(info.Size()))
	}
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), file); err != nil {
		return Version{}, err
	}
	if info == nil || !SameStat(info, Stat(path)) {
		return Version{}, ChangedWhileRead(path)
	}
	return Version{Info: info, Sum: [sha256.Size]byte(hash.Sum(nil))}, nil
}

// Resolve follows symbolic links, so that the file is replaced and not the link to it.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// DraftPrefix starts the names of a file's unfinished replacements, however long its own name is.
func DraftPrefix(path string) string {
	return fmt.Sprintf(".rowcall-%.6x-", sha256.Sum256([]byte(filepath.Base(path))))
}

// newDraft creates the file that will replace path. A rename would also
// replace a read-only file, so it first checks that path may be written.
func newDraft(path string) (*os.File, error) {
	if info := Stat(path); info != nil {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = file.Close()
		}
		if err != nil || info.Mode()&0o222 == 0 {
			return nil, problem.New(problem.NotShared, "csv.read_only",
				"%s is read-only, or locked by another program; close it there, make it writable, or write a copy with --out", path)
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(path), DraftPrefix(path)+"*")
	if err != nil {
		return nil, problem.New(problem.NotShared, "csv.folder", "cannot write in the folder %s (%v); use --out with a path in a folder where you can",
			filepath.Dir(path), errors.Unwrap(err))
	}
	return draft, nil
}

// CheckWritable refuses a path that [Replace] would.
func CheckWritable(path string) error {
	draft, err := newDraft(Resolve(path))
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// Replace puts content at path in one step, with the mode and owner of like, if unchanged still holds.
// With no like, the file is private.
func Replace(path string, content []byte, like fs.FileInfo, unchanged func() bool) (Version, error) {
	return ReplaceWith(path, func(w io.Writer) error { _, err := w.Write(content); return err }, like, unchanged)
}

// ReplaceWith is [Replace] for content that is written bit by bit, and so need never be in memory whole.
func ReplaceWith(path string, write func(io.Writer) error, like fs.FileInfo, unchanged func() bool) (Version, error) {
	path = Resolve(path)
	draft, err := newDraft(path)
	if err != nil {
		return Version{}, err
	}
	defer os.Remove(draft.Name())
	hash := sha256.New()
	buffer := bufio.NewWriterSize(io.MultiWriter(draft, hash), writeBytes)
	err = cmp.Or(write(buffer), buffer.Flush())
	// Some file systems have neither owners nor modes; the draft is private until these succeed.
	if like != nil {
		mode := like.Mode().Perm() | 0o200
		if !copyOwner(draft, like) {
			mode &^= 0o070 &^ (mode << 3) // another group gets no more than everyone had
		}
		_ = draft.Chmod(mode)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return Version{}, problem.New(problem.Unavailable, "csv.cannot_save", "cannot save %s (%v); make room on its disk and run again", path, err)
	}
	saved := Version{Info: Stat(draft.Name()), Sum: [sha256.Size]byte(hash.Sum(nil))}
	if !unchanged() {
		return Version{}, ErrChanged
	}
	return saved, os.Rename(draft.Name(), path)
}

// RemoveDrafts clears up after a writer that was killed, and leaves a stalled one nothing to rename.
func RemoveDrafts(path string) {
	path = Resolve(path)
	folder, prefix := filepath.Dir(path), DraftPrefix(path)
	entries, _ := os.ReadDir(folder) // a draft that stays does no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
