package app

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/names/realpath"
)

type namedJob struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// jobsOf finds a sheet's job files, the last opened first: among the recent ones, and in the folder where it gets new ones.
func (s *Server) jobsOf(sheet string) []namedJob {
	var paths []string
	for _, r := range s.store.settings().Recent {
		paths = append(paths, r.Target)
	}
	folder := jobFolder(sheet)
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		paths = append(paths, filepath.Join(folder, file.Name()))
	}
	wanted, _ := local.SourceID(sheet)
	jobs := []namedJob{}
	for _, path := range paths {
		if !local.IsJobFile(path) || slices.ContainsFunc(jobs, func(j namedJob) bool { return realpath.Of(j.Path) == realpath.Of(path) }) {
			continue
		}
		if v, err := (&jobFile{path: path, live: true}).read(); err == nil {
			if id, _ := local.SourceID(v.sketch().Sheet); id == wanted {
				jobs = append(jobs, namedJob{Name: v.fields["name"], Path: path})
			}
		}
	}
	return jobs
}

// jobFolder is where a sheet's new jobs are saved.
func jobFolder(sheet string) string {
	if source, _ := job.ParseSource(sheet); source.Path != "" {
		return filepath.Dir(source.Path)
	}
	return filepath.Join(cmp.Or(xdg.UserDirs.Documents, xdg.Home), "rowcall")
}
