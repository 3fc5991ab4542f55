package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/auth"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

var (
	triage = api.Request{Spreadsheet: rigtest.Spreadsheet, Job: "triage"}
	caller = auth.Caller{Account: "person@example.com", Tokens: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "id-token"})}
)

// A front stands where Cloud Run does. It calls serve to let a request through.
type front func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter))

func deploy(w *rigtest.World, before front) *Client {
	w.Book.AddTab("rowcall", []any{"name", "tab", "key", "prompt", "outputs"}, []any{"triage", "Reviews", "ID", rigtest.Prompt, "Summary: text"})
	deployment := w.Deploy(rig.Config(rigtest.Spreadsheet), 1)
	w.T.Cleanup(deployment.Queue.Close)
	handler := deployment.Ingest.Handler()
	return newClient("https://ingest.invalid", standin.Client(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer id-token" {
			w.T.Errorf("got the authorization %q, want the ID token", got)
		}
		before(out, r, func(out http.ResponseWriter) { handler.ServeHTTP(out, r) })
	})).Transport, caller)
}

func open(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) { serve(w) }

func unwatched(*ledger.Report) {}

func wantProblem(t *testing.T, err error, words string) {
	t.Helper()
	if problem.From(err) == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a problem that says %q", err, words)
	}
}

func TestRunFollowsTheRunToItsEnd(t *testing.T) {
	rigtest.Run(t, 30, func(w *rigtest.World) {
		client, watched := deploy(w, open), 0
		report, err := client.Run(w.T.Context(), triage, func(*ledger.Report) { watched++ })
		if err != nil || report.State != ledger.Complete || report.Counts.Done != 30 || watched == 0 {
			w.T.Fatalf("got %+v, %v after %d looks; want 30 rows done", report, err, watched)
		}
		w.WantAnswered(1, 30)

		byKey := triage
		byKey.Keys = []string{"R-2"}
		if report, err = client.Run(w.T.Context(), byKey, unwatched); err != nil || report.State != ledger.Complete || report.Selected.Done != 1 {
			w.T.Errorf("got %+v, %v; want the one row counted as done", report, err)
		}
		w.WantPaid(30)
	})
}

func TestPassingErrorsAreRetriedUnderOneRequestID(t *testing.T) {
	rigtest.Run(t, 30, func(w *rigtest.World) {
		ids, calls := map[string]int{}, 0
		client := deploy(w, func(out http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			var request api.Request
			if _ = json.Unmarshal(body, &request); r.URL.Path == "/run" {
				ids[request.RequestID]++
			}
			switch calls++; calls {
			case 4:
				out.WriteHeader(http.StatusTooManyRequests)
				_ = json.NewEncoder(out).Encode(api.Refusal{Error: problem.New(problem.Busy, "test.full", "the run is full")})
			case 1, 6:
				http.Error(out, "Rate exceeded.", http.StatusTooManyRequests)
			case 2:
				serve(httptest.NewRecorder())
				time.Sleep(time.Minute) // the run ends, so a new trigger would buy five more rows
				panic(http.ErrAbortHandler)
			case 3:
				http.Error(out, "upstream request timeout", http.StatusGatewayTimeout)
			default:
				serve(out)
			}
		})
		limited := triage
		limited.Limit = 5
		if report, err := client.Run(w.T.Context(), limited, unwatched); err != nil || report.State != ledger.Complete {
			w.T.Fatalf("got %+v, %v; want a complete run", report, err)
		}
		if len(ids) != 1 || ids[""] > 0 {
			w.T.Errorf("got the request ids %v, want one", ids)
		}
		w.WantPaid(5)
	})
}

