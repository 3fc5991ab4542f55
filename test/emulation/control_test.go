package emulation

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

func TestControlSetsUpAndShowsTheStandIns(t *testing.T) {
	t.Parallel()
	sheets, gemini := sheetsim.New(), geminisim.New()
	control := newControl(sheets, gemini, func(name string, content []byte) string { return name + " with " + string(content) })
	const shown = `{"tabs":{"Z":[["ID","5"],[],["","=1+1","TRUE"]],"A":[],"New":[["x"]]}}`
	for _, step := range []struct {
		to            http.Handler
		request, body string
		status        int
		want          string
	}{
		{control, "GET /spreadsheets/s", "", 404, "no such spreadsheet"},
		{control, "PUT /spreadsheets/s", `{"tabs": {"Z": [["ID", 5, "old"]], "A": []}}`, 200, ""},
		{control, "PUT /spreadsheets/s/cells", `{"tab": "Z", "row": 1, "column": 3, "values": [[null]]}`, 200, ""},
		{control, "PUT /spreadsheets/s/cells", `{"tab": "Z", "row": 2, "column": 2, "values": [[], ["=1+1", true]]}`, 200, ""},
		{control, "PUT /spreadsheets/s/cells", `{"tab": "New", "row": 1, "column": 1, "values": [["x"]]}`, 200, ""},
		{control, "GET /spreadsheets/s", "", 200, shown},
		{sheets, "GET /v4/spreadsheets/s/values/New", "", 200, `[["x"]]`},

		{control, "PUT /spreadsheets/s/cells", `{"tab": "Z", "row": 0, "column": 1, "values": [["x"]]}`, 400, "from 1"},
		{control, "PUT /spreadsheets/s/cells", `{"tab": "Z", "row": 1, "column": 1, "values": [["x", {}]]}`, 400, "a cell must be"},
		{control, "PUT /spreadsheets/s", `{"tabs": [["x"]]}`, 400, "must be an object"},
		{control, "PUT /spreadsheets/s", `{"tab": {}}`, 400, "unknown field"},
		{control, "PUT /spreadsheets/s", `{}`, 400, "needs a tab"},
		{control, "GET /spreadsheets/s", "", 200, shown},

		{control, "PUT /spreadsheets/s", `{"tabs": {"B": []}, "shared": false}`, 200, ""},
		{control, "GET /spreadsheets/s", "", 200, `{"tabs":{"B":[]}}`},
		{sheets, "GET /v4/spreadsheets/s", "", 403, ""},
		{gemini, "POST /v1beta/models/gemini-3.5-flash-lite:generateContent?key=" + geminisim.Key, `{"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}`, 200, ""},
		{control, "PUT /limit", "1", 200, ""},
		{gemini, "POST /v1beta/models/gemini-3.5-flash-lite:generateContent?key=" + geminisim.Key, `{"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}`, 429, ""},
		{control, "POST /files/note.txt", "hello", 200, `{"link":"note.txt with hello"}`},
		{control, "GET /counts", "", 200, `{"paid":1,"prompts":1,"sheets_reads":2,"sheets_writes":0}`},
	} {
		method, path, _ := strings.Cut(step.request, " ")
		reply := httptest.NewRecorder()
		step.to.ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(step.body)))
		if reply.Code != step.status || !strings.Contains(reply.Body.String(), step.want) {
			t.Fatalf("%s %s: got %d %s, want %d with %s", step.request, step.body, reply.Code, reply.Body, step.status, step.want)
		}
	}
}
