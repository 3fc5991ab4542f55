package sim

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

const (
	groupedJob = "sheet: " + spreadsheet + "\ngroup_by: [Store]\ninto: Monthly\nprompt: \"{{Store}}\\n{{Review}}\"\noutputs: {Summary: text}"
	addedOnce  = "a row is added once"

	appendLate   event = "fault: an append lands after its sender gave up"
	sourceEdited event = "edit: the source"
	targetEdited event = "edit: the target"
)

var stores = []string{"渋谷", "梅田", "007", "7", "2026-01", "Ginza"}

// A groupWorld is a history of one grouped job, whose commands overlap, stall and die. It shares only the
// processes and the clock with the other histories, whose checks are all about the tab that a job reads.
type groupWorld struct {
	*world
	paid    map[string]int // by prompt
	excuses int            // how many calls may be paid for twice: one for each redo, and for each process that died or stalled
	late    []func()       // appends that are still on their way
	theirs  []string       // what people have typed in the target
}

func TestGroupHistories(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		var w *groupWorld
		synctest.Test(t, func(*testing.T) {
			w = newGroupWorld(seed)
			w.live()
		})
		if w.broken != "" {
			t.Errorf("seed %d broke %s\n%s", seed, w.broken, strings.Join(w.history, "\n"))
		}
	})
}

func newGroupWorld(seed uint64) *groupWorld {
	w := &groupWorld{paid: map[string]int{}, world: emptyWorld(seed)}
	r := w.rand("plan")
	w.allowed = map[event]bool{}
	for _, e := range []event{killed, stalled, sheetsRefused, sheetsLost, appendLate, sourceEdited, targetEdited} {
		w.allowed[e] = r.IntN(2) == 0
	}
	w.Sheets.Beliefs = sheetsim.Beliefs{LostPinFails: r.IntN(2) == 0, JoinAdjacentRows: r.IntN(2) == 0}
	book := w.Sheets.AddSpreadsheet(spreadsheet)
	w.tab = book.AddTab("Reviews", []any{"Store", "Review"})
	for range 2 + r.IntN(6) {
		w.tab.AppendRow(oneOf(r, stores...), w.review())
	}
	if r.IntN(3) == 0 {
		book.AddTab("Monthly", []any{"Store", "Summary", "g status", "g receipt", "Note"})
	}
	w.Gemini.Latency = func(geminisim.Call) time.Duration { return time.Second }
	w.Gemini.Answer = func(call geminisim.Call) geminisim.Reply {
		w.locked(func() { w.paid[call.Prompt]++ })
		return geminisim.Reply{Text: string(must(json.Marshal(map[string]string{"Summary": call.Prompt})))}
	}
	return w
}

func (w *groupWorld) review() string { return string(rune('a' + w.rand("people").IntN(26))) }

func (w *groupWorld) monthly() *sheetsim.Tab { return w.Sheets.Spreadsheet(spreadsheet).Tab("Monthly") }

func (w *groupWorld) fail(promise, format string, args ...any) {
	if monthly := w.monthly(); monthly != nil {
		w.note("the target is %q", monthly.Strings())
	}
	w.breaks(promise, format, args...)
}

// live runs the history to its end. It takes the lock.
func (w *groupWorld) live() {
	defer w.working.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for range 2 + w.rand("plan").IntN(3) {
		w.command(w.rand("people").IntN(2) == 0, func(*ledger.Report) {})
		w.sleep(w.between("people", time.Second, 25*time.Second))
		w.editSource(0.8)
		w.editTarget(0.8)
	}
	w.calm = true
	w.note("trouble stops")
	var last *ledger.Report
	for range 2 { // the first may only see an earlier command's run to its end
		w.awaitCommands()
		w.command(true, func(report *ledger.Report) { last = report })
	}
	w.awaitCommands()
	w.checkEnd(last)
	for _, p := range w.processes {
		p.kill()
	}
}

func (w *groupWorld) awaitCommands() {
	for deadline := time.Now().Add(patience); w.busy > 0 && w.broken == ""; w.sleep(time.Second) {
		if time.Now().After(deadline) {
			w.fail(finishes, "a command is still running")
		}
	}
}