func TestInterruptCancelsTheRunAndWaitsForItsAnswers(t *testing.T) {
	for name, interrupt := range map[string]func(w *rigtest.World, cancel func()) front{
		"while it runs": func(w *rigtest.World, cancel func()) front {
			w.AtCall(20, cancel)
			return open
		},
		"while the trigger is on its way": func(_ *rigtest.World, cancel func()) front {
			return func(out http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) { cancel(); serve(out) }
		},
		"when the trigger's reply was lost": func(_ *rigtest.World, cancel func()) front {
			return func(out http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
				if serve(out); r.URL.Path == "/run" {
					time.Sleep(2 * time.Second)
					cancel()
					panic(http.ErrAbortHandler)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			rigtest.Run(t, 400, func(w *rigtest.World) {
				w.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 100}) // or every call would have left by then
				ctx, cancel := context.WithCancel(w.T.Context())
				defer cancel()
				report, err := deploy(w, interrupt(w, cancel)).Run(ctx, triage, unwatched)
				if err != nil || report.State != ledger.Stopped || report.Stop.Code != problem.Cancelled || report.Progress.Written == 400 {
					w.T.Fatalf("got %+v, %v; want a run cancelled early", report, err)
				}
				time.Sleep(time.Minute)
				w.WantPaid(report.Progress.Written)
				w.WantTidy()
			})
		})
	}
}

func TestLosingTheDeploymentSaysThatTheRunMayGoOn(t *testing.T) {
	for _, path := range []string{"/run", "/status"} {
		t.Run(path, func(t *testing.T) {
			rigtest.Run(t, 3, func(w *rigtest.World) {
				report, err := deploy(w, func(out http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
					if r.URL.Path == path {
						out.WriteHeader(http.StatusBadGateway)
					} else {
						serve(out)
					}
				}).Run(w.T.Context(), triage, unwatched)
				if wantProblem(w.T, err, "may be going on"); report == nil {
					w.T.Error("got no report, which would mean that nothing was spent")
				}
			})
		})
	}
}

func TestRefusalsAreExplainedAndNotRetried(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{http.StatusUnauthorized, "<html>", "print-identity-token"},
		{http.StatusForbidden, "<html>", "let person@example.com call"},
		{http.StatusForbidden, `{"error": {"code": "not_shared", "message": "share it"}}`, "share it"},
		{http.StatusForbidden, `{"error": {"code": 403, "message": "from a proxy"}}`, "invokers"},
		{http.StatusNotFound, "<html>", "check the URL"},
		{http.StatusOK, "{}", "check the URL"},
		{http.StatusTemporaryRedirect, "", "check the URL"},
	} {
		calls := 0
		client := newClient("https://ingest.invalid", standin.Client(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls++
			w.Header().Set("Location", "http://ingest.invalid/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})).Transport, caller)
		report, err := client.Run(t.Context(), triage, unwatched)
		if wantProblem(t, err, c.want); report != nil || calls != 1 {
			t.Errorf("HTTP %d: got %+v after %d requests, want no report after one", c.status, report, calls)
		}
	}
}

func TestAnAddressThatCannotBeReachedFailsAtOnce(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(nil)
	server.Close()
	client, err := Connect(t.Context(), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Status(t.Context(), triage)
	wantProblem(t, err, "cannot connect")
}

func TestOnlyHTTPSGetsAToken(t *testing.T) {
	t.Setenv("ROWCALL_ID_TOKEN", "e30.eyJleHAiOjk5OTk5OTk5OTl9.c2ln")
	for address, want := range map[string]string{
		"https://ingest.invalid/": "a token", "http://127.0.0.1:1": "no token", "http://localhost:1": "no token", "http://[::1]:1": "no token",
		"http://ingest.invalid": "refusal", "http://localhost.invalid": "refusal", "http://localhost@ingest.invalid": "refusal",
		"ingest.invalid": "refusal", "": "refusal", "https://docs.google.com/spreadsheets/d/id/edit": "refusal",
	} {
		got := "a token"
		if client, err := Connect(t.Context(), address); err != nil { // it sends nothing
			got = "refusal"
		} else if client.caller.Tokens == nil {
			got = "no token"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", address, got, want)
		}
	}
}

func TestAnAddressMayEndInThePathOfARun(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"http://127.0.0.1:1", "http://127.0.0.1:1/run", "http://127.0.0.1:1/run/"} {
		if client, err := Connect(t.Context(), address); err != nil || client.url != "http://127.0.0.1:1" {
			t.Errorf("%s: got %+v, %v", address, client, err)
		}
	}
}
