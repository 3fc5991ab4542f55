// Package sheets is the [grid.Book] on Google Sheets: it stays within the quota, explains
// errors, and lands each write on the right row although the API offers no precondition.
package sheets

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"
	"google.golang.org/api/option"
	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// Scope is the only OAuth scope that rowcall needs for Sheets.
const Scope = api.SpreadsheetsScope

// Google gives up on a request after 180 s, so no write is still pending after this.
const requestTimeout = 190 * time.Second

// Config sets up a [Client].
type Config struct {
	HTTP     *http.Client // required; it adds any credentials
	Endpoint string       // empty for Google's
	Account  string       // whom a spreadsheet must be shared with, if known
	Log      *slog.Logger

	// Reads is this client's part of the account's reads a minute.
	Reads int
	// Writes is its part of the writes; 0 for [AccountQuota].
	Writes int
	// Shared keeps each book to three fifths of the reads, and all of one spreadsheet's books to
	// seven eighths, so that a small job need not queue behind a large one.
	Shared bool
}

// A Client talks to Sheets for one account. It is safe for concurrent use.
type Client struct {
	config  Config
	service *api.SpreadsheetsService
	reads   window
	evenly  *rate.Limiter // of reads, while many spreadsheets share them
	writes  *rate.Limiter
	health  *health

	mu       sync.Mutex
	requests map[string]int
	shares   map[string]*share // by spreadsheet
}

// New returns a client. It makes no request.
func New(ctx context.Context, config Config) (*Client, error) {
	client := *config.HTTP
	client.Transport = gridTransport{cmp.Or(client.Transport, http.DefaultTransport)}
	options := []option.ClientOption{option.WithHTTPClient(&client)}
	if config.Endpoint != "" {
		options = append(options, option.WithEndpoint(strings.TrimSuffix(config.Endpoint, "/")+"/"))
	}
	service, err := api.NewService(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("set up the Sheets client: %w", err)
	}
	parts := 4
	if config.Shared {
		parts = 7
	}
	return &Client{
		config: config, service: service.Spreadsheets, requests: map[string]int{}, shares: map[string]*share{}, health: newHealth(),
		reads:  make(window, config.Reads),
		evenly: rate.NewLimiter(rate.Limit(config.Reads)/rate.Limit(quotaSpan.Seconds()), max(1, config.Reads/6)),
		writes: spread(cmp.Or(config.Writes, AccountQuota), parts),
	}, nil
}

// Open returns a book for one spreadsheet. It makes no request.
func (c *Client) Open(spreadsheet string) grid.Book { return c.open(spreadsheet) }

func (c *Client) open(spreadsheet string) *book {
	return &book{Client: c, id: spreadsheet, pace: bookPace(c.config.Reads, c.config.Shared), tag: newTag(), checkboxes: checkboxRules{}, noted: map[string]bool{}}
}

// Requests counts the requests sent so far, by method.
func (c *Client) Requests() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.requests)
}

type book struct {
	*Client
	id   string
	pace *rate.Limiter // of its own reads

	checkboxes checkboxRules

	tag          string          // the value of this book's pins
	room         room            // for pins
	pinned       bool            // some may be in the spreadsheet
	reusable     pinSet          // those that the next batch may use
	disarmed     bool            // other writers' pins have been deleted
	avoidLocks   bool            // Sheets refuses a pin or a null on a row with a protected cell
	protected    *grid.Grid      // the reading that has been given all of its tab's protections
	computed     bool            // a reading with no results has proved too little
	noFormats    bool            // Sheets has refused to format cells for dates
	noEmptyWrite bool            // Sheets has refused a write of no cells, or given it no echo
	noted        map[string]bool // the notes that a book gives only once
	proven       bool            // a null has been seen to leave a cell alone
	broken       error           // a null has been seen not to

	// pendingUndo is set while a write is known to have met an edit. It tells a watcher so once.
	pendingUndo atomic.Pointer[sync.Once]
}

// send makes one request, whose quota has been waited for.
func send[T any](ctx context.Context, b *book, kind access, method string, do func(context.Context) (T, error)) (reply T, err error) {
	ctx, stop := b.watched(ctx)
	defer stop()
	if err := gaveUp(ctx); err != nil {
		return reply, err
	}
	b.mu.Lock()
	b.requests[method]++
	b.mu.Unlock()

	timed, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	start, end := time.Now(), b.health.begin(method)
	reply, err = do(timed)
	log := b.config.Log.With("method", method, "spreadsheet", b.id, "latency_ms", time.Since(start).Milliseconds())
	if err == nil {
		end(answered)
		log.InfoContext(ctx, "sheets request")
		return reply, nil
	}
	failure := asFailure(method, err, time.Now())
	switch {
	case gaveUp(ctx) != nil:
		end(failed)
		err = errGaveUp
	case ctx.Err() != nil:
		end(withdrawn)
	case failure.passing():
		end(failed)
	default:
		end(answered)
	}
	if failure.status == http.StatusTooManyRequests {
		log = log.With("quota", failure.quota, "account", b.config.Account)
	}
	log.WarnContext(ctx, "sheets request failed", "status", failure.status)
	if p := explain(err, kind, b.id, b.config.Account); p != nil {
		return reply, p
	}
	return reply, failure
}

// repeatable makes a read, which is safe to send again, until it succeeds or is refused.
func repeatable[T any](ctx context.Context, b *book, method string, do func(context.Context) (T, error)) (reply T, err error) {
	err = b.retry(ctx, func() (err error) {
		if err = b.awaitQuota(ctx, reading); err == nil {
			reply, err = send(ctx, b, reading, method, do)
		}
		return err
	})
	return reply, err
}

// retry repeats an operation while Sheets fails in a way that passes.
func (b *book) retry(ctx context.Context, operation func() error) error {
	ctx, stop := b.watched(ctx)
	defer stop()
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		err := operation()
		if f, ok := err.(*failure); err != nil && (!ok || !f.passing()) { //nolint:errorlint // a wrapped failure has had its retries
			return none, backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithMaxTries(6), backoff.WithBackOff(growingPause(16*time.Second)))
	return err
}

func growingPause(longest time.Duration) backoff.BackOff {
	return &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: longest}
}
