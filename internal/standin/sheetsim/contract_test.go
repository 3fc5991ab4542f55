package sheetsim_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/words"
)

// The contract is the list of beliefs that `rowcall doctor --probe` tries on Google.

// A probed is a spreadsheet in which a run is under way.
type probed struct {
	*testing.T
	server *sheetsim.Server
	book   *sheetsim.Spreadsheet
	owner  bool // no protection keeps the account out
}

func contract(t *testing.T, name string, test func(*probed)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			p := &probed{T: t, server: sheetsim.New()}
			p.book = p.server.AddSpreadsheet("secret-id")
			tab := p.book.AddTab("secret tab", []any{"Text"}, []any{"secret cell"})
			run := p.client().Open(p.book.ID())
			must(t, run.AddColumns(t.Context(), grid.NewColumns{Tab: tab.ID(), At: 1, Names: []string{"Out"}, Once: "once"}))
			_, err := run.(grid.Marker).Mark(t.Context(), grid.Mark{Job: "job", Ledger: "laptop", Until: time.Now().Add(time.Hour)})
			must(t, err)
			known, err := run.Read(t.Context(), tab.ID(), grid.Rows(0, grid.End))
			must(t, err)
			_, err = run.Apply(t.Context(), grid.Batch{Known: known, Rows: []int{1}, Edit: func(grid.Row) []grid.Change { return nil }})
			must(t, err)
			time.Sleep(time.Minute)
			test(p)
		})
	})
}

func (p *probed) client() *sheets.Client {
	client, err := sheets.New(p.Context(), sheets.Config{
		HTTP: standin.Client(p), Endpoint: "http://127.0.0.1/", Account: "secret@example.com", Log: slog.New(slog.DiscardHandler), Reads: sheets.AccountQuota,
	})
	must(p, err)
	return client
}

