package job

import (
	"path/filepath"
	"slices"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/names/realpath"
)

// targets points to each into of the job.
func (j *Job) targets() (targets []*string) {
	if j.Into != "" {
		targets = append(targets, &j.Into)
	}
	for i, o := range j.Outputs {
		if o.Type == Rows {
			targets = append(targets, &j.Outputs[i].Into)
		}
	}
	return targets
}

// Targets names the tabs that the job adds rows to or, if it works on a CSV file, the files.
func (j *Job) Targets() (titles []string) {
	for _, target := range j.targets() {
		titles = append(titles, *target)
	}
	return titles
}

// KeyNames names the columns whose values tell one of the job's rows from another.
func (j *Job) KeyNames() []string {
	if j.Key != "" {
		return []string{j.Key}
	}
	return j.GroupBy
}

func (j *Job) onCSV() bool {
	source, _ := ParseSource(j.Sheet)
	return source.IsCSV()
}

// placeTargets has the paths of a file's targets start from the job file's folder.
func (j *Job) placeTargets(jobFile string) {
	for _, target := range j.targets() {
		if !j.onCSV() {
			return
		}
		if path, err := filepath.Abs(Beside(jobFile, *target)); err == nil {
			*target = path
		}
	}
}

// isPlace reports whether two titles, or two paths if the job works on a CSV file, name the same place.
func (j *Job) isPlace(a, b string) bool {
	if j.onCSV() {
		return a != "" && samePath(a, b)
	}
	return sameName(a, b)
}

func samePath(a, b string) bool {
	return a == b || a != "" && b != "" && realpath.Of(a) == realpath.Of(b)
}

// addsTo reports whether a tab or a file is one of the job's targets.
func (j *Job) addsTo(place string) bool {
	return slices.ContainsFunc(j.Targets(), func(target string) bool { return j.isPlace(target, place) })
}

// sources names where the job's rows and lists are, as a job on a file or one on a spreadsheet would name a target.
func (j *Job) sources(files bool) []string {
	pick := func(sheet, tab string) string {
		if files {
			return sheet
		}
		return tab
	}
	places := []string{pick(j.Sheet, j.Tab)}
	for _, o := range WithFields(j.Outputs) {
		if o.From != nil {
			places = append(places, pick(o.From.Sheet, o.From.Tab))
		}
	}
	return places
}

// checkTargets refuses a target that has another use in the job.
func (j *Job) checkTargets() error {
	targets, sources := j.Targets(), j.sources(j.onCSV())
	for i, target := range targets {
		same := func(place string) bool { return j.isPlace(target, place) }
		file, _ := ParseSource(target)
		switch {
		case j.OnWorkbook() && file.Path != "":
			return badJob("job.into_file_of_workbook", "a job on a workbook adds rows to another of its tabs, so into must name a tab, and not the file %s", quote(target))
		case j.onCSV() && !file.IsCSV():
			return badJob("job.into_no_file", "a CSV file has no tabs, so into must name a file, such as %s", quote(target+".csv"))
		case same(sources[0]):
			return IntoSource(target)
		case slices.Contains([]string{Tab, DraftsTab, AccessTab}, names.Fold(target)):
			return badJob("job.into_own_tab", "rowcall keeps the tab %s for itself; give into another name", quote(target))
		case slices.ContainsFunc(sources[1:], same):
			return badJob("job.into_list", "the job takes its choices from %s, so it cannot add rows there; give into another name", quote(target))
		case slices.ContainsFunc(targets[:i], same):
			return badJob("job.into_twice", "%s is given as into twice; give each its own", quote(target))
		}
	}
	return nil
}

// IntoSource is the error for a target that holds the job's own rows.
func IntoSource(target string) error {
	return badJob("job.into_source", "the job reads its rows from %s, so it cannot add rows there; give into another name", quote(target))
}

// sharesBook reports whether a target's name means the same to both jobs.
func (j *Job) sharesBook(other *Job) bool {
	a, _ := ParseSource(j.Sheet)
	b, _ := ParseSource(other.Sheet)
	if a.Workbook || b.Workbook {
		return samePath(a.Path, b.Path)
	}
	return a.Spreadsheet == b.Spreadsheet
}

// readsTarget reports whether the job takes its rows or its choices from a target of another.
func (j *Job) readsTarget(other *Job) bool {
	return j != other && (other.onCSV() || j.sharesBook(other)) && slices.ContainsFunc(j.sources(other.onCSV()), other.addsTo)
}

// isVersionOf reports whether two jobs of one book are the same. In a rowcall tab the name says so, but job files may share one.
func (j *Job) isVersionOf(other *Job) bool {
	files := j.onCSV()
	a, b := j.sources(files)[0], other.sources(files)[0]
	return sameName(j.Name, other.Name) && (j.Sheet == "" || other.Sheet == "" || a == b || j.isPlace(a, b))
}

// CheckTargets refuses a job that adds rows where one of the others does.
func (j *Job) CheckTargets(others []*Job) error {
	for _, other := range others {
		for _, target := range other.Targets() {
			if !j.isVersionOf(other) && j.sharesBook(other) && j.addsTo(target) {
				return badJob("job.into_shared", "the job %s adds its rows to %s too; give into another name", quote(other.Name), quote(target))
			}
		}
	}
	return nil
}

// CheckTargets is [Job.CheckTargets] against the jobs of a rowcall tab, whatever faults they have.
func (l Listing) CheckTargets(j *Job) error {
	if len(j.targets()) == 0 {
		return nil
	}
	var others []*Job
	for _, listed := range l.Jobs {
		others = append(others, despiteFaults(listed.Fields.read().entries))
	}
	return j.CheckTargets(others)
}
