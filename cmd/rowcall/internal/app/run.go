package app

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// runs are a work's commands, each of which is what rowcall run would be. They outlast the page.
type runs struct {
	mu       sync.Mutex
	commands []*command
	triggers int
	latest   *ledger.Report // that a command has seen
	waiting  words.Message  // why, if one has given a reason since the run last moved
}

type command struct {
	request api.Request
	cancel  context.CancelFunc
}

func (r *runs) active() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.commands) > 0
}

func (r *runs) cancel() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.commands {
		c.cancel()
	}
}

// add refuses a request that is being served already, unless it is meant to be repeated.
func (r *runs) add(c *command, repeat bool) (added, first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !repeat && slices.ContainsFunc(r.commands, func(other *command) bool { return reflect.DeepEqual(other.request, c.request) }) {
		return false, false
	}
	if first = len(r.commands) == 0; first {
		r.latest, r.waiting = nil, words.Message{}
	}
	r.commands, r.triggers = append(r.commands, c), r.triggers+1
	return true, first
}

func (r *runs) remove(c *command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands = slices.DeleteFunc(r.commands, func(other *command) bool { return other == c })
}

func (r *runs) see(report *ledger.Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil || r.latest.Progress != report.Progress || r.latest.Usage != report.Usage || slices.Contains(report.Notes, r.waiting.Error()) {
		r.waiting = words.Message{}
	}
	r.latest = new(*report)
}

func (r *runs) wait(reason words.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil || !slices.Contains(r.latest.Notes, reason.Error()) {
		r.waiting = reason
	}
}

func (w *work) run(c call, request struct{ Order order }) (*status, error) {
	v, err := w.file.read()
	switch o := request.Order; {
	case err != nil:
	case !v.live:
		err = problem.New(problem.BadRequest, "app.not_saved", "the job has not been saved; save it, then run it")
	case !o.Accept && (o.Counted != v.digest() || o.Limit == 0 && o.Rows == nil):
		err = problem.New(changed, "app.changed", "the job has changed since its rows were counted; look at the new count, and run it again")
	default:
		err = w.start(c, v, o.request(), false)
	}
	if err != nil {
		return nil, err
	}
	return w.status(c, none{})
}

// start returns once the run is under way, or is waiting its turn, or has been refused.
func (w *work) start(c call, v version, request api.Request, repeat bool) error {
	ctx, cancel := context.WithCancel(w.life)
	own := &command{request: request, cancel: cancel}
	added, first := w.runs.add(own, repeat)
	if !added {
		cancel()
		return nil
	}
	if first {
		w.files.drop() // a file that has been written to makes fewer checks
	}
	begun, refused := make(chan struct{}), make(chan error, 1)
	w.working.Go(func() {
		defer cancel()
		report, err := w.follow(call{ctx, c.reader}, v, request, sync.OnceFunc(func() { close(begun) }))
		if report != nil {
			w.runs.see(ended(report, problemOf(err)))
			err = nil
		}
		w.files.drop() // it may hold answers that could not be saved
		w.rereads.drop()
		w.view.expire()
		w.runs.remove(own)
		refused <- err
	})
	select {
	case <-begun:
		return nil
	case err := <-refused:
		return err
	}
}

func (w *work) follow(c call, v version, request api.Request, begun func()) (*ledger.Report, error) {
	j, err := v.job()
	if err != nil {
		return nil, err
	}
	source, j, err := w.sourceAndLists(c, v, j)
	if err != nil {
		return nil, err
	}
	services, err := w.servicesFor(c, source, j, request)
	if err != nil {
		return nil, err
	}
	services.Open, services.Reader, request.Spreadsheet = w.view.watch(services.Open), c.rowReader(), source.ID
	services.Corrections = w.review.outbox.channel()
	services.Tell = func(reason words.Message) {
		if w.runs.wait(reason); reason.ID == "local.waiting" {
			begun()
		}
	}
	return services.Run(c, j, request, func(report *ledger.Report) {
		w.runs.see(report)
		begun()
	})
}

func (w *work) servicesFor(ctx context.Context, source local.Source, j *job.Job, request api.Request) (local.Services, error) {
	if request.Accept {
		return w.backend.freeServices(source)
	}
	return w.backend.services(ctx, source, j)
}
