package job

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/words"
)

// A Source is where a job's rows are: in a spreadsheet or in a file.
type Source struct {
	Spreadsheet string
	TabID       *int64 // the URL's gid
	Path        string // of a file
	Workbook    bool   // the file is Excel's
}

// IsCSV reports whether the source is a CSV or TSV file, and so has no tabs.
func (s Source) IsCSV() bool { return s.Path != "" && !s.Workbook }

// URL returns the address at which a person opens the spreadsheet.
func (s Source) URL() string {
	return "https://docs.google.com/spreadsheets/d/" + s.Spreadsheet + "/edit"
}

var (
	bareID    = regexp.MustCompile(`^[\w-]+$`)
	anyURL    = regexp.MustCompile(`(?i)^[a-z][a-z0-9+.-]+://`)
	googleURL = regexp.MustCompile(`(?i)^(docs|drive)\.google\.com/`)
	sheetPath = regexp.MustCompile(`^(?:/a/[^/]+)?(?:/u/\d+)?/spreadsheets(?:/u/\d+)?/d/([\w-]+)(?:/|$)`)
)

// ParseSource reads a spreadsheet's URL or id, or the path of a .csv, .tsv, .xlsx or .xlsm file.
func ParseSource(s string) (Source, error) {
	s = strings.TrimSpace(s)
	switch {
	case s == StandardInput:
		return Source{Path: s}, nil
	case bareID.MatchString(s):
		return Source{Spreadsheet: s}, nil
	case googleURL.MatchString(s):
		return parseURL("https://" + s)
	case anyURL.MatchString(s):
		return parseURL(s)
	}
	switch strings.ToLower(filepath.Ext(s)) {
	case ".csv", ".tsv":
		return Source{Path: s}, nil
	case ".xlsx", ".xlsm":
		return Source{Path: s, Workbook: true}, nil
	case ".xls", ".xlsb", ".xltx", ".xltm", ".ods", ".numbers":
		return Source{}, badJob("job.workbook", "%s is a kind of workbook that rowcall cannot edit; save it as an Excel Workbook (.xlsx) or as CSV", quote(s))
	}
	return Source{}, badJob("job.not_source", "%s is no spreadsheet or CSV file; give a Google Sheets URL or id, or a path that ends in .csv, .tsv, .xlsx or .xlsm", quote(s))
}

func parseURL(s string) (Source, error) {
	fix := words.New("job.copy_url", "open the spreadsheet in Google Sheets and copy the URL from the address bar")
	u, err := url.Parse(s)
	if err != nil {
		return Source{}, badJob("job.bad_url", "%s is not a valid URL; %s", quote(s), fix)
	}
	host, match := strings.ToLower(u.Hostname()), sheetPath.FindStringSubmatch(u.Path)
	switch {
	case host == "drive.google.com":
		return Source{}, badJob("job.drive_url", "this is a link to a Drive file or folder; %s (for an .xlsx file, first choose File > Save as Google Sheets)", fix)
	case host != "docs.google.com" || match == nil:
		return Source{}, badJob("job.other_url", "%s is not the URL of a Google spreadsheet; %s", quote(s), fix)
	case match[1] == "e":
		return Source{}, badJob("job.published_url", "this is a link to a published copy, which cannot be edited; %s", fix)
	}
	source := Source{Spreadsheet: match[1]}
	// The fragment wins, as in a browser. Its other parts, such as range, do not matter here.
	fragment, _ := url.ParseQuery(u.Fragment)
	if gid := cmp.Or(fragment.Get("gid"), u.Query().Get("gid")); gid != "" {
		id, err := strconv.ParseInt(gid, 10, 64)
		if err != nil || id < 0 {
			return Source{}, badJob("job.bad_gid", "the URL's gid %s is not the number of a tab; %s", quote(gid), fix)
		}
		source.TabID = &id
	}
	return source, nil
}
