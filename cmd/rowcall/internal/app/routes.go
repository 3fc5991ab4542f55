package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const maxRequestBytes = 1 << 20

// The codes that only the app's page sees.
const (
	badToken    problem.Code = "bad_token"
	conflict    problem.Code = "conflict"    // the job file has changed where a draft would
	changed     problem.Code = "changed"     // the job has changed since its rows were counted
	interrupted problem.Code = "interrupted" // a run has stopped short of writing what it paid for
)

func (s *Server) routes() {
	s.pageRoutes()

	handle(s, "session", s.session)
	handle(s, "language", s.chooseLanguage)
	handle(s, "ping", func(call, none) (none, error) { return none{}, nil })
	handle(s, "quit", func(call, none) (none, error) { s.end(); return none{}, nil })
	handle(s, "recent", s.recent)
	handle(s, "recent/forget", s.forgetRecent)
	handle(s, "folder", listFolder)
	handle(s, "open", s.open)

	handle(s, "connection", s.connection)
	handle(s, "connect/model", s.connectModel)
	handle(s, "disconnect/model", s.disconnectModel)
	handle(s, "connect/sheets", s.connectSheets)
	handle(s, "connect/sheets/wait", s.awaitSignIn)
	handle(s, "disconnect/sheets", s.disconnectSheets)

	handleWork(s, "work", (*work).describe)
	handleWork(s, "doctor", (*work).examine)
	handleWork(s, "reveal", (*work).reveal)
	handleWork(s, "table", (*work).tablePage)
	handleWork(s, "row", (*work).rowDetails)
	handleWork(s, "sample/sort", (*work).sortSample)
	handleWork(s, "sample/twice", (*work).triggerSampleTwice)

	handleWork(s, "review/step", (*work).reviewStep)
	handleWork(s, "review/decide", (*work).decide)
	handleWork(s, "review/delivery", (*work).delivery)
	handleWork(s, "review/pictures", (*work).pictures)
	handle(s, "review/unwritten", s.unwritten)
	handleWork(s, "review/examples", (*work).addExamples)

	// These are the methods of Host, in web/shared/host.d.ts.
	handleWork(s, "host/open", (*work).openEditor)
	handleWork(s, "host/preview", (*work).preview)
	handleWork(s, "host/listColumns", (*work).listColumns)
	handleWork(s, "host/keep", (*work).keepDraft)
	handleWork(s, "host/discard", (*work).discardDraft)
	handleWork(s, "host/publish", (*work).publish)
	handleWork(s, "host/try", (*work).try)
	handleWork(s, "host/count", (*work).count)
	handleWork(s, "host/run", (*work).run)
	handleWork(s, "host/status", (*work).status)
	handleWork(s, "host/cancel", (*work).cancel)
	handleWork(s, "host/nextError", (*work).nextError)
}

// A call is a request's context, and who made it.
type call struct {
	context.Context
	reader words.Reader
}

// rowReader is for the errors that are written in rows, which the sidebar and the commands must recognise.
func (c call) rowReader() words.Reader {
	return words.Reader{Language: c.reader.Language, Editor: true}
}

func readerOf(r *http.Request) words.Reader {
	return words.Reader{Language: words.Preferred(r.Header.Get("Accept-Language")), Editor: true, App: true}
}

type none struct{}

// handle serves POST /api/name.
func handle[Request, Reply any](s *Server, name string, answer func(call, Request) (Reply, error)) {
	s.mux.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&request) != nil { // its error could quote a key
			s.refuse(w, r, errBadBody)
		} else if reply, err := answer(call{r.Context(), readerOf(r)}, request); err != nil {
			s.refuse(w, r, err)
		} else {
			send(w, http.StatusOK, reply)
		}
	})
}

var errBadBody = problem.New(problem.BadRequest, "app.bad_body", "rowcall cannot read the request, or it is too large; shorten what you entered, or reload the page")

// handleWork is handle for a request whose "work" names something that has been opened.
func handleWork[Request, Reply any](s *Server, name string, answer func(*work, call, Request) (Reply, error)) {
	handle(s, name, func(c call, body json.RawMessage) (reply Reply, _ error) {
		var named struct{ Work string }
		var request Request
		if cmp.Or(json.Unmarshal(body, &named), json.Unmarshal(body, &request)) != nil {
			return reply, errBadBody
		}
		w, err := s.workNamed(named.Work)
		if err != nil {
			return reply, err
		}
		reply, err = answer(w, c, request)
		return reply, w.blameMove(err)
	})
}

type refusal struct {
	Error    *problem.Problem `json:"error"`
	Connect  string           `json:"connect,omitempty"`  // what must be connected first
	Relocate string           `json:"relocate,omitempty"` // the job whose file must be found
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	s.log.WarnContext(r.Context(), "request refused", "path", r.URL.Path, problem.Attr(err))
	cause := problemOf(err)
	gone, _ := errors.AsType[movedError](err)
	send(w, cmp.Or(httpStatuses[cause.Code], http.StatusBadRequest), refusal{cause.For(readerOf(r)), toConnect(cause), gone.job})
}

var httpStatuses = map[problem.Code]int{
	badToken: http.StatusUnauthorized, problem.NotAllowed: http.StatusForbidden, problem.NotFound: http.StatusNotFound,
	conflict: http.StatusConflict, changed: http.StatusConflict, problem.Unavailable: http.StatusServiceUnavailable,
}

// problemOf takes an error that is no problem to be passing. It accepts nil.
func problemOf(err error) *problem.Problem {
	if p := problem.From(err); p != nil || err == nil {
		return p
	}
	return problem.Saying(problem.Unavailable, words.Of(err))
}

func toConnect(cause *problem.Problem) string {
	switch area, _, _ := strings.Cut(cause.Words.ID, "."); {
	case cause.Code != problem.Credentials:
		return ""
	case area == "auth" || area == "sheets" || area == "fetch":
		return "sheets"
	}
	return "model"
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the page has gone
}