func (w *groupWorld) command(refresh bool, done func(*ledger.Report)) {
	p := w.newProcess("laptop")
	w.spawn(0, func() {
		defer w.locked(func() {
			if p.dead || !p.thawsAt.IsZero() {
				w.excuses++
			}
			p.kill()
		})
		client := must(sheets.New(context.Background(), sheets.Config{
			HTTP: &http.Client{Transport: w.sheetsFor(p)}, Endpoint: nowhere, Account: rig.Account, Log: w.Log, Reads: sheets.AccountQuota,
		}))
		services := local.Services{Ledger: ledger.New(steppedStore{w.Store, p}, ledger.DefaultRetention), Open: client.Open, Model: p.geminiClient(), Log: w.Log}
		report, err := services.Run(context.Background(), must(job.Parse([]byte(groupedJob), "g")), api.Request{Spreadsheet: spreadsheet, Refresh: refresh}, func(*ledger.Report) {})
		w.locked(func() {
			w.note("%s exits: %v", p.name, err)
			done(report)
		})
	})
}

// A steppedStore stops when its process does.
type steppedStore struct {
	ledger.Store
	p *process
}

func (s steppedStore) Get(ctx context.Context, kind ledger.Kind, ids []string) (data [][]byte, now time.Time, err error) {
	err = s.p.step(ctx, "a read of the ledger", storeLatency, 0, func() (err error) {
		data, now, err = s.Store.Get(context.Background(), kind, ids)
		return err
	})
	return data, now, err
}

func (s steppedStore) Update(ctx context.Context, kind ledger.Kind, id string, change func([]byte, time.Time) (*ledger.Record, error)) error {
	return s.p.step(ctx, "an update of the ledger", storeLatency, 0.004, func() error { return s.Store.Update(context.Background(), kind, id, change) })
}

