package process

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	// maxFetches is how often a row's files are asked for before it fails. The fetcher retries each request too.
	maxFetches = 3
	// countTimeout allows for sending the largest file.
	countTimeout = time.Minute
	// keptCounts is more than a run has tickets open.
	keptCounts = 2 * ledger.MaxWindow
)

// rowFiles are the files of a task's request, once they have been read and counted.
type rowFiles struct {
	files  [][]media.File
	digest string
	tokens price.FileTokens
	held   int64 // bytes of [FileMemory]
}

// readFiles fetches and counts the request's files while valid lasts, and reports whether a call is to be made with them.
// If not, it has ended the ticket for free, or left it to expire.
func (t *task) readFiles(ctx, valid context.Context) (ready bool, err error) {
	claim := t.message.Claim
	calls, now, err := t.Ledger.Calls(valid, t.message.Ref.Spreadsheet, []table.AnswerKey{claim.Ticket.Key})
	stored := &ledger.Call{} // it only saves work, so it may be missing
	if err == nil {
		if stored = &calls[0]; stored.Review(claim, now).Phase == ledger.Finished {
			return false, nil
		}
	}

	if err = t.fetchFiles(valid); err == nil {
		if stored.Holds(claim, t.digest) {
			return false, t.endUncalled(ctx, valid, ledger.Reading{Digest: t.digest})
		}
		err = t.countFiles(valid)
	}
	worst := t.message.Rate.WorstWith(t.message.Request, t.tokens, claim.MaxOutputTokens)
	switch fault, cause := media.FaultIn(err), problem.From(err); {
	case valid.Err() != nil:
		return false, nil
	case fault != nil:
		t.Log.WarnContext(ctx, "file not read", "spreadsheet", t.message.Ref.Spreadsheet, "run", claim.Run, "cause", fault.Message.ID)
		return false, t.endUncalled(ctx, valid, ledger.Reading{Fault: &fault.Message})
	case cause != nil:
		return false, t.stopRun(ctx, t.message, cause)
	case err != nil:
		return false, err
	case claim.Budget > 0 && worst > claim.Budget: // waiting for a ticket would stop every run at this row
		fault := words.New("call.files_over_budget", "the row's files may cost up to $%.4f, which is more than the job's whole budget; raise budget, or shorten them", worst)
		return false, t.endUncalled(ctx, valid, ledger.Reading{Fault: &fault})
	case worst > claim.Ticket.Reserved:
		return false, t.endUncalled(ctx, valid, ledger.Reading{Needs: worst})
	}
	return true, nil
}

// fetchFiles fails the row, rather than hold up the run, if its files keep failing to come.
func (t *task) fetchFiles(ctx context.Context) (err error) {
	if t.Fetcher == nil {
		return problem.New(problem.NotAllowed, "files.no_fetcher", "this rowcall is not set up to read files; take the column out of the job's files")
	}
	for pause, tries := newPause(), 1; ; tries++ {
		t.files, err = t.fetch(ctx)
		switch {
		case err == nil && slices.ContainsFunc(t.files, func(files []media.File) bool { return len(files) == 0 }):
			return &media.Fault{Message: words.New("call.names_no_file", "a cell that is read as files names none; put a link or a path there")}
		case err == nil:
			t.digest = digestOf(t.files)
			return nil
		case ctx.Err() != nil, media.FaultIn(err) != nil, problem.From(err) != nil:
			return err
		case tries == maxFetches:
			return &media.Fault{Message: words.New("call.files_failing", "the row's files could not be fetched just now; run again later")}
		}
		_ = gax.Sleep(ctx, pause.NextBackOff())
	}
}

func digestOf(cells [][]media.File) string {
	sum := sha256.New()
	for i, files := range cells {
		for _, file := range files {
			_, _ = fmt.Fprintln(sum, i, file.Kind, file.Digest)
		}
	}
	return base64.RawURLEncoding.EncodeToString(sum.Sum(nil))
}

func (t *task) countFiles(ctx context.Context) error {
	for _, file := range slices.Concat(t.files...) {
		tokens, err := t.count(ctx, file)
		if err != nil {
			return err
		}
		if t.tokens.All += tokens; file.Kind == media.Audio {
			t.tokens.Audio += tokens
		}
	}
	return nil
}

// count returns the most tokens that a file can be billed as.
func (t *task) count(ctx context.Context, file media.File) (int, error) {
	key := countKey{t.message.Request.Route(), file.Digest}
	if tokens, known := t.counts.get(key); known {
		return tokens, nil
	}
	for pause, faults := newPause(), 0; ctx.Err() == nil; {
		timed, cancel := context.WithTimeout(ctx, countTimeout)
		result := t.Model.Count(timed, key.route, file)
		cancel()
		if result.Class == model.Failed {
			faults++
		}
		switch {
		case result.Class == model.Answered:
			t.counts.put(key, result.InputTokens)
			return result.InputTokens, nil
		case result.Class == model.Stopped:
			return 0, result.Stop
		case result.Class == model.Rejected, faults == maxFaults:
			return 0, &media.Fault{Message: result.Cause}
		}
		_ = gax.Sleep(ctx, max(result.RetryAfter, pause.NextBackOff()))
	}
	return 0, ctx.Err()
}

// endUncalled ends the ticket with what its reading found, as soon as no other ticket's call is under way.
func (t *task) endUncalled(ctx, valid context.Context, reading ledger.Reading) error {
	t.files = nil
	t.keep(0)
	for pause := newPause(); valid.Err() == nil; _ = gax.Sleep(valid, pause.NextBackOff()) {
		busy := false
		err := t.update(ctx, t.Ledger.UpdateCall, ledger.LeaseTTL, func(call *ledger.Call, now time.Time) error {
			call.EndUncalled(t.message.Claim, reading, now)
			busy = call.Lease.Live(now)
			return nil
		})
		if err != nil || !busy {
			return err
		}
	}
	return nil
}

func newPause() backoff.BackOff {
	return &backoff.ExponentialBackOff{InitialInterval: time.Second / 2, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 8 * time.Second}
}

type countKey struct {
	route  job.Route
	digest string
}

// fileCounts saves counting a file again when its row comes back with a larger ticket.
type fileCounts struct {
	mu     sync.Mutex
	tokens map[countKey]int
}

func (c *fileCounts) get(key countKey) (tokens int, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tokens, known = c.tokens[key]
	return tokens, known
}

func (c *fileCounts) put(key countKey, tokens int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokens == nil || len(c.tokens) >= keptCounts {
		c.tokens = map[countKey]int{}
	}
	c.tokens[key] = tokens
}
