package cloud

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	cloudpubsub "cloud.google.com/go/pubsub/v2"
	"github.com/caarlos0/env/v11"

	"github.com/rowcall/rowcall/internal/auth"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/firestore"
	"github.com/rowcall/rowcall/internal/logs"
	"github.com/rowcall/rowcall/internal/model/media/fetch"
	"github.com/rowcall/rowcall/internal/model/router"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/queue/pubsub"
)

// A Builder makes one function's handler.
type Builder func(*Deployment, context.Context) (http.Handler, error)

// Lazy returns a handler that is built at its first request, so that an instance connects only
// to what its own function needs. A build that fails is tried again at the next request.
func Lazy(build Builder) http.HandlerFunc {
	log, built := logs.New(os.Stdout), make(chan http.Handler, 1)
	built <- nil
	return func(w http.ResponseWriter, r *http.Request) {
		var err error
		handler := <-built
		if handler == nil {
			handler, err = start(context.WithoutCancel(r.Context()), log, build)
		}
		built <- handler
		if err != nil {
			log.ErrorContext(r.Context(), "cannot start", "error", err)
			http.Error(w, "rowcall cannot start; its log says why", http.StatusInternalServerError)
			return
		}
		handler.ServeHTTP(w, r)
	}
}

func start(ctx context.Context, log *slog.Logger, build Builder) (http.Handler, error) {
	config, err := LoadConfig(env.ToMap(os.Environ()))
	if err != nil {
		return nil, err
	}
	store, err := firestore.Open(ctx, config.Project, config.Database)
	if err != nil {
		return nil, err
	}
	handler, err := build(&Deployment{Config: config, Log: log, Ledger: ledger.New(store, time.Duration(config.RetentionDays)*24*time.Hour)}, ctx)
	if err != nil {
		_ = store.Close()
		return nil, err
	}
	return logs.Traced(config.Project, handler), nil
}

// Ingest is the [Builder] of the ingest function.
func (d *Deployment) Ingest(ctx context.Context) (http.Handler, error) {
	client, publisher, err := d.sheetsAndQueue(ctx, d.IngestSheets)
	if err != nil {
		return nil, err
	}
	return d.NewIngest(client, publisher).Handler(), nil
}

// Process is the [Builder] of the process function.
func (d *Deployment) Process(ctx context.Context) (http.Handler, error) {
	publisher, err := d.publisher(ctx)
	if err != nil {
		return nil, err
	}
	return queue.Push(d.Log, d.NewProcess(&router.Router{}, fetch.Config{Drive: auth.Drive}, publisher).Receive), nil
}

// Writeback is the [Builder] of the writeback function.
func (d *Deployment) Writeback(ctx context.Context) (http.Handler, error) {
	client, publisher, err := d.sheetsAndQueue(ctx, d.WritebackSheets)
	if err != nil {
		return nil, err
	}
	return queue.Push(d.Log, d.NewWriteback(client, publisher).Handle), nil
}

func (d *Deployment) sheetsAndQueue(ctx context.Context, complete func(sheets.Config) sheets.Config) (*sheets.Client, queue.Publisher, error) {
	config, err := auth.Sheets(ctx)
	if err != nil {
		return nil, nil, err
	}
	client, err := sheets.New(ctx, complete(config))
	if err != nil {
		return nil, nil, err
	}
	publisher, err := d.publisher(ctx)
	return client, publisher, err
}

func (d *Deployment) publisher(ctx context.Context) (queue.Publisher, error) {
	topics, err := cloudpubsub.NewClient(ctx, d.Project)
	if err != nil {
		return nil, fmt.Errorf("connect to Pub/Sub: %w", err)
	}
	return pubsub.New(topics, pubsub.Topics{Rows: d.TopicRows, Wake: d.TopicWake, TopUp: d.TopicTopUp}), nil
}
