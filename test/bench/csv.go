package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

const (
	csvAsk = "Summarize: "
	csvJob = "name: " + jobName + "\nsheet: reviews.csv\nprompt: '" + csvAsk + "{{Review}}'\noutputs: {Summary: text}\nbudget: 10000\n"
)

func shortSummary(review string) string {
	number, _, _ := strings.Cut(strings.TrimPrefix(review, "Review "), " ")
	return "Summary of " + number + ": it came quickly."
}

// holdCSV measures the binary's memory over a whole run on a large CSV file. Each review is in so many rows, one
// after another: memory goes by the rows and by the calls that are open, and fewer calls in all make the run cheap.
func holdCSV(t *testing.T, rows, repeats int) []figure {
	folder, model := t.TempDir(), geminisim.New()
	binary, jobPath, path := buildBinary(t, folder), filepath.Join(folder, "job.yaml"), filepath.Join(folder, "reviews.csv")
	content := []byte("ID,Review\n")
	for n := range rows {
		content = fmt.Appendf(content, "R-%07d,Review <<%d>> 配送が早かった\n", n, n-n%repeats)
	}
	if err := errors.Join(os.WriteFile(jobPath, []byte(csvJob), 0o600), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	model.Answer = func(call geminisim.Call) geminisim.Reply {
		return geminisim.Reply{Text: fmt.Sprintf(`{"Summary": %q}`, shortSummary(strings.TrimPrefix(call.Prompt, csvAsk)))}
	}
	gemini := httptest.NewServer(model)
	defer gemini.Close()

	var output strings.Builder
	cmd := exec.Command(binary, "run", jobPath)
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.Env = []string{"ROWCALL_STATE=" + folder, "GEMINI_API_KEY=" + geminisim.Key, "GOOGLE_GEMINI_BASE_URL=" + gemini.URL}
	peak, err := runWatched(cmd)
	if err != nil {
		t.Fatalf("rowcall run: %v\n%s", err, &output)
	}
	done, size := countDone(t, path)
	work := fmt.Sprintf("%s rows of CSV with %s distinct prompts, the binary", count(rows), count(rows/repeats))
	return []figure{
		{work: work, measure: "peak resident memory", target: "≤ 500 MB", rowcall: fmt.Sprintf("%d MB", peak/1e6), missed: peak > 500e6},
		{work: work, measure: "the file before; after", rowcall: fmt.Sprintf("%d MB; %d MB", len(content)/1e6, size/1e6)},
		{work: work, measure: "calls paid for; lost", rowcall: fmt.Sprintf("%s; %d", count(model.Counts().Paid), rows-done), missed: done < rows},
	}
}

// countDone returns how many of a file's rows are done and hold their own answer, and its size.
func countDone(t *testing.T, path string) (done int, size int64) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for r := csv.NewReader(file); ; {
		switch fields, err := r.Read(); {
		case err == io.EOF:
			return done, r.InputOffset()
		case err != nil:
			t.Fatal(err)
		case len(fields) > 3 && fields[2] == shortSummary(fields[1]) && fields[3] == "done":
			done++
		}
	}
}
