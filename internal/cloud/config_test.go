package cloud

import (
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid/sheets"
)

func loadWith(name, value string) (Config, error) {
	variables := map[string]string{"ROWCALL_PROJECT": "demo", "ROWCALL_ALLOWED_SPREADSHEETS": "reviews"}
	variables[name] = value
	return LoadConfig(variables)
}

func TestConfigTakesListsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	c, err := loadWith("ROWCALL_ALLOWED_SPREADSHEETS", "https://docs.google.com/spreadsheets/d/reviews/edit#gid=0, orders")
	if want := []string{"reviews", "orders"}; err != nil || !slices.Equal(c.AllowedSpreadsheets, want) {
		t.Errorf("spreadsheets: got %q, %v, want %q", c.AllowedSpreadsheets, err, want)
	}
	c, err = loadWith("ROWCALL_ALLOWED_MODELS", "small, large")
	if want := []string{"small", "large"}; err != nil || !slices.Equal(c.AllowedModels, want) {
		t.Errorf("models: got %q, %v, want %q", c.AllowedModels, err, want)
	}
}

func TestConfigTakesFoldersAndHostsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	c, err := loadWith("ROWCALL_ALLOWED_FOLDERS", `{"https://docs.google.com/spreadsheets/d/reviews/edit": ["https://drive.google.com/drive/u/0/folders/photos?usp=sharing", "scans"]}`)
	if want := []string{"photos", "scans"}; err != nil || len(c.AllowedFolders) != 1 || !slices.Equal(c.AllowedFolders["reviews"], want) {
		t.Errorf("folders: got %q, %v, want %q for reviews", c.AllowedFolders, err, want)
	}
	c, err = loadWith("ROWCALL_ALLOWED_HOSTS", "example.com, *.example.org:8443, *")
	if want := []string{"example.com", "*.example.org:8443", "*"}; err != nil || !slices.Equal(c.AllowedHosts, want) {
		t.Errorf("hosts: got %q, %v, want %q", c.AllowedHosts, err, want)
	}
}

func TestConfigRefusesWhatWouldLiftALimit(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, value, want string }{
		{"ROWCALL_PROJECT", "", "ROWCALL_PROJECT"},
		{"ROWCALL_ALLOWED_SPREADSHEETS", "", "ROWCALL_ALLOWED_SPREADSHEETS"},
		{"ROWCALL_ALLOWED_SPREADSHEETS", "*", "ids or URLs"},
		{"ROWCALL_ALLOWED_SPREADSHEETS", "reviews.csv", "ids or URLs"},
		{"ROWCALL_ALLOWED_FOLDERS", "photos", "AllowedFolders"},
		{"ROWCALL_ALLOWED_FOLDERS", `{"*": ["photos"]}`, "has the key"},
		{"ROWCALL_ALLOWED_FOLDERS", `{"reviews": ["/srv/photos"]}`, "id or URL"},
		{"ROWCALL_ALLOWED_FOLDERS", `{"reviews": [""]}`, "id or URL"},
		{"ROWCALL_ALLOWED_HOSTS", "https://example.com/", "such as example.com"},
		{"ROWCALL_DAILY_BUDGET_USD", "0", "above 0"},
		{"ROWCALL_DAILY_BUDGET_USD", "Inf", "above 0"},
		{"ROWCALL_MAX_RUN_BUDGET_USD", "NaN", "above 0"},
		{"ROWCALL_PRICES", `{"next": {"in": 1, "output": 2}}`, `give next an "input"`},
		{"ROWCALL_PRICES", "next: 1", "Prices"},
		{"ROWCALL_LANG", "jp", "en or ja"},
		{"ROWCALL_PAUSED", "yes", "Paused"},
		{"ROWCALL_RETENTION_DAYS", "0", "from 1 to"},
		{"ROWCALL_RETENTION_DAYS", "200000", "from 1 to"},
		{"ROWCALL_SHEETS_READS", "2", "at least"},
		{"ROWCALL_SHEETS_WRITES", "0", "at least"},
		{"ROWCALL_PROCESS_INSTANCES", "0", "from 1 to"},
		{"ROWCALL_FUNCTION_TIMEOUT", "60s", "out of order"},
		{"ROWCALL_ACK_DEADLINE", "540s", "out of order"},
	} {
		if _, err := loadWith(test.name, test.value); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s=%s: got %v, want an error that says %q", test.name, test.value, err, test.want)
		}
	}
}

func TestTheDefaultCallerIsTheProjectsOwn(t *testing.T) {
	t.Parallel()
	if c, err := loadWith("ROWCALL_CALLER", ""); err != nil || c.Caller != "rowcall-call@demo.iam.gserviceaccount.com" {
		t.Errorf("got %q, %v", c.Caller, err)
	}
}

func TestWritebackLeavesTimeToUndoItsLastWrite(t *testing.T) {
	t.Parallel()
	for _, timeout := range []string{"491s", "540s"} {
		c, err := loadWith("ROWCALL_FUNCTION_TIMEOUT", timeout)
		session := (&Deployment{Config: c}).NewWriteback(nil, nil).MaxSession
		if err != nil || session < minSession || session+sheets.MaxWriteTime >= c.FunctionTimeout {
			t.Errorf("in %s: got a session of %v, %v; want one that leaves over %v", timeout, session, err, sheets.MaxWriteTime)
		}
	}
}

func TestIngestAndWritebackSplitTheSheetsQuota(t *testing.T) {
	t.Parallel()
	for reads, want := range map[int][2]int{60: {25, 35}, 100: {41, 59}, 300: {125, 175}} {
		d := Deployment{Config: Config{SheetsReads: reads, SheetsWrites: 120}}
		in, back := d.IngestSheets(sheets.Config{}), d.WritebackSheets(sheets.Config{})
		if got := [2]int{in.Reads, back.Reads}; got != want || back.Writes != 120 {
			t.Errorf("of %d reads: got %v and %d writes, want %v and 120", reads, got, back.Writes, want)
		}
	}
}
