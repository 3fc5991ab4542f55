package local

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"github.com/rowcall/rowcall/internal/auth"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/firestore"
	"github.com/rowcall/rowcall/internal/ledger/sqlite"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/router"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// An Environment gives one command the services that this machine is set up for.
// Each is opened when first asked for, so a command needs credentials only for what it uses.
type Environment struct {
	Log *slog.Logger
	// Reader is the person at the terminal.
	words.Reader
	// AllowedFolders are links to the Drive folders that a job in a rowcall tab may read.
	AllowedFolders []string
	// Fetches is whether the command may read files.
	Fetches bool
	// Overrides take the place of what each job says.
	Overrides job.Overrides
	// Pipe is where a job's rows come from if its sheet is [job.StandardInput].
	Pipe Pipe
	// ChatTransport takes the place of the network for a fork's chat clients, since OpenAI's address is fixed.
	ChatTransport http.RoundTripper

	filings map[*job.Job]ledger.Filing
	store   ledger.Store
	sheets  *sheets.Client
	models  router.Router
	fetcher media.Fetcher

	pictures pictures
}

// Close closes the ledger, if it was opened.
func (e *Environment) Close() error {
	if e.store == nil {
		return nil
	}
	e.ForgetPipe()
	return e.store.Close()
}

// StateFolder is ROWCALL_STATE, or rowcall's part of the user's state folder.
func StateFolder() string {
	return cmp.Or(os.Getenv("ROWCALL_STATE"), filepath.Join(xdg.StateHome, "rowcall"))
}

// Ledger returns the ledger in the [StateFolder].
func (e *Environment) Ledger() (*ledger.Ledger, error) {
	if e.store == nil {
		store, err := sqlite.Open(filepath.Join(StateFolder(), "ledger.db"))
		if err != nil {
			return nil, err
		}
		e.store = store
		if err := ledger.New(store, ledger.DefaultRetention).Refile(context.Background(), currentID); err != nil {
			return nil, err
		}
	}
	return ledger.New(e.store, ledger.DefaultRetention), nil
}

// DeployedLedger opens a deployment's ledger, which the command then uses in place of this machine's.
func (e *Environment) DeployedLedger(ctx context.Context, project, database string) (*ledger.Ledger, error) {
	store, err := firestore.Open(ctx, project, database)
	if err != nil {
		return nil, problem.New(problem.Credentials, "local.no_firestore_login", "%v; run `gcloud auth application-default login`", words.Of(err))
	}
	e.store = store
	return e.Ledger()
}

// Sheets returns the one client that paces all of this process's Sheets requests.
func (e *Environment) Sheets(ctx context.Context) (*sheets.Client, error) {
	if e.sheets != nil {
		return e.sheets, nil
	}
	config, err := auth.Sheets(ctx)
	if err != nil {
		return nil, err
	}
	config.Log, config.Reads = e.Log, sheets.AccountQuota
	e.sheets, err = sheets.New(ctx, config)
	return e.sheets, err
}

// SheetsRequests counts the Sheets requests so far, by method.
func (e *Environment) SheetsRequests() map[string]int {
	if e.sheets == nil {
		return nil
	}
	return e.sheets.Requests()
}

// Services returns all that a run needs to work on a source. A job whose provider is not set up is refused when it is run.
func (e *Environment) Services(source Source) (Services, error) {
	services, err := e.FreeServices(source)
	services.Model, services.Fetcher = &e.models, e.Fetcher()
	return services, err
}

// FreeServices returns those for a run that buys nothing, and so needs no key.
func (e *Environment) FreeServices(source Source) (Services, error) {
	l, err := e.Ledger()
	if err != nil {
		return Services{}, err
	}
	return Services{Ledger: l.Filed(source.Filing), Open: source.Open, Log: e.Log, Reader: e.Reader}, nil
}
