package sim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/cloud"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/standin/rig"
)

// A laptop runs each command in a process of its own. They share a ledger.
type laptop struct {
	*world
	interrupts map[*simJob]func()
	commands   []*process
}

func (l *laptop) trigger(j *simJob, request api.Request, accepted func()) {
	p, loaded, outputs := l.newProcess("laptop"), j.load(), len(j.outputs)
	ctx, interrupt := context.WithCancel(context.Background())
	l.interrupts[j], p.command, l.commands = interrupt, &request, append(l.commands, p)
	l.spawn(0, func() {
		defer interrupt()
		services := local.Services{
			Ledger: p.ledger(), Open: p.watched(p.sheetsClient(sheets.AccountQuota, false).Open), Model: p.geminiClient(), Log: l.Log,
		}
		defer l.locked(p.kill)
		report, err := services.Run(ctx, loaded, request, func(*ledger.Report) {})
		l.locked(func() {
			// It may have had its turn after later commands, and left work in a row that was stale to them.
			if outputs < len(j.outputs) || request.Accept {
				j.forgiven = l.now()
			}
			if l.note("%s exits: %v", p.name, err); err == nil && report.State == ledger.Complete {
				accepted()
			}
		})
	})
}

func (l *laptop) cancel(j *simJob) { l.interrupts[j]() }

func (l *laptop) tend() {
	for _, j := range l.jobs {
		if l.busy == 0 && l.run(j).Open() {
			l.note("someone runs job %s again", j.name)
			l.trigger(j, j.request(), func() {})
		}
	}
}

// A deployment starts instances as Cloud Run does, and pushes messages to them as Pub/Sub does.
type deployment struct {
	*world
	instances map[string]*instance // by function
	swept     time.Time
}

type instance struct {
	*process
	ingest *ingest.Function
	push   http.Handler
}

var defaultConfig = rig.Config(spreadsheet)

// instance returns a function's instance. One that is stalled may be replaced, and lives on all the same.
func (d *deployment) instance(function string) *instance {
	if in := d.instances[function]; in != nil && !in.dead && (!in.frozen() || d.rand("routing").IntN(2) == 0) {
		return in
	}
	p := d.newProcess(function)
	in, wired := &instance{process: p}, cloud.Deployment{Config: defaultConfig, Log: d.Log, Ledger: p.ledger()}
	wired.DailyBudget = d.dailyBudget()
	switch function {
	case "ingest":
		in.ingest = wired.NewIngest(p.sheetsClient(cloud.IngestReads, true), publisher{d, p})
		in.push = queue.Push(d.Log, in.ingest.TopUp)
	case "writeback":
		// A session of seconds could not wait for its share of the reads, as one of minutes can.
		back := wired.NewWriteback(p.sheetsClient(sheets.AccountQuota-cloud.IngestReads, d.maxSession == 0), publisher{d, p})
		back.Open, back.MaxSession = p.watched(back.Open), cmp.Or(d.maxSession, back.MaxSession)
		in.push = queue.Push(d.Log, back.Handle)
	default:
		in.push = queue.Push(d.Log, wired.NewProcess(p.geminiClient(), d.Fetching(), publisher{d, p}).Receive)
	}
	d.instances[function] = in
	return in
}

func (d *deployment) trigger(_ *simJob, request api.Request, accepted func()) {
	in := d.instance("ingest")
	d.spawn(0, func() {
		defer func() { // triggers share readings, and in a killed process one can be left with half of another's
			var dead bool
			if d.locked(func() { dead = in.dead }); dead {
				_ = recover()
			}
		}()
		_, err := in.ingest.Run(context.Background(), request)
		d.locked(func() {
			if d.note("%s replies to the trigger: %v", in.name, err); err == nil {
				accepted()
			}
		})
	})
}

func (d *deployment) cancel(j *simJob) {
	in := d.instance("ingest")
	d.spawn(0, func() { _, _ = in.ingest.Cancel(context.Background(), j.request()) })
}

func (d *deployment) tend() {
	if run := d.run(d.jobs[0]); d.quota > 0 && d.maxSession == 0 && run.Active() && !run.Attended && !run.Writer.IsZero() {
		d.happened[rested] = true
	}
	if time.Since(d.swept) >= time.Minute {
		in := d.instance("ingest")
		d.swept = time.Now()
		d.spawn(0, func() { _ = in.ingest.Sweep(context.Background()) })
	}
}

type publisher struct {
	d *deployment
	p *process
}

func (q publisher) Rows(ctx context.Context, jobs []queue.RowJob) error {
	return q.publish(ctx, "row jobs", func() {
		for _, job := range jobs {
			q.d.send(oneOf(q.d.rand("routing"), "process-a", "process-b"), job)
		}
	})
}

func (q publisher) Wake(ctx context.Context, run ledger.Ref) error {
	return q.publish(ctx, "a wake", func() { q.d.send("writeback", run) })
}

func (q publisher) TopUp(ctx context.Context, run ledger.Ref) error {
	return q.publish(ctx, "a top-up", func() { q.d.send("ingest", run) })
}

func (q publisher) publish(ctx context.Context, what string, send func()) error {
	return q.p.step(ctx, "publishing "+what, 20*time.Millisecond, 0.01, func() error {
		if q.p.strikes(msgLost, 0.03) {
			q.p.note("%s fails to publish %s", q.p.name, what)
			return errNetwork
		}
		send()
		return nil
	})
}

func (d *deployment) send(function string, message any) {
	data := must(json.Marshal(message))
	switch {
	case d.strikes(msgLost, 0.08):
		d.note("a message to %s is lost", function)
		return
	case d.strikes(msgMalformed, 0.08):
		d.note("a message to %s is malformed", function)
		data = oneOf(d.rand("queue"), data[:len(data)/2], []byte("{}"), []byte("null"), []byte("[1]"), bytes.Replace(data, []byte(`"prompt":"`), []byte(`"prompt":"x`), 1))
	}
	body := must(json.Marshal(map[string]any{"message": map[string]any{"data": data}}))
	for again := true; again; again = d.strikes(msgRepeated, 0.3) {
		delay := d.between("queue", time.Millisecond, 100*time.Millisecond)
		if d.strikes(msgLate, 0.1) {
			delay = d.between("queue", time.Second, 90*time.Second)
			d.note("a message to %s will be %.0f s late", function, delay.Seconds())
		}
		d.spawn(delay, func() {
			var in *instance
			d.locked(func() {
				if !d.over {
					in = d.instance(function)
				}
			})
			if in != nil {
				in.push.ServeHTTP(httptest.NewRecorder(), must(http.NewRequest(http.MethodPost, "/", bytes.NewReader(body))))
			}
		})
	}
}
