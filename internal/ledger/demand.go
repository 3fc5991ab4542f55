package ledger

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// These bounds keep a run's record within what a store takes.
const (
	MaxPicks       = 1000
	keptRequestIDs = 1000
	maxQueued      = 16
)

// Demand is the part of a run that says what its triggers have asked for.
type Demand struct {
	TabSize   TabSize               `json:"tab_size"`
	Spec      Spec                  `json:"order"`
	NextSpec  *Spec                 `json:"next_order,omitempty"` // an edited job, for the next pass
	SpecCame  time.Time             `json:"order_came,omitzero"`  // when the trigger that gave the latest of those did
	Selection Selection             `json:"wish"`
	Queued    []Selection           `json:"wishes,omitempty"` // from later triggers, in turn
	Picks     map[string]table.Pick `json:"picks,omitempty"`
	Requests  []string              `json:"requests,omitempty"`  // hashes of recent request ids, across runs
	Reader    words.Reader          `json:"reader,omitzero"`     // for whom rows' errors are worded: the latest trigger that named one
	CountAll  bool                  `json:"count_all,omitempty"` // end on a reading of the whole tab, even if it is large

	// Triggers counts triggers, and TriggersRead those that came before the latest reading of the sheet.
	// A run closes only when they agree, so a row that arrives at the last moment is not lost.
	Triggers     int `json:"asked"`
	TriggersRead int `json:"seen"`
}

// A Spec is a job that has passed ingest's checks, and the tab that it works on.
type Spec struct {
	Job *job.Job          `json:"job"`
	Tab int64             `json:"tab"`
	To  model.Destination `json:"to,omitzero"` // where the job's route led when it was checked
}

func (s Spec) equal(other Spec) bool { return bytes.Equal(encode(s), encode(other)) }

// samePlace reports whether both specs mark their rows in the same cells.
func (s Spec) samePlace(other Spec) bool {
	return s.Tab == other.Tab && s.Job.StatusColumn == other.Job.StatusColumn
}

// TabSize is the size of the tab at the latest trigger, which says how best to read it.
type TabSize struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
}

// A Selection is the rows that a trigger asked for, apart from its picks.
type Selection struct {
	All     bool `json:"all,omitempty"`
	Limit   int  `json:"limit,omitempty"` // the first so many that need an answer; 0 for no limit
	Refresh bool `json:"refresh,omitempty"`

	Accept bool   `json:"accept,omitempty"` // see [Accepting]
	Only   string `json:"only,omitempty"`
}

// A Trigger is one request to run a job.
type Trigger struct {
	Came      time.Time // just before its job was read; zero for a job that the caller has loaded
	Ref       Ref
	Spec      Spec
	TabSize   TabSize
	Selection Selection
	Picks     map[string]table.Pick
	Reader    words.Reader   // zero if the trigger names none
	Language  words.Language // for a run whose reader has none
	CountAll  bool           // someone is waiting for fresh counts of the whole tab
	RequestID string         // a trigger that repeats one does nothing
	RunID     string         // for the run, if this starts one
}

// Scope returns the rows that the run is for at present.
func (d *Demand) Scope() table.Scope {
	return table.Scope{All: d.Selection.All, Refresh: d.Selection.Refresh, Picks: d.Picks, Reader: d.Reader}
}

