package emulation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// An edit must start within these, or a slip of the finger could fill the memory.
const maxRow, maxColumn = 1_000_000, 1_000

var errNoSpreadsheet = errors.New("there is no such spreadsheet; PUT it first")

// control lets other programs set up and inspect the stand-ins, outside the Sheets quota.
// docs/emulation.md describes its requests.
type control struct {
	sheets  *sheetsim.Server
	gemini  *geminisim.Server
	addFile func(name string, content []byte) (link string)
}

func newControl(sheets *sheetsim.Server, gemini *geminisim.Server, addFile func(string, []byte) string) http.Handler {
	c, mux := control{sheets, gemini, addFile}, http.NewServeMux()
	mux.Handle("PUT /spreadsheets/{id}", replying(c.putSpreadsheet))
	mux.Handle("GET /spreadsheets/{id}", replying(c.getSpreadsheet))
	mux.Handle("PUT /spreadsheets/{id}/cells", replying(c.putCells))
	mux.Handle("POST /files/{name}", replying(c.postFile))
	mux.Handle("PUT /limit", replying(c.putLimit))
	mux.Handle("GET /counts", replying(c.getCounts))
	return mux
}

func replying(handle func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		reply, err := handle(r)
		if err != nil {
			status := http.StatusBadRequest
			if errors.Is(err, errNoSpreadsheet) {
				status = http.StatusNotFound
			}
			w.WriteHeader(status)
			reply = map[string]string{"error": err.Error()}
		}
		_ = json.NewEncoder(w).Encode(reply) // the caller has gone
	}
}

func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (c control) putSpreadsheet(r *http.Request) (any, error) {
	body := struct {
		Tabs   tabs[cells]
		Shared bool
	}{Shared: true}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if len(body.Tabs) == 0 {
		return nil, errors.New(`a spreadsheet needs a tab; send {"tabs": {"Title": [["cell"]]}}`)
	}
	book := c.sheets.AddSpreadsheet(r.PathValue("id"))
	for _, tab := range body.Tabs {
		book.AddTab(tab.title, tab.rows...)
	}
	if !body.Shared {
		book.SetAccess(sheetsim.Unshared)
	}
	return struct{}{}, nil
}

func (c control) getSpreadsheet(r *http.Request) (any, error) {
	book := c.sheets.Spreadsheet(r.PathValue("id"))
	if book == nil {
		return nil, errNoSpreadsheet
	}
	var shown tabs[[][]string]
	for _, t := range book.Tabs() {
		shown = append(shown, tab[[][]string]{t.Title(), append([][]string{}, t.Strings()...)})
	}
	return map[string]any{"tabs": shown}, nil
}

func (c control) putCells(r *http.Request) (any, error) {
	book := c.sheets.Spreadsheet(r.PathValue("id"))
	if book == nil {
		return nil, errNoSpreadsheet
	}
	var edit struct {
		Tab         string
		Row, Column int // from 1
		Values      cells
	}
	if err := decode(r, &edit); err != nil {
		return nil, err
	}
	if edit.Tab == "" || edit.Row < 1 || edit.Row > maxRow || edit.Column < 1 || edit.Column > maxColumn {
		return nil, fmt.Errorf(`give a "tab", a "row" from 1 to %d, a "column" from 1 to %d, and "values"`, maxRow, maxColumn)
	}
	tab := book.Tab(edit.Tab)
	if tab == nil {
		tab = book.AddTab(edit.Tab)
	}
	for i, values := range edit.Values {
		tab.Set(edit.Row-1+i, edit.Column-1, values...)
	}
	return struct{}{}, nil
}

func (c control) postFile(r *http.Request) (any, error) {
	content, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	return map[string]string{"link": c.addFile(r.PathValue("name"), content)}, nil
}

func (c control) putLimit(r *http.Request) (any, error) {
	var calls int
	if err := decode(r, &calls); err != nil {
		return nil, err
	}
	c.gemini.SetLimits(geminisim.Limits{RequestsPerMinute: calls, Sliding: true})
	return struct{}{}, nil
}

func (c control) getCounts(*http.Request) (any, error) {
	gemini, sheets := c.gemini.Counts(), c.sheets.Counts()
	return map[string]int{"paid": gemini.Paid, "prompts": gemini.Prompts, "sheets_reads": sheets.Reads, "sheets_writes": sheets.Writes}, nil
}

// cells are rows of values that a sheet can hold.
type cells [][]any

func (c *cells) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*[][]any)(c)); err != nil {
		return err
	}
	for _, row := range *c {
		for _, value := range row {
			switch value.(type) {
			case []any, map[string]any:
				return errors.New("a cell must be a string, a number, a boolean or null")
			}
		}
	}
	return nil
}

// tabs are a JSON object of rows by title. A map would lose their order.
type tabs[Rows any] []tab[Rows]

type tab[Rows any] struct {
	title string
	rows  Rows
}

func (t *tabs[Rows]) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return errors.New(`"tabs" must be an object such as {"Title": [["cell"]]}`)
	}
	for decoder.More() {
		title, _ := decoder.Token() // data is valid JSON, so this is a string
		next := tab[Rows]{title: fmt.Sprint(title)}
		if err := decoder.Decode(&next.rows); err != nil {
			return err
		}
		*t = append(*t, next)
	}
	return nil
}

func (t tabs[Rows]) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(t))
	for i, tab := range t {
		object, err := json.Marshal(map[string]Rows{tab.title: tab.rows})
		if err != nil {
			return nil, err
		}
		members[i] = object[1 : len(object)-1]
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
