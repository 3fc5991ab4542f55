package emulation_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/reviews"
	"github.com/rowcall/rowcall/test/emulation"
)

// These tests are not parallel: each runs two Java programs and three functions.

func TestEveryMessageDeliveredTwiceIsPaidForOnce(t *testing.T) {
	const rows = 500
	// On a busy machine, hundreds of open transactions time out in the Firestore emulator.
	d := deploy(t, emulation.Options{Rows: rows, Deliveries: 2, MaxOpen: 32, Latency: 50 * time.Millisecond})
	d.post("/run", wholeJob)
	run := d.awaitRun("the run ends", ended)
	d.await("every message has been acknowledged twice", func() bool {
		pushed, acknowledged := d.Messages()
		return pushed > rows && acknowledged == 2*pushed
	})

	if run.State != ledger.Complete || run.Counts.Done != rows || run.Usage.Calls != rows {
		t.Errorf("got a run that is %s with %+v and %+v, want it complete with %d rows and calls", run.State, run.Counts, run.Usage, rows)
	}
	gemini := d.GeminiServer.Counts()
	if gemini.Paid != rows || gemini.Prompts != rows {
		t.Errorf("got %d calls paid for %d prompts, want %d for %[3]d", gemini.Paid, gemini.Prompts, rows)
	}
	if right, wrong := reviews.Tally(d.tab.Strings()[1:]); right != rows {
		t.Errorf("got %d rows right and %d wrong, want all %d right", right, wrong, rows)
	}
	if diff := cmp.Diff(map[string]int{"done": rows}, d.statuses()); diff != "" {
		t.Errorf("statuses (-want +got):\n%s", diff)
	}
	if pins := d.tab.RowMetadata(); len(pins) > 0 {
		t.Errorf("got %d pins left on rows, want none", len(pins))
	}

	d.Stop()
	checkLogAccountsForCalls(t, d.log(), gemini)
	checkLogKeepsSecrets(t, string(d.log()), d.tab.Strings()[1:])
}

func checkLogAccountsForCalls(t *testing.T, log []byte, billed geminisim.Counts) {
	t.Helper()
	var logged [3]int
	for line := range bytes.Lines(log) {
		var entry struct {
			Severity, Message string
			Latency           int `json:"latency_ms"`
			InputTokens       int `json:"input_tokens"`
			OutputTokens      int `json:"output_tokens"`
		}
		if err := json.Unmarshal(line, &entry); err != nil || entry.Severity == "" || entry.Message == "" {
			t.Fatalf("got the log line %s, want JSON with a severity and a message", line)
		}
		if entry.Message == "gemini call" && entry.Latency > 0 {
			logged = [3]int{logged[0] + 1, logged[1] + entry.InputTokens, logged[2] + entry.OutputTokens}
		}
	}
	if want := [3]int{billed.Paid, billed.PromptTokens, billed.OutputTokens + billed.ThinkingTokens}; logged != want {
		t.Errorf("got %v calls with a latency, tokens in and tokens out in the log, want %v", logged, want)
	}
}

func checkLogKeepsSecrets(t *testing.T, log string, rows [][]string) {
	t.Helper()
	secrets := []string{geminisim.Key}
	for _, row := range rows {
		secrets = append(secrets, `"`+row[reviews.ColumnID]) // bare, it could be part of a random id
		secrets = append(secrets, row[reviews.ColumnProduct:reviews.ColumnMood]...)
	}
	for _, secret := range secrets {
		if secret != "" && strings.Contains(log, secret) {
			t.Fatalf("the log holds %q", secret)
		}
	}
}

func TestButtonPressedTwiceDuringABackfillIsPaidForOnceAndGoesFirst(t *testing.T) {
	const rows, key, row = 5000, "R4900", 4900
	d := deploy(t, emulation.Options{Rows: rows, Deliveries: 1, Latency: time.Second})
	d.GeminiServer.SetLimits(geminisim.Limits{RequestsPerMinute: 1000}) // so that the backfill cannot reach the row, or end, meanwhile
	d.post("/run", wholeJob)
	d.awaitRun("the backfill is under way", func(run *ledger.Report) bool { return run.Progress.Written > 0 || ended(run) })

	button := wholeJob
	button.Keys, button.RequestID, button.Wait = []string{key}, "one-record-one-change", true
	var presses sync.WaitGroup
	for range 2 {
		presses.Go(func() {
			start, want := time.Now(), []api.RowStatus{{Key: key, Row: row + 1, Status: "done"}}
			got := d.post("/run", button).Rows
			t.Logf("a press took %v", time.Since(start).Round(time.Second/10))
			if len(got) == 1 && got[0].Status == "queued" && time.Since(start) >= api.MaxWait {
				want[0].Status = "queued" // on a machine so busy that the wait ran out
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the reply's rows (-want +got):\n%s", diff)
			}
		})
	}
	presses.Wait()
	d.await("the button's row is done", func() bool { return d.tab.Get(row, reviews.ColumnStatus).String() == "done" })

	pressed := d.tab.Row(row).Strings()
	if right, _ := reviews.Tally([][]string{pressed}); right != 1 || pressed[reviews.ColumnID] != key {
		t.Errorf("got the row %q, want %s with its own answer", pressed, key)
	}
	if above := d.tab.Get(row-1, reviews.ColumnSummary); !above.Empty() {
		t.Errorf("got %q in the row above, want the backfill still short of it", above)
	}
	if run := d.post("/status", wholeJob).Run; run == nil || run.State != ledger.Running {
		t.Errorf("got %+v, want the backfill still running", run)
	}

	d.post("/cancel", wholeJob)
	run := d.awaitRun("the cancelled backfill ends", ended)
	gemini := d.GeminiServer.Counts()
	prompt := strings.NewReplacer("{{Product}}", pressed[reviews.ColumnProduct], "{{Review}}", pressed[reviews.ColumnReview]).Replace(reviews.Prompt)
	if paid := d.GeminiServer.Paid(prompt); paid != 1 {
		t.Errorf("got %d calls paid for the button's row, want 1", paid)
	}
	right, wrong := reviews.Tally(d.tab.Strings()[1:])
	if run.State != ledger.Stopped || right != gemini.Paid || wrong != 0 {
		t.Errorf("got a run that is %s with %d rows right and %d wrong, want it stopped with all %d paid answers written", run.State, right, wrong, gemini.Paid)
	}
	if diff := cmp.Diff(map[string]int{"done": right, "": rows - right}, d.statuses()); diff != "" {
		t.Errorf("statuses (-want +got):\n%s", diff)
	}
}
