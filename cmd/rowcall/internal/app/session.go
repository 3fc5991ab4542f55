package app

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/words"
)

const mostRecent = 20

type session struct {
	Token string `json:"token"`
	Start *Start `json:"start"`
}

func (s *Server) session(call, none) (session, error) { return session{s.token, s.options.Start}, nil }

// language is the one that the person has chosen, if any.
func (s *Server) language() words.Language {
	return cmp.Or(words.Preferred(string(s.store.settings().Language)), s.options.Language)
}

func (s *Server) chooseLanguage(_ call, request struct{ Language string }) (none, error) {
	return none{}, s.store.change(func(kept *settings) { kept.Language = words.Preferred(request.Language) })
}

// A recent is something that was opened: a job file, or a sheet that had no job.
type recent struct {
	Target string    `json:"target"`
	Sheet  string    `json:"sheet"`
	Name   string    `json:"name"`
	Job    string    `json:"job"`
	Place  string    `json:"place"`
	Kind   string    `json:"kind"`
	Opened time.Time `json:"opened"`
}

type listedRecent struct {
	recent
	Missing bool `json:"missing"`
}

type recentList struct {
	Recent []listedRecent `json:"recent"`
}

func (s *Server) recent(call, none) (recentList, error) {
	list := recentList{Recent: []listedRecent{}}
	for _, r := range s.store.settings().Recent {
		list.Recent = append(list.Recent, listedRecent{r, isGone(r.Target) || isGone(r.Sheet)})
	}
	return list, nil
}

func isGone(target string) bool {
	_, err := os.Stat(target)
	return filepath.IsAbs(target) && err != nil
}

func (s *Server) forgetRecent(c call, request struct{ Target string }) (recentList, error) {
	if err := s.store.change(func(kept *settings) {
		kept.Recent = slices.DeleteFunc(kept.Recent, func(r recent) bool { return r.Target == request.Target })
	}); err != nil {
		return recentList{}, err
	}
	return s.recent(c, none{})
}

// remember puts an entry first. A sheet's job takes the place of the sheet.
func (s *Server) remember(entry recent) {
	_ = s.store.change(func(kept *settings) { // the work can go on without it
		others := slices.DeleteFunc(kept.Recent, func(r recent) bool { return r.Target == entry.Target || r.Target == entry.Sheet })
		kept.Recent = append([]recent{entry}, others[:min(len(others), mostRecent-1)]...)
	})
}
