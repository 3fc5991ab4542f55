package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	rules "github.com/rowcall/rowcall/internal/table"
)

const (
	csvAsk = "Summarize: "
	csvJob = "name: " + jobName + "\nsheet: reviews.csv\nprompt: '" + csvAsk + "{{Review}}'\noutputs: {Summary: text}\nbudget: 10000\n"
)

func shortReview(n int) string { return fmt.Sprintf("Review <<%d>> 配送が早かった", n) }

func shortSummary(review string) string {
	number, _, _ := strings.Cut(strings.TrimPrefix(review, "Review "), " ")
	return "Summary of " + number + ": it came quickly."
}

// holdCSV measures the binary's memory on a large CSV file. A run holds the whole file from its first row to its last,
// so only so many rows are answered at each end. If that is all of them, there is one whole run.
func holdCSV(t *testing.T, rows, answered int) (figures []figure) {
	folder, model := t.TempDir(), geminisim.New()
	binary, jobPath, path := buildBinary(t, folder), filepath.Join(folder, "job.yaml"), filepath.Join(folder, "reviews.csv")
	model.Answer = func(call geminisim.Call) geminisim.Reply {
		return geminisim.Reply{Text: fmt.Sprintf(`{"Summary": %q}`, shortSummary(strings.TrimPrefix(call.Prompt, csvAsk)))}
	}
	gemini := httptest.NewServer(model)
	defer gemini.Close()
	if err := os.WriteFile(jobPath, []byte(csvJob), 0o600); err != nil {
		t.Fatal(err)
	}

	measure := func(what string, wantDone int, args ...string) {
		var output strings.Builder
		cmd := exec.Command(binary, append(args, jobPath)...)
		cmd.Stdout, cmd.Stderr = &output, &output
		cmd.Env = []string{"ROWCALL_STATE=" + folder, "GEMINI_API_KEY=" + geminisim.Key, "GOOGLE_GEMINI_BASE_URL=" + gemini.URL}
		peak, err := runWatched(cmd)
		done, size := countDone(t, path)
		if err != nil || done != wantDone {
			t.Fatalf("rowcall %s: %v; %d rows are done, want %d\n%s", args, err, done, wantDone, &output)
		}
		figures = append(figures, figure{
			work: count(rows) + " rows of CSV, the binary", measure: "peak resident memory, " + what, target: "≤ 500 MB",
			rowcall: fmt.Sprintf("%d MB, for a file of %d MB", peak/1e6, size/1e6), missed: peak > 500e6,
		})
	}
	writeReviews(t, path, rows, 0)
	if answered == rows {
		measure("in a whole run", rows, "run")
		return figures
	}
	measure("answering the first "+count(answered), answered, "run", "--limit", strconv.Itoa(answered))
	writeReviews(t, path, rows, rows-answered)
	measure("answering the last "+count(answered), rows, "run")
	return figures
}

// writeReviews writes a file whose first rows are as a run would have left them.
func writeReviews(t *testing.T, path string, rows, done int) {
	j, err := job.Parse([]byte(csvJob), jobName)
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"ID", "Review"}
	if done > 0 {
		names = append(names, rules.OwnColumns(j)...)
	}
	header := grid.Row{}.With(grid.NewTab{Names: names}.Header())
	layout, err := rules.Locate(j, &grid.Grid{Rows: []grid.Row{header}})
	if err != nil {
		t.Fatal(err)
	}
	var content strings.Builder
	w, fields := csv.NewWriter(&content), make([]string, len(names))
	_ = w.Write(names) // to memory
	for n := 1; n <= rows; n++ {
		row := grid.NewRow(n, []grid.Cell{grid.TextCell(fmt.Sprintf("R-%07d", n)), grid.TextCell(shortReview(n))})
		if n <= done {
			outcome := rules.Outcome{Cells: []grid.Cell{grid.TextCell(shortSummary(shortReview(n)))}}
			row = row.With(layout.Answer(row, layout.Judge(row, rules.Scope{All: true}), outcome))
		}
		for column := range fields {
			fields[column] = row.At(column).Shown
		}
		_ = w.Write(fields)
	}
	w.Flush()
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

// countDone returns how many of a file's rows are done and hold their own answer, and its size.
func countDone(t *testing.T, path string) (done int, size int64) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for r := csv.NewReader(bufio.NewReader(file)); ; {
		switch fields, err := r.Read(); {
		case err == io.EOF:
			return done, r.InputOffset()
		case err != nil:
			t.Fatal(err)
		case len(fields) > 3 && fields[2] == shortSummary(fields[1]) && fields[3] == string(rules.Done):
			done++
		}
	}
}