// Trigger starts a run, or joins the one that is open.
func (r *Run) Trigger(t Trigger, now time.Time) error {
	if t.RequestID != "" && slices.Contains(r.Requests, hash(t.RequestID)) {
		return nil
	}
	if err := r.admitAccept(t); err != nil {
		return err
	}
	if r.Open() && !t.Came.IsZero() && t.Came.Before(r.SpecCame) { // it was slow, and the job may have been edited since
		t.Spec, t.Came = r.latestSpec(), r.SpecCame
	}
	if r.Open() && !t.Spec.samePlace(r.Spec) {
		r.Cancel(now) // which tidies the old place, before this trigger starts a run in the new
	}
	if !r.Open() || r.State == Paused && t.Selection.All {
		r.restart(t.RunID, now)
		r.setSpec(t.Spec)
		r.Ref, r.Name, r.Selection = t.Ref, t.Spec.Job.Name, t.Selection
	}
	if !r.hasRoomFor(t) {
		return problem.New(problem.Busy, "run.full", "the run already has as many requests waiting as it can hold; try again when it has caught up")
	}
	if t.RequestID != "" {
		r.Requests = append(r.Requests[max(0, len(r.Requests)+1-keptRequestIDs):], hash(t.RequestID))
	}
	r.Triggers, r.TabSize, r.CountAll = r.Triggers+1, t.TabSize, r.CountAll || t.CountAll
	r.Reader = cmp.Or(t.Reader, r.Reader)
	r.Reader.Language = cmp.Or(r.Reader.Language, t.Language)

	r.NextSpec, r.SpecCame = nil, t.Came
	if !t.Spec.equal(r.Spec) {
		r.NextSpec = &t.Spec
		r.Pass.cutShort() // buy nothing more for a job that no longer stands
	}
	if r.mustQueue(t.Selection) {
		r.Queued = append(r.Queued, t.Selection)
	}
	if r.Picks == nil {
		r.Picks = map[string]table.Pick{}
	}
	for _, id := range slices.Sorted(maps.Keys(t.Picks)) {
		pick, earlier := t.Picks[id], r.Picks[id]
		r.Picks[id] = table.Pick{Trigger: r.Triggers, Row: pick.Row, Refresh: pick.Refresh || earlier.Refresh, Redo: max(pick.Redo, earlier.Redo)}
		if r.State == Running && r.Window.Size > 0 && r.NextSpec == nil {
			r.Pass.revisit(pick.Row)
		}
	}
	return nil
}

// mustQueue reports whether a selection is for rows that neither the run nor a selection in line will see to.
func (r *Run) mustQueue(selection Selection) bool {
	return selection.All && (selection != r.Selection || r.State == Stopping) && !slices.Contains(r.Queued, selection)
}

// hasRoomFor counts only what the run does not hold already.
func (r *Run) hasRoomFor(t Trigger) bool {
	picks := len(r.Picks)
	for id := range t.Picks {
		if _, held := r.Picks[id]; !held {
			picks++
		}
	}
	return picks <= MaxPicks && (len(r.Queued) < maxQueued || !r.mustQueue(t.Selection))
}

// setSpec drops the counts that were made for another job.
func (r *Run) setSpec(spec Spec) {
	r.Destination = spec.To
	if !spec.equal(r.Spec) {
		r.Spec, r.Counts, r.Causes = spec, nil, nil
	}
}

// NextSelection moves on to the rows that the next trigger in line asked for, if there is one.
func (r *Run) NextSelection() bool {
	if len(r.Queued) == 0 || r.State != Running {
		return false
	}
	r.Selection, r.Queued, r.Selected = r.Queued[0], r.Queued[1:], nil
	r.Pass.Base, r.Pass.Wasted = r.Progress.Written, 0
	return true
}

// A ServedPick is a pick that needs nothing more, and how its row stands.
type ServedPick struct {
	table.Pick
	Verdict table.Verdict
}

// DropPicks removes and counts served picks, unless a later trigger has asked for them again.
// A row that needs nothing of this job may need something of the edited one.
func (r *Run) DropPicks(served map[string]ServedPick) {
	if r.NextSpec != nil {
		return
	}
	for id, done := range served {
		if pick, held := r.Picks[id]; !held || pick.Trigger != done.Trigger {
			continue
		}
		delete(r.Picks, id)
		if !r.Selection.All {
			r.Selected = cmp.Or(r.Selected, &table.Counts{})
			r.Selected.Add(done.Verdict)
		}
	}
}
