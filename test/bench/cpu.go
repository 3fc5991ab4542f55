package main

import (
	"encoding/csv"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// mostBareClients bounds rowcall's CPU time, as a multiple of the bare client's. The first release took 5.
const mostBareClients = 2.5

// spendCPU runs `rowcall run` itself over a CSV file, and a bare client over the same rows, against a Gemini that answers at once.
func spendCPU(t *testing.T, rows int) []figure {
	w, folder := newWorld(t), t.TempDir()
	binary, bare := buildBinary(t, folder), buildProgram(t, folder, "test/bench/bare")
	rowsPath, jobPath := filepath.Join(folder, "reviews.csv"), filepath.Join(folder, jobName+".yaml")
	table := []byte("Product,Review\n")
	for n := 1; n <= rows; n++ {
		table = fmt.Appendf(table, "%s,%q\n", review(whole, n)...)
	}
	w.check(os.WriteFile(rowsPath, table, 0o600))
	w.check(os.WriteFile(jobPath, fmt.Appendf(nil, "sheet: reviews.csv\nprompt: %q\noutputs: %s\nbudget: %g\n", prompt, outputs, ampleBudget), 0o600))

	measure := func(program string, args ...string) (eachRow time.Duration, paid int) {
		model := geminisim.New()
		model.Answer = answer
		gemini := httptest.NewServer(model)
		defer gemini.Close()
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"ROWCALL_STATE=" + folder, "GEMINI_API_KEY=" + geminisim.Key, "GOOGLE_GEMINI_BASE_URL=" + gemini.URL}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", filepath.Base(program), err, output)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()) / time.Duration(rows), model.Counts().Paid
	}
	theirs, theyPaid := measure(bare, jobPath, rowsPath)
	ours, paid := measure(binary, "run", jobPath)

	written, err := os.ReadFile(rowsPath)
	w.check(err)
	records, err := csv.NewReader(strings.NewReader(string(written))).ReadAll()
	w.check(err)
	answered := 0
	for _, record := range records {
		if len(record) > statusColumn && record[summaryColumn] == summary(record[0]) && record[statusColumn] == "done" {
			answered++
		}
	}

	work, ratio := count(rows)+" rows of CSV, the binary", ours.Seconds()/theirs.Seconds()
	return []figure{
		{
			work: work, measure: "CPU time for each row", target: fmt.Sprintf("≤ %g× bare", mostBareClients), missed: ratio > mostBareClients,
			rowcall: fmt.Sprintf("%d µs (%.1f×)", ours.Microseconds(), ratio), bare: fmt.Sprintf("%d µs", theirs.Microseconds()),
		},
		{
			work: work, measure: "calls paid for; rows answered", missed: paid != rows || theyPaid != rows || answered != rows,
			rowcall: count(paid) + "; " + count(answered), bare: count(theyPaid),
		},
	}
}
