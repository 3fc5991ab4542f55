package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// runBinary runs `rowcall run` itself, on SQLite and the real clock, against the stand-ins on loopback.
func runBinary(t *testing.T, rows int) []figure {
	w, folder := newWorld(t), t.TempDir()
	binary, jobPath := buildBinary(t, folder), filepath.Join(folder, jobName+".yaml")
	w.check(os.WriteFile(jobPath, jobFile(whole), 0o600))
	tab := w.addReviews(whole, rows, 0)
	sheets := httptest.NewServer(w.Sheets)
	defer sheets.Close()
	gemini, certificate := w.serveGemini(folder)

	var output strings.Builder
	cmd := exec.Command(binary, "run", jobPath)
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.Env = []string{
		"ROWCALL_STATE=" + folder, "ROWCALL_SHEETS_ENDPOINT=" + sheets.URL,
		"GEMINI_API_KEY=" + geminisim.Key, "GOOGLE_GEMINI_BASE_URL=" + gemini, "SSL_CERT_FILE=" + certificate,
	}
	start := time.Now()
	peak, err := runWatched(cmd)
	if err != nil {
		t.Fatalf("rowcall run: %v\n%s", err, &output)
	}
	took, cpu := time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()

	o := outcome{rows: rows, answered: countAnswered(tab), gemini: w.Gemini.Counts(), sheets: w.Sheets.Counts()}
	work, readings := count(rows)+" rows, the binary on SQLite", float64(o.sheets.CellsRead)/float64(rows*columns)
	return []figure{
		{work: work, measure: "Sheets 429s; lost", target: "0; 0", rowcall: fmt.Sprintf("%d; %d", o.sheets.Refused, o.lost()), missed: o.sheets.Refused+o.lost() > 0},
		{work: work, measure: "times the table is read", target: "≤ 10", rowcall: fmt.Sprintf("%.1f", readings), missed: readings > 10},
		{work: work, measure: "peak resident memory", target: "≤ 300 MB", rowcall: fmt.Sprintf("%d MB", peak/1e6), missed: peak > 300e6},
		{work: work, measure: "time; CPU time; Sheets requests", rowcall: fmt.Sprintf("%s; %s; %d", seconds(took), seconds(cpu), o.sheets.Reads+o.sheets.Writes)},
	}
}

// serveGemini serves the stand-in as Google does, over HTTP/2 with 100 calls to a connection. It leaves its certificate in a folder.
func (w *world) serveGemini(folder string) (url, certificate string) {
	server := httptest.NewUnstartedServer(w.Gemini)
	server.EnableHTTP2, server.Config.HTTP2 = true, &http.HTTP2Config{MaxConcurrentStreams: 100}
	server.StartTLS()
	w.t.Cleanup(server.Close)
	certificate = filepath.Join(folder, "gemini.pem")
	w.check(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.URL, certificate
}

// buildBinary builds rowcall in a folder, or skips the test where its memory could not be measured.
func buildBinary(t *testing.T, folder string) string {
	if _, err := peakMemory(os.Getpid()); err != nil {
		t.Skipf("measuring a process's memory needs Linux: %v", err)
	}
	return buildProgram(t, folder, "cmd/rowcall")
}

// buildProgram builds one of the module's programs in a folder.
func buildProgram(t *testing.T, folder, source string) string {
	binary := filepath.Join(folder, filepath.Base(source))
	if output, err := exec.Command("go", "build", "-o", binary, module+source).CombinedOutput(); err != nil {
		t.Fatalf("build %s: %v\n%s", source, err, output)
	}
	return binary
}

// runWatched runs a command and returns its peak resident bytes.
// The figure that comes with the exit status will not do: Linux starts it from the parent's.
func runWatched(cmd *exec.Cmd) (peak int, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case err := <-exited:
			return peak, err
		case <-time.After(20 * time.Millisecond):
			if bytes, err := peakMemory(cmd.Process.Pid); err == nil {
				peak = bytes
			}
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func peakMemory(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	match := highWaterMark.FindSubmatch(status)
	if match == nil {
		return 0, fmt.Errorf("process %d holds no memory", pid)
	}
	kib, err := strconv.Atoi(string(match[1]))
	return kib << 10, err
}