func (w *groupWorld) sheetsFor(p *process) roundTripper {
	return func(r *http.Request) (reply *http.Response, err error) {
		request := newSheetsRequest(r)
		send := func(to http.Handler) (*http.Response, error) {
			sent := r.Clone(context.Background())
			sent.Body = io.NopCloser(bytes.NewReader(request.body))
			source := w.tab.Strings()
			reply, err := standin.Client(to).Transport.RoundTrip(sent)
			if w.checkStep(); !reflect.DeepEqual(source, w.tab.Strings()) {
				w.fail(nothingLost, "the source was written")
			}
			return reply, err
		}
		what, risk := request.kind, 0.012
		appends := bytes.Contains(request.body, []byte("rowcall/1 of=")) && request.kind != writeRows
		if appends {
			what, risk = "an append", 0.25
		}
		err = p.step(r.Context(), what, 300*time.Millisecond, risk, func() (err error) {
			if len(w.late) > 0 && w.rand("sheets").IntN(6) == 0 {
				w.late[0]()
				w.late = w.late[1:]
			}
			w.editSource(0.02)
			w.editTarget(0.04)
			switch w.note("%s: %s", p.name, what); {
			case w.strikes(sheetsRefused, 0.05):
				w.note("it is refused")
				reply, err = send(refuse(sheetsim.Unavailable())) //nolint:bodyclose // the client closes it
			case appends && w.strikes(appendLate, 0.5):
				w.late = append(w.late, func() {
					w.note("%s's append arrives", p.name)
					_ = must(send(w.Sheets)).Body.Close() //nolint:bodyclose // it is closed here
				})
				reply, err = send(refuse(standin.ErrHangUp)) //nolint:bodyclose // the client closes it
			default:
				if reply, err = send(w.Sheets); w.strikes(sheetsLost, 0.08+risk) { //nolint:bodyclose // the client closes it
					w.note("the reply is lost")
					reply, err = send(refuse(standin.ErrHangUp)) //nolint:bodyclose // the client closes it
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return reply, nil
	}
}

func (w *groupWorld) editSource(chance float64) {
	if !w.strikes(sourceEdited, chance) {
		return
	}
	r := w.rand("people")
	switch row := 1 + r.IntN(w.tab.Len()-1); r.IntN(5) {
	case 0:
		w.tab.Shuffle(1, r.Uint64())
	case 1:
		w.tab.InsertRow(row, oneOf(r, stores...), w.review())
	case 2:
		w.tab.Set(row, 0, oneOf(r, stores...))
	case 3:
		w.tab.Set(row, 1, w.review())
	default:
		if w.tab.Len() > 2 {
			w.tab.DeleteRows(row, row+1)
		}
	}
	w.note("someone leaves the source as %q", w.tab.Strings())
}

func (w *groupWorld) editTarget(chance float64) {
	monthly, r := w.monthly(), w.rand("people")
	if monthly == nil || monthly.Len() < 2 || !w.strikes(targetEdited, chance) {
		return
	}
	row, text := 1+r.IntN(monthly.Len()-1), fmt.Sprint("typed ", len(w.theirs))
	switch kind, ours := r.IntN(6), monthly.Get(row, 3).String() != ""; {
	case kind == 0:
		monthly.InsertRow(row, oneOf(r, stores...), text)
		w.theirs = append(w.theirs, text)
	case kind == 1:
		monthly.AppendRow(oneOf(r, stores...), text)
		w.theirs = append(w.theirs, text)
	case kind == 2 && ours && monthly.Get(row, 4).String() == "":
		monthly.DeleteRows(row, row+1)
	case kind == 3 && ours:
		monthly.Set(row, 2, "redo")
		w.excuses++
	case kind == 4 && monthly.Get(0, 4).String() == "Note" && monthly.Get(row, 4).String() == "" && ours:
		monthly.Set(row, 4, text)
		w.theirs = append(w.theirs, text)
	default:
		monthly.Shuffle(1, r.Uint64())
	}
	w.note("someone leaves the target as %.12q", monthly.Strings())
}

// checkStep holds after every request.
func (w *groupWorld) checkStep() {
	if w.monthly() == nil {
		return
	}
	added, lost := map[string]bool{}, slices.Clone(w.theirs)
	for _, row := range w.monthly().Rows()[1:] {
		store, summary, status := row.At(0).String(), row.At(1).String(), row.At(2).String()
		lost = slices.DeleteFunc(lost, func(text string) bool { return slices.Contains(row.Strings(), text) })
		switch ours := row.At(3).String() != ""; {
		case !ours && status != "":
			w.fail(nothingLost, "a person's row says %s", status)
		case !ours:
		case added[store]:
			w.fail(addedOnce, "%s has two rows", store)
		case summary != "" && !strings.HasPrefix(summary, store+"\n"):
			w.fail(rightRow, "%s has the summary %q", store, summary)
		default:
			added[store] = true
		}
	}
	if len(lost) > 0 {
		w.fail(nothingLost, "%q is gone", lost)
	}
}

// checkEnd holds the target against the source, after a last run with --refresh.
func (w *groupWorld) checkEnd(last *ledger.Report) {
	reviews := map[string][]string{}
	for _, row := range w.tab.Strings()[1:] {
		reviews[row[0]] = append(reviews[row[0]], row[1])
	}
	if last == nil || last.State != ledger.Complete || last.Counts.Done != len(reviews) {
		w.fail(finishes, "with %d groups, the last run is %+v", len(reviews), last)
		return
	}
	for _, row := range w.monthly().Rows()[1:] {
		store, want := row.At(0).String(), [2]string{"", "withdrawn"}
		if row.At(3).String() == "" {
			continue
		}
		if reviews[store] != nil {
			want = [2]string{store + "\n" + strings.Join(slices.Sorted(slices.Values(reviews[store])), "\n"), "done"}
		}
		if delete(reviews, store); [2]string{row.At(1).String(), row.At(2).String()} != want {
			w.fail(rightRow, "%s should have %q", store, want)
		}
	}
	if len(reviews) > 0 || len(w.monthly().RowMetadata()) > 0 {
		w.fail(finishes, "%q have no row, and %d pins are left", reviews, len(w.monthly().RowMetadata()))
	}
	for prompt, paid := range w.paid {
		if paid > 1+w.excuses {
			w.fail(paidOnce, "%q was paid for %d times", prompt, paid)
		}
	}
}
