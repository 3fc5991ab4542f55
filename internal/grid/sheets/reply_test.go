package sheets_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/standin"
)

// readThrough reads the whole tab from a server whose replies are changed on their way.
func (f *fixture) readThrough(change func(reply string) string) (*grid.Grid, error) {
	client, err := sheets.New(f.Context(), sheets.Config{
		Endpoint: "http://127.0.0.1:1", Log: slog.New(slog.NewJSONHandler(&f.log, nil)), Reads: sheets.AccountQuota,
		HTTP: standin.Client(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			f.server.ServeHTTP(reply, r)
			_, _ = io.WriteString(w, change(reply.Body.String()))
		})),
	})
	f.must(err)
	return client.Open(spreadsheet).Read(f.Context(), f.tab.ID(), grid.Rows(0, grid.End))
}

func TestANumberThatIsNotFiniteStopsNoReading(t *testing.T) {
	for _, spelling := range []string{`"NaN"`, `"Infinity"`, `"-Infinity"`} {
		run(t, spelling, [][]any{{"Amount"}, {12345}}, func(f *fixture) {
			g, err := f.readThrough(func(reply string) string { return strings.ReplaceAll(reply, ":12345", ":"+spelling) })
			f.must(err)
			if cell := g.Row(1).At(0); cell.Kind != grid.Number || cell.Entered == "12345" {
				f.Errorf("got %+v, want the number %s", cell, spelling)
			}
		})
	}
}

func TestABrokenReplyIsNoReadingAndIsNotQuoted(t *testing.T) {
	for name, damage := range map[string]func(string) string{
		"cut short":     func(reply string) string { return reply[:strings.LastIndex(reply, "private")+len("private")] },
		"empty":         func(string) string { return "" },
		"a wrong value": func(reply string) string { return strings.Replace(reply, `"stringValue"`, `"numberValue"`, 1) },
	} {
		for _, broken := range []int{1, 100} {
			run(t, name, [][]any{{"private"}, {"private"}}, func(f *fixture) {
				requests := 0
				g, err := f.readThrough(func(reply string) string {
					if requests++; requests <= broken {
						return damage(reply)
					}
					return reply
				})
				switch {
				case broken == 1 && (err != nil || len(g.Rows) != 2 || requests != 2):
					f.Errorf("got %v after %d requests, want both rows from the second", err, requests)
				case broken > 1 && (err == nil || strings.Contains(err.Error()+f.log.String(), "private")):
					f.Errorf("got %v, want an error without the cells", err)
				}
			})
		}
	}
}
