package main

import (
	"bytes"
	"context"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/standin/rig"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

// deploy serves a deployment on loopback, and returns the arguments that name its spreadsheet.
func (s shell) deploy() string {
	s.Book.AddTab("rowcall", []any{"name", "tab", "prompt", "outputs"}, []any{"triage", "Reviews", rigtest.Prompt, "Summary: text"})
	s.T.Setenv("GEMINI_API_KEY", "") // the deployment has its own
	return s.serveDeployment()
}

func (s shell) serveDeployment(folders ...string) string {
	config := rig.Config(rigtest.Spreadsheet)
	config.AllowedFolders = map[string][]string{rigtest.Spreadsheet: folders}
	config.SheetsReads, config.SheetsWrites = 6000, 6000 // this clock is real
	s.Sheets.SetQuota(config.SheetsReads, config.SheetsWrites)
	deployment := s.Deploy(config, 1)
	s.T.Cleanup(deployment.Queue.Close)
	server := httptest.NewServer(deployment.Ingest.Handler())
	s.T.Cleanup(server.Close)
	return " --remote " + server.URL + " https://docs.google.com/spreadsheets/d/" + rigtest.Spreadsheet + "/edit "
}

func TestRemoteRunReportsAsALocalOneDoes(t *testing.T) {
	s := newShell(t, 3)
	target := s.deploy()
	s.block(3)
	s.run("status"+target+"triage", console.ExitRefused, "no run")
	s.run("run"+target+"triage", console.ExitErrors, "spreadsheet's rowcall tab", "rows 3 done 2", "error 1")
	s.WantAnswered(1, 2)
	s.run("status"+target+"triage --json", console.ExitDone, `"state":"complete"`)
	s.run("cancel"+target+"triage", console.ExitDone, "triage: complete")
}

func TestRemoteRunRefusesWhatADeploymentCannotRun(t *testing.T) {
	s := newShell(t, 3)
	target := s.deploy()
	s.run("run"+target+"triage.yaml", console.ExitRefused, "never sees triage.yaml")
	s.run("run"+target+"triag", console.ExitRefused, "triage")
	s.run("run"+target+"triage --out copy.csv", console.ExitRefused, "out")
	s.run("run --remote= triage.yaml", console.ExitRefused, "never sees")
	s.run("cancel"+target+"triage reply", console.ExitRefused, "one job")
	s.WantPaid(0)
}

func TestInterruptCancelsARemoteRun(t *testing.T) {
	s := newShell(t, 3)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.AtCall(1, func() { // this clock is real, so the call is held until the cancel is in
		interrupt()
		for t.Context().Err() == nil {
			if run, _, _ := s.Ledger().Run(t.Context(), ledger.Ref{Spreadsheet: rigtest.Spreadsheet, Job: "triage"}); run.State != ledger.Running {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	})
	var output bytes.Buffer
	if got := execute(ctx, strings.Fields("run"+s.deploy()+"triage"), &output, &output); got != console.ExitStopped || !strings.Contains(output.String(), "cancelled") {
		t.Errorf("got the status %d, want 3 for a cancelled run: %s", got, &output)
	}
	s.WantTidy()
}
