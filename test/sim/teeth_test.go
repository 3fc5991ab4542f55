package sim

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var teeth = flag.Bool("teeth", false, "run rowcall without each safeguard in turn, and require the histories to notice; always so in CI")

// A removal takes a safeguard out of one source file wherever REMOVED is true.
// One build thus serves for all of them, and a variable of the environment picks one.
type removal struct {
	file     string
	edits    []string // old, new, old, new...
	promises []string // one of which should break
}

const removalVariable = "ROWCALL_WITHOUT"

var removals = map[string]removal{
	"the lease's token check": {
		"ledger/lease.go", []string{"l.Token != token", "l.Token != token && !REMOVED"}, []string{paidOnce},
	},
	"the pins": { // writes go by row number instead
		"grid/sheets/write.go", []string{
			"DataFilter: w.pin.filter()", `DataFilter: func() *api.DataFilter {
				if !REMOVED || w.before.Width() == 0 { return w.pin.filter() }
				return &api.DataFilter{GridRange: encodeArea(0, grid.Rows(w.before.Index, w.before.Index+1))}
			}()`,
			"range reply.Responses {", `range reply.Responses {
				for i := 0; REMOVED && i < len(writes); i++ {
					if r := response.DataFilter.GridRange; r != nil && int(r.StartRowIndex) == writes[i].before.Index { response.DataFilter = writes[i].pin.filter() }
				}`,
		}, []string{rightRow, nothingLost},
	},
	"the read before a write": {
		"grid/sheets/apply.go", []string{"a.Edit(row)", "a.Edit(map[bool]grid.Row{false: row, true: known}[REMOVED])"}, []string{rightRow, nothingLost},
	},
	"the echo check": {
		"grid/sheets/undo.go", []string{"echoed != cell.Shown", "echoed != cell.Shown && !REMOVED"}, []string{rightRow, nothingLost},
	},
	"the review of items": {
		"table/itemreview.go", []string{"var all []parent", "if REMOVED { return r }; var all []parent"}, []string{rightRow, nothingLost},
	},
	"the search for items that are there": {
		"table/itemchanges.go", []string{"range t.rowsOf(tag) {", "range t.rowsOf(tag) { if REMOVED { break }"}, []string{addedOnce, rightRow},
	},
	"the header's read-back": {
		"grid/sheets/check.go", []string{"calm := ok && sameHeadings(header, at.header)", "calm := ok && (REMOVED || sameHeadings(header, at.header))"},
		[]string{rightRow, nothingLost},
	},
}

var (
	firstFailure  = regexp.MustCompile(`seed \d+ broke "([^"]+)".*`)
	packageClause = regexp.MustCompile(`(?m)^package \w+$`)
)

func TestTeeth(t *testing.T) {
	folder := t.TempDir()
	overlay, binary := writeOverlay(t, folder), filepath.Join(folder, "sim.exe")
	if !*teeth && os.Getenv("CI") == "" {
		t.Skip("the removals still fit the source; to try them, run with -teeth")
	}
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	for name, r := range removals {
		t.Run(name, func(t *testing.T) {
			histories := exec.CommandContext(t.Context(), binary, "-test.run=^TestHistories$", "-test.failfast", "-histories=10000")
			histories.Env = append(os.Environ(), removalVariable+"="+name)
			out, _ := histories.CombinedOutput()
			failure := firstFailure.FindStringSubmatch(string(out))
			if failure == nil || !slices.Contains(r.promises, failure[1]) {
				t.Fatalf("want one of %q broken, got:\n%s", r.promises, out)
			}
			t.Log(failure[0])
		})
	}
}

// writeOverlay returns a file for go's -overlay flag, which leaves the real source as it is.
func writeOverlay(t *testing.T, folder string) string {
	write := func(name string, data []byte) string {
		name = filepath.Join(folder, name)
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	edited := map[string]string{}
	for name, r := range removals {
		path := must(filepath.Abs(filepath.Join("../../internal", r.file)))
		if edited[path] != "" {
			t.Fatalf("two removals edit %s", r.file)
		}
		source := string(must(os.ReadFile(path)))
		for edit := range slices.Chunk(r.edits, 2) {
			if n := strings.Count(source, edit[0]); n != 1 {
				t.Fatalf("%s has %q %d times, want once", r.file, edit[0], n)
			}
			source = strings.Replace(source, edit[0], edit[1], 1)
		}
		source = strings.ReplaceAll(source, "REMOVED", fmt.Sprintf("(teeth.Getenv(%q) == %q)", removalVariable, name))
		source = packageClause.ReplaceAllString(source, `$0; import teeth "os"`)
		edited[path] = write(strings.ReplaceAll(r.file, "/", "_"), []byte(source))
	}
	return write("overlay.json", must(json.Marshal(map[string]any{"Replace": edited})))
}
