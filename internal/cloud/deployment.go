// Package cloud wires each of the three functions to Firestore, Pub/Sub, and Sheets or the models.
package cloud

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/functions/writeback"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media/fetch"
	"github.com/rowcall/rowcall/internal/queue"
)

// IngestReads is ingest's part of the default quota of reads a minute.
// It and writeback are one account, each on one instance, and writeback has the rest.
const IngestReads = 25

// HandoverMargin is what writeback leaves of its function's time when its session ends: enough
// to begin a last write, to check and undo it, to delete the pins and to wake a successor.
const HandoverMargin = writeback.SessionOverrun + sheets.MaxWriteTime + partingTime

const (
	partingTime = 20 * time.Second
	// minSession outlasts a wait for a minute's Sheets quota, so that every session gets something done.
	minSession = 2 * time.Minute
)

// A Deployment is what all three functions start from.
type Deployment struct {
	Config
	Log    *slog.Logger
	Ledger *ledger.Ledger
}

// IngestSheets completes the settings of ingest's Sheets client.
func (d *Deployment) IngestSheets(config sheets.Config) sheets.Config {
	config.Account, config.Log, config.Shared = cmp.Or(d.Account, config.Account), d.Log, true
	config.Reads = d.SheetsReads * IngestReads / sheets.AccountQuota
	return config
}

// WritebackSheets completes the settings of writeback's Sheets client, which has all the quota that ingest leaves.
func (d *Deployment) WritebackSheets(config sheets.Config) sheets.Config {
	config = d.IngestSheets(config)
	config.Reads, config.Writes = d.SheetsReads-config.Reads, d.SheetsWrites
	return config
}

// NewIngest returns ingest under the operator's policy.
func (d *Deployment) NewIngest(client *sheets.Client, publisher queue.Publisher) *ingest.Function {
	reads := sheets.SpreadsheetReads(d.WritebackSheets(sheets.Config{}).Reads, true)
	return &ingest.Function{Ledger: d.Ledger, Queue: publisher, Open: client.Open, Log: d.Log, Language: d.Language, RunReads: reads, Policy: &ingest.Policy{
		Spreadsheets: d.AllowedSpreadsheets, Models: d.AllowedModels, Prices: d.Prices, MaxRunBudget: d.MaxRunBudget, Paused: d.Paused,
		Providers: d.AllowedProviders, Locations: d.AllowedLocations,
		Folders: d.AllowedFolders, ReadsWeb: len(d.AllowedHosts) > 0,
		DailyBudget: d.DailyBudget, Caller: d.Caller, ProcessInstances: d.ProcessInstances,
	}}
}

// NewProcess returns one instance of process, which reads no local file and only the operator's hosts.
func (d *Deployment) NewProcess(client model.Client, files fetch.Config, publisher queue.Publisher) *process.Function {
	files.Deployed, files.Hosts = true, d.AllowedHosts
	return &process.Function{Ledger: d.Ledger, Model: client, Fetcher: fetch.New(files), Queue: publisher, Log: d.Log, Account: cmp.Or(d.Account, d.Project)}
}

// NewWriteback returns writeback, which hands over before the function's timeout.
func (d *Deployment) NewWriteback(client *sheets.Client, publisher queue.Publisher) *writeback.Function {
	return &writeback.Function{
		Ledger: d.Ledger, Queue: publisher, Open: client.Open, Log: d.Log,
		MaxSession: d.FunctionTimeout - HandoverMargin, DailyBudget: d.DailyBudget,
	}
}
