package rig

import (
	"context"
	"sync/atomic"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/internal/cloud"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/cloudsim"
)

// Caller is the account that may sweep and top up a deployment with the default [Config].
const Caller = "caller@example.com"

// A Deployment is the three functions, set up as in the cloud, on an in-process queue with
// Pub/Sub's push window, and a ledger with Firestore's contention.
// Nothing calls the sweep.
type Deployment struct {
	Ingest *ingest.Function
	Queue  *queue.Local // close it when done
	// Functions get the messages that the push window lets through. They may be wrapped before the first.
	Functions queue.Handlers
}

// Deploy returns a deployment whose row jobs go in turn to so many instances of process.
func (r *Rig) Deploy(config cloud.Config, instances int) *Deployment {
	q := queue.NewLocal(r.Log)
	config.ProcessInstances = instances
	store := cloudsim.Contended(r.Store)
	instance := func() *cloud.Deployment {
		return &cloud.Deployment{Config: config, Log: r.Log, Ledger: ledger.New(store, ledger.DefaultRetention)}
	}
	d := instance()
	standIn := sheets.Config{HTTP: standin.Client(r.Sheets), Endpoint: nowhere, Account: Account}
	in := d.NewIngest(must(sheets.New(context.Background(), d.IngestSheets(standIn))), q)
	back := instance().NewWriteback(must(sheets.New(context.Background(), d.WritebackSheets(standIn))), q)
	var (
		procs []*process.Function
		turn  atomic.Int64
	)
	for range instances {
		procs = append(procs, instance().NewProcess(r.Models(), r.Fetching(), q))
	}
	row := func(ctx context.Context, job queue.RowJob) error {
		return procs[int(turn.Add(1))%instances].Receive(ctx, job)
	}
	deployed := &Deployment{Ingest: in, Queue: q, Functions: queue.Handlers{Wake: back.Handle, TopUp: in.TopUp, Row: row}}
	q.Handlers = queue.Handlers{Wake: pushed(&deployed.Functions.Wake), TopUp: pushed(&deployed.Functions.TopUp), Row: pushed(&deployed.Functions.Row)}
	return deployed
}

func pushed[T any](handle *func(context.Context, T) error) func(context.Context, T) error {
	return cloudsim.Pushed(func(ctx context.Context, message T) error { return (*handle)(ctx, message) })
}

// Config returns a deployment's default configuration for some spreadsheets.
func Config(spreadsheets ...string) cloud.Config {
	config := must(cloud.LoadConfig(map[string]string{"ROWCALL_PROJECT": "stand-in", "ROWCALL_ALLOWED_SPREADSHEETS": "none"}))
	config.AllowedSpreadsheets, config.Account, config.Caller = spreadsheets, Account, Caller
	return config
}
