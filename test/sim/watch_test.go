package sim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// The kinds of request to Sheets.
const (
	readRows   = "a read"
	findPins   = "a search for metadata"
	writeRows  = "a write"
	setPins    = "pinning"
	dropPins   = "unpinning"
	addColumns = "adding columns"
	addRows    = "adding rows"
)

type sheetsRequest struct {
	kind string
	body []byte
	in   *application // nil outside of a batch
}

func newSheetsRequest(r *http.Request) sheetsRequest {
	request := sheetsRequest{kind: readRows}
	request.in, _ = r.Context().Value(applicationKey{}).(*application)
	if r.Body != nil {
		request.body = must(io.ReadAll(r.Body))
	}
	switch has := func(word string) bool { return bytes.Contains(request.body, []byte(word)) }; {
	case strings.HasSuffix(r.URL.Path, ":batchUpdateByDataFilter"):
		request.kind = writeRows
	case strings.HasSuffix(r.URL.Path, ":search"):
		request.kind = findPins
	case has("addSheet"), has("appendCells"), has("insertDimension") && has(`"dimension":"ROWS"`):
		request.kind = addRows
	case has("insertDimension"):
		request.kind = addColumns
	case has("createDeveloperMetadata"):
		request.kind = setPins
	case has("deleteDeveloperMetadata"):
		request.kind = dropPins
	}
	return request
}

// An application is one call of Apply. Whatever it displaces, it must put back before it returns.
type application struct {
	*process
	knownAt             int // when the tab was last read whole
	began               int
	thawedAt            time.Time // from its process's last stall before it began
	firstRead, lastRead int
	redo                map[cellID]bool // the status cells that a read of its own found to say redo
	marks               map[cellID]*mark
	displaced           bool // it has done damage, if only for a moment
	overtaken           bool // another writer has removed its pins
	misled              bool // rows moved before a read that showed no pins, and again before its search for them
	outdated            bool // it, or one beside it, froze while another wrote, and then wrote by number from its older read
	gaveUp              bool // on Sheets, after Ctrl-C
	notes               string
}

// A mark is a cell that an application has changed.
type mark struct {
	was, is sheetsim.Cell
	readAt  int // the last read before it was changed
}

type applicationKey struct{}

// A watchedBook tells the checks where each batch begins and ends. It changes only the height that a batch is told.
type watchedBook struct {
	grid.Book
	p      *process
	readAt int
}

func (p *process) watched(open func(string) grid.Book) func(string) grid.Book {
	return func(id string) grid.Book { return &watchedBook{Book: open(id), p: p} }
}

func (b *watchedBook) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	if !slices.Equal(areas, []grid.Area{table.Top(&job.Job{})}) { // which only adds new columns to an older reading
		b.p.locked(func() { b.readAt = b.p.now() })
	}
	g, err := b.Book.Read(ctx, tab, areas...)
	return g, b.seen(err)
}

func (b *watchedBook) Release(ctx context.Context) error { return b.seen(b.Book.Release(ctx)) }

// seen notes that a book has given up on Sheets after Ctrl-C. To it, a stall within a request is Sheets' silence.
func (b *watchedBook) seen(err error) error {
	b.p.locked(func() { b.p.abandoned = b.p.abandoned || problem.Is(err, problem.Unavailable) })
	return err
}

func (b *watchedBook) Apply(ctx context.Context, batch grid.Batch) (applied grid.Applied, err error) {
	w, a := b.p.world, &application{process: b.p, redo: map[cellID]bool{}, marks: map[cellID]*mark{}}
	w.locked(func() {
		if _, seen := w.readAt[batch.Known]; !seen {
			w.readAt[batch.Known] = b.readAt
		}
		a.knownAt, a.began, w.applications[a] = w.readAt[batch.Known], w.now(), true
		a.thawedAt = a.thawsAt
		if len(batch.Known.Unread) > 0 {
			w.happened[narrowed] = true
		}
	})
	defer w.locked(func() {
		delete(w.applications, a)
		a.notes, a.gaveUp = words.List(applied.Notes...).Error(), problem.Is(err, problem.Unavailable)
		a.settle()
	})
	height := batch.Known.Height
	batch.Known.Height = cmp.Or(w.told, height)
	defer func() { batch.Known.Height = height }()
	applied, err = b.Book.Apply(context.WithValue(ctx, applicationKey{}, a), batch)
	return applied, b.seen(err)
}

