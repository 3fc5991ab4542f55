package app

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
)

const mostEntries = 2000

// A listing lets the page choose a file where it is: a browser's own picker gives only a copy.
type listing struct {
	Path    string  `json:"path"`
	Parent  string  `json:"parent"`
	Crumbs  []entry `json:"crumbs"`
	Places  []entry `json:"places"`
	Entries []entry `json:"entries"`
	More    int     `json:"more"`
}

type entry struct {
	Name     string    `json:"name"`
	Path     string    `json:"path"`
	Kind     string    `json:"kind,omitempty"`
	Modified time.Time `json:"modified,omitzero"`
}

func listFolder(_ call, request struct{ Path string }) (*listing, error) {
	l := &listing{Places: places(), Entries: []entry{}}
	if l.Path = request.Path; l.Path == "" && len(l.Places) > 0 {
		l.Path = l.Places[0].Path
	}
	l.Path = absolute(l.Path)
	found, err := os.ReadDir(l.Path)
	if err != nil {
		return nil, problem.New(problem.NotFound, "app.no_folder", "cannot open the folder %s (%v); choose another", l.Path, causeOf(err))
	}
	for _, file := range found {
		if e, offered := entryFor(filepath.Join(l.Path, file.Name())); offered {
			l.Entries = append(l.Entries, e)
		}
	}
	slices.SortFunc(l.Entries, func(a, b entry) int {
		return cmp.Or(fileRank(a)-fileRank(b), strings.Compare(names.Fold(a.Name), names.Fold(b.Name)))
	})
	l.More = max(0, len(l.Entries)-mostEntries)
	l.Entries = l.Entries[:len(l.Entries)-l.More]
	for path := l.Path; ; path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			l.Crumbs = slices.Insert(l.Crumbs, 0, entry{Name: path, Path: path})
			return l, nil
		}
		l.Parent = filepath.Dir(l.Path)
		l.Crumbs = slices.Insert(l.Crumbs, 0, entry{Name: filepath.Base(path), Path: path})
	}
}

func fileRank(e entry) int {
	if e.Kind == "folder" {
		return 0
	}
	return 1
}

// entryFor offers folders and what rowcall can open, but no hidden file and none of Excel's locks.
func entryFor(path string) (entry, bool) {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return entry{}, false
	}
	info, err := os.Stat(path)
	if err != nil {
		return entry{}, false
	}
	e := entry{Name: name, Path: path, Modified: info.ModTime()}
	switch source, _ := job.ParseSource(path); {
	case info.IsDir():
		e.Kind = "folder"
	case !info.Mode().IsRegular():
	case local.IsJobFile(name):
		e.Kind = "job"
	case source.IsCSV():
		e.Kind = "csv"
	case source.Workbook:
		e.Kind = "workbook"
	}
	return e, e.Kind != ""
}

// places are the usual folders that exist, the likeliest first.
func places() []entry {
	current, _ := os.Getwd()
	usual := []entry{
		{Kind: "downloads", Path: xdg.UserDirs.Download}, {Kind: "documents", Path: xdg.UserDirs.Documents},
		{Kind: "desktop", Path: xdg.UserDirs.Desktop}, {Kind: "home", Path: xdg.Home},
	}
	if !slices.ContainsFunc(usual, func(e entry) bool { return e.Path == current }) && filepath.Dir(current) != current {
		usual = slices.Insert(usual, 0, entry{Kind: "current", Path: current})
	}
	found := []entry{}
	for _, e := range append(usual, drives()...) {
		if info, err := os.Stat(e.Path); err == nil && info.IsDir() && (e.Kind == "home" || e.Path != xdg.Home) {
			e.Name = cmp.Or(e.Name, filepath.Base(e.Path))
			found = append(found, e)
		}
	}
	return found
}

func drives() (all []entry) {
	switch runtime.GOOS {
	case "windows":
		for letter := 'C'; letter <= 'Z'; letter++ {
			all = append(all, entry{Kind: "drive", Name: string(letter) + ":", Path: string(letter) + `:\`})
		}
	case "darwin":
		volumes, _ := filepath.Glob("/Volumes/*")
		for _, path := range volumes {
			all = append(all, entry{Kind: "drive", Path: path})
		}
	}
	return all
}

// absolute also takes a path that starts from ~.
func absolute(path string) string {
	if rest, atHome := strings.CutPrefix(path, "~"); atHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = xdg.Home + rest
	}
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
