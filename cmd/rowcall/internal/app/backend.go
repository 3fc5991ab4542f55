package app

import (
	"context"
	"sync"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/demo"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
)

// A backend is what a job runs on: this machine's services, or the sample's stand-ins.
type backend interface {
	source(ctx context.Context, j *job.Job) (local.Source, error)
	// freeServices have no model, and so need no key.
	freeServices(source local.Source) (local.Services, error)
	services(ctx context.Context, source local.Source, j *job.Job) (local.Services, error)
}

// A machine gives each request an environment of its own, with one ledger and one Sheets client among them.
type machine struct {
	keys *keys

	mu     sync.Mutex
	root   *local.Environment // owns the ledger
	shared *local.Environment // has the Sheets client too; nil until it is needed
}

func newMachine(env *local.Environment, chain keychain, store *store) *machine {
	return &machine{root: env, keys: &keys{chain: chain, store: store, kept: map[string]string{}}}
}

// environment opens the ledger only now, so that the sample leaves nothing behind.
func (m *machine) environment(ctx context.Context, withSheets bool) (*local.Environment, error) {
	if withSheets {
		m.keys.load()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shared == nil {
		if _, err := m.root.Ledger(); err != nil {
			return nil, err
		}
		m.shared = m.root.Fork()
	}
	if withSheets {
		if _, err := m.shared.Sheets(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
	}
	return m.shared.Fork(), nil
}

// changeAccount has Sheets and Drive look for their credentials again.
func (m *machine) changeAccount() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shared = nil
}

func (m *machine) source(ctx context.Context, j *job.Job) (local.Source, error) {
	sheet, _ := job.ParseSource(j.Sheet)
	env, err := m.environment(ctx, sheet.Spreadsheet != "")
	if err != nil {
		return local.Source{}, err
	}
	source, err := env.Source(ctx, j, "")
	source.Fetcher = env.Fetcher()
	return source, err
}

func (m *machine) freeServices(source local.Source) (local.Services, error) {
	env, err := m.environment(context.Background(), false)
	if err != nil {
		return local.Services{}, err
	}
	services, err := env.FreeServices(source)
	services.Fetcher = source.Fetcher
	return services, err
}

func (m *machine) services(ctx context.Context, source local.Source, j *job.Job) (local.Services, error) {
	env, err := m.environment(ctx, false)
	if err != nil {
		return local.Services{}, err
	}
	defer m.keys.hold()()
	if _, err := env.Provider(ctx, j); err != nil { // it keeps the key that it finds now
		return local.Services{}, err
	}
	services, err := env.Services(source)
	services.Fetcher = source.Fetcher
	return services, err
}

type standIns struct{ *demo.Show }

func (s standIns) source(context.Context, *job.Job) (local.Source, error) { return s.Source(), nil }

func (s standIns) freeServices(local.Source) (local.Services, error) { return s.Services(), nil }

func (s standIns) services(context.Context, local.Source, *job.Job) (local.Services, error) {
	return s.Services(), nil
}