// watch has the stand-in serve a request, and checks what that did to the sheet.
func (p *process) watch(request sheetsRequest, serve func() (status int)) {
	before, pins, a := p.tab.Rows(), p.tab.RowMetadata(), request.in
	code := serve()
	p.note("%s: %s: %d", p.name, request.kind, code)
	p.watchItems()
	switch {
	case code == http.StatusNotImplemented:
		p.breaks("the stand-in", "it does not model %s", request.body)
	case code == http.StatusTooManyRequests: // several commands at once can use up the stand-in's own quota
		p.happened[sheetsRefused] = true
	case code != http.StatusOK:
	case request.kind == readRows && a != nil:
		a.read(before)
	case request.kind == findPins && a != nil && a.beliefs.ReadsOmitPins:
		reorders := func(e edit) bool { return e.reorders }
		lately := a.editsSince(a.lastRead, reorders)
		a.misled = a.misled || a.lastRead > 0 && lately > 0 && a.editsSince(a.began, reorders) > lately
	case request.kind == writeRows:
		a.wrote(before)
	case request.kind == addColumns:
		p.addedColumns(request.body, before)
	case request.kind != readRows && len(pins) > 0:
		left := p.tab.RowMetadata()
		for other := range p.applications {
			other.overtaken = other.overtaken || other != a && other.firstRead > 0 && slices.ContainsFunc(pins, func(pin sheetsim.Metadata) bool { return !slices.Contains(left, pin) })
		}
	}
}

func (a *application) read(rows []sheetsim.Row) {
	if a.lastRead = a.now(); a.firstRead == 0 {
		a.firstRead = a.lastRead
	}
	for _, row := range rows {
		for column, cell := range row.Cells {
			if cell.String() == "redo" {
				a.redo[cellID{row.ID, a.columns[column]}] = true
			}
		}
	}
}

func (a *application) wrote(before []sheetsim.Row) {
	a.outdated = a.outdated || a.byNumber() && a.thawsAt != a.thawedAt && a.writer != a.process && a.wroteAt > a.lastRead
	a.writer, a.wroteAt = a.process, a.now()
	for other := range a.applications { // it may have landed on the header by which their writes are judged
		other.outdated = other.outdated || a.outdated
	}
	for index := range max(len(before), a.tab.Len()) {
		old, row, changed := sheetsim.Row{}, a.tab.Row(index), false
		if index < len(before) {
			old = before[index]
		}
		for column, id := range a.columns {
			was, is := old.At(column), row.At(column)
			if was.Equal(is) {
				continue
			}
			m := a.marks[cellID{row.ID, id}]
			if m == nil || !m.is.Equal(was) {
				m = &mark{was: was, readAt: a.lastRead}
				a.marks[cellID{row.ID, id}] = m
			}
			m.is, changed = is, true
		}
		if changed {
			a.note("    row %d #%d %.24q", index+1, row.ID, row.Strings())
		}
	}
	a.noteInputs()
	a.checkWrite()
}

func (w *world) addedColumns(body []byte, before []sheetsim.Row) {
	var update api.BatchUpdateSpreadsheetRequest
	_ = json.Unmarshal(body, &update) // the stand-in has accepted it
	span := update.Requests[slices.IndexFunc(update.Requests, func(r *api.Request) bool { return r.InsertDimension != nil })].InsertDimension.Range
	w.edits = append(w.edits, edit{at: w.now(), displace: true}) // a stalled writer's can land under another's write
	old := slices.Clone(w.columns)
	w.columns = slices.Insert(w.columns, int(span.StartIndex), w.newColumns(int(span.EndIndex-span.StartIndex))...)
	for index, row := range before {
		for column, cell := range row.Cells {
			if !w.tab.Get(index, slices.Index(w.columns, old[column])).Equal(cell) {
				w.breaks(nothingLost, "adding columns changed %s", grid.A1(index, column))
			}
		}
	}
	headings := w.headings()
	for column, heading := range headings {
		first := slices.Index(headings, heading)
		added := !slices.Contains(old, w.columns[column]) || !slices.Contains(old, w.columns[first])
		if j, _ := w.owner(heading); j != nil && first != column && added {
			w.breaks(nothingLost, "the column %q was added twice", heading)
		}
	}
}