// ServeHTTP does as a person would the changes that the stand-in takes only from people.
func (p *probed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var batch api.BatchUpdateSpreadsheetRequest
	if strings.HasSuffix(r.URL.Path, ":batchUpdate") && json.Unmarshal(body, &batch) == nil {
		sent := len(batch.Requests)
		if batch.Requests = slices.DeleteFunc(batch.Requests, p.byHand); len(batch.Requests) == 0 {
			_, _ = io.WriteString(w, "{}")
			return
		} else if len(batch.Requests) < sent {
			body, _ = json.Marshal(batch)
		}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	p.server.ServeHTTP(w, r)
}

func (p *probed) byHand(request *api.Request) bool {
	area := func(r *api.GridRange) grid.Area {
		a := grid.Area{Top: int(r.StartRowIndex), Bottom: int(r.EndRowIndex), Left: int(r.StartColumnIndex), Right: int(r.EndColumnIndex)}
		if a.Right == 0 {
			a.Right = grid.End
		}
		return a
	}
	tabs := p.book.Tabs()
	switch newest := tabs[len(tabs)-1]; {
	case request.AddTable != nil:
		table := request.AddTable.Table
		newest.AddTable(sheetsim.Table{Area: area(table.Range), Checkboxes: []int{int(table.ColumnProperties[0].ColumnIndex)}})
	case request.AddProtectedRange != nil:
		newest.Protect(sheetsim.Protection{Area: area(request.AddProtectedRange.ProtectedRange.Range), CallerCanEdit: p.owner})
	case request.DeleteProtectedRange != nil:
		newest.Protect()
	default:
		return false
	}
	return true
}

// probe returns the beliefs that are false and those not tried, and checks that it left all as it was.
func (p *probed) probe(ctx context.Context) (untrue, untried []string, err error) {
	p.Helper()
	state := func() string { return fmt.Sprint(len(p.book.Tabs()), p.book.Tabs()[0].Strings(), p.book.Metadata()) }
	before := state()
	findings, err := p.client().Probe(ctx, p.book.ID())
	same(p, "the spreadsheet", state(), before)
	if told := fmt.Sprint(findings, err); strings.Contains(told, "secret") {
		p.Errorf("the findings name the spreadsheet: %s", told)
	}
	for _, f := range findings {
		if f.Untried != "" {
			untried = append(untried, f.Name)
		} else if !f.Holds {
			untrue = append(untrue, f.Name)
		}
	}
	return untrue, untried, err
}

func (p *probed) want(untrue, untried []string) {
	p.Helper()
	gotUntrue, gotUntried, err := p.probe(p.Context())
	must(p, err)
	same(p, "false", gotUntrue, untrue)
	same(p, "not tried", gotUntried, untried)
}

func TestContract_EveryBeliefHoldsWithinAMinuteAndTheQuota(t *testing.T) {
	contract(t, "", func(p *probed) {
		p.server.Latency = func(sheetsim.Request) time.Duration { return 700 * time.Millisecond }
		start, before := time.Now(), p.server.Counts()
		p.want(nil, nil)
		after := p.server.Counts()
		reads, writes, took := after.Reads-before.Reads, after.Writes-before.Writes, time.Since(start)
		p.Logf("%d reads and %d writes in %v", reads, writes, took)
		if took > time.Minute || max(reads, writes) > sheets.AccountQuota {
			p.Error("want at most a minute, and a minute's quota")
		}
	})
}

func TestContract_EachSwitchOfTheStandInIsToldApart(t *testing.T) {
	for field := range reflect.TypeFor[sheetsim.Beliefs]().Fields() {
		contract(t, field.Name, func(p *probed) {
			p.server.Translated = true
			if value := reflect.ValueOf(&p.server.Beliefs).Elem().FieldByName(field.Name); value.CanInt() {
				value.SetInt(500)
			} else {
				value.SetBool(true)
			}
			p.want([]string{map[string]string{
				"LostPinFails": "lost-pin-reply", "NullClears": "null", "JoinAdjacentRows": "read-blocks",
				"UntouchedBoxesUnentered": "table-checkbox", "ReadsOmitPins": "read-pins", "EmptyDeleteFails": "empty-delete",
				"IDReuseFails": "id-reuse", "EchoEndsAtWrite": "echo", "EmptyWriteFails": "empty-write", "LockStopsPins": "protected-pin",
				"LockStopsNulls": "protected-null", "MaxParts": "large-batch", "EmptyBoxesShowFalse": "empty-checkbox", "StylesFail": "column-styles",
			}[field.Name]}, map[string][]string{"NullClears": {"write-rows", "protected-null"}}[field.Name])
		})
	}
}

func TestContract_AnOwnerCannotTryProtection(t *testing.T) {
	contract(t, "", func(p *probed) {
		p.owner, p.server.LockStopsPins, p.server.LockStopsNulls = true, true, true
		p.want(nil, []string{"protected-pin", "protected-null"})
	})
}

func TestContract_TheProbeCleansUpWhereverItStops(t *testing.T) {
	for _, part := range []string{"addSheet", "cutPaste", "rowcall-job", "rowcall-columns", `"metadataKey":"rowcall"`, "deleteSheet"} {
		for _, how := range []string{"interrupted", "reply lost", "refused"} {
			contract(t, how+" at "+part, func(p *probed) {
				ctx, interrupt := context.WithCancel(p.Context())
				defer interrupt()
				met := false
				hook := func(r sheetsim.Request) error {
					if met || r.Method != sheetsim.MethodBatchUpdate || !bytes.Contains(r.Body, []byte(part)) {
						return nil
					}
					if met = true; how != "interrupted" {
						return sheetsim.Unavailable()
					}
					interrupt()
					time.Sleep(time.Second)
					return nil
				}
				if p.server.Before = hook; how == "reply lost" {
					p.server.Before, p.server.After = nil, hook
				}
				untrue, _, err := p.probe(ctx)
				if !met || len(untrue) > 0 || how == "interrupted" && (err == nil) != (part == "deleteSheet") {
					p.Errorf("met the request: %v; got the false beliefs %q and the error %v", met, untrue, err)
				}
			})
		}
	}
}

func TestContract_ATabThatCannotBeRemovedIsReported(t *testing.T) {
	contract(t, "", func(p *probed) {
		p.server.After = func(sheetsim.Request) error {
			if len(p.book.Tabs()) > 1 {
				p.book.SetAccess(sheetsim.ViewOnly)
			}
			return nil
		}
		_, err := p.client().Probe(p.Context(), p.book.ID())
		if said := fmt.Sprint(err); !strings.Contains(said, `begins with "probe by rowcall"`) || strings.Contains(said, "secret") {
			p.Errorf("got %s, want the tab to delete", said)
		}
		if said := (words.Reader{Language: words.Japanese}).Say(words.Of(err)); strings.Contains(said, "the ") || !strings.Contains(said, "タブを削除") {
			p.Errorf("got %s, want the same in Japanese", said)
		}
	})
}

// rowcall never makes these requests, and the stand-in must refuse them if it begins to.
func TestRequestsPastTheGridsEdgeAreRefused(t *testing.T) {
	server := sheetsim.New()
	tab := server.AddSpreadsheet("id").AddTab("Sheet1")
	r := connect(t, server, "id")
	r.tab = tab.ID()
	size := r.read("sheets.properties", r.whole()).Properties.GridProperties

	inserting := r.try(&api.Request{InsertDimension: &api.InsertDimensionRequest{Range: r.span("COLUMNS", size.ColumnCount, size.ColumnCount+1)}})
	_, reading := r.tryRead("sheets.data.rowMetadata", &api.DataFilter{GridRange: r.rows(size.RowCount+1, size.RowCount+9)})

	same(t, "code of an insert without inheritFromBefore", code(inserting), http.StatusBadRequest)
	same(t, "code of a read that starts outside", code(reading), http.StatusBadRequest)
}
