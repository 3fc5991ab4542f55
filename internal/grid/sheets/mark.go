package sheets

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// A mark is the spreadsheet's metadata under an id that the job fixes. Creating an id that is taken
// fails its whole request, so of two ledgers only one succeeds. Its key is markKey and the ledger's
// name; its value is the format's version and the expiry in Unix seconds.
const (
	markKey     = "rowcall-job "
	markVersion = 1
	markTries   = 3
)

var errMarkChanges = errors.New("the job's mark keeps changing")

// markID differs between spreadsheets, so that a copy made during a run is free at once.
func (b *book) markID(mark grid.Mark) int64 { return metadataID(markKey + b.id + " " + mark.Job) }

func (b *book) ownMark(mark grid.Mark) *api.DeveloperMetadataLookup {
	return &api.DeveloperMetadataLookup{MetadataId: b.markID(mark), MetadataKey: markKey + mark.Ledger}
}

// Mark implements [grid.Marker].
func (b *book) Mark(ctx context.Context, mark grid.Mark) (grid.Mark, error) {
	old, vacancies := b.ownMark(mark), 0
	create := createMetadata(old.MetadataId, old.MetadataKey, fmt.Sprint(markVersion, mark.Until.Unix()), &api.DeveloperMetadataLocation{Spreadsheet: true})
	for range markTries {
		refusal := b.update(ctx, func() []*api.Request { return []*api.Request{deleteMetadata(old), create} })
		if httpStatus(refusal) != http.StatusBadRequest {
			return mark, refusal
		}
		found, err := b.search(ctx, &api.DeveloperMetadataLookup{MetadataId: old.MetadataId})
		if err != nil {
			return grid.Mark{}, err
		}
		if len(found) == 0 { // its run has just ended, or the id was never the trouble
			if vacancies++; vacancies == markTries {
				return grid.Mark{}, noRoom(refusal)
			}
			continue
		}
		standing, err := decodeMark(found[0])
		if err != nil || standing.Ledger != mark.Ledger && time.Now().Before(standing.Until) {
			return standing, err
		}
		// With its value, so that a mark that has been renewed since is not deleted.
		old = &api.DeveloperMetadataLookup{MetadataId: old.MetadataId, MetadataKey: found[0].MetadataKey, MetadataValue: found[0].MetadataValue}
	}
	return grid.Mark{}, errMarkChanges
}

// Unmark implements [grid.Marker].
func (b *book) Unmark(ctx context.Context, mark grid.Mark) error {
	if b.pinned { // which saves Release its request
		return b.unpin(ctx, b.ownPins(), deleteMetadata(b.ownMark(mark)))
	}
	return b.update(ctx, func() []*api.Request { return []*api.Request{deleteMetadata(b.ownMark(mark))} })
}

// decodeMark reads the expiry of any version: later ones may only add fields after it.
func decodeMark(m *api.DeveloperMetadata) (grid.Mark, error) {
	var version, until int64
	ledger, ours := strings.CutPrefix(m.MetadataKey, markKey)
	if _, err := fmt.Sscan(m.MetadataValue, &version, &until); !ours || err != nil {
		return grid.Mark{}, problem.New(problem.BadSheet, "sheets.mark_taken", "other developer metadata has the id %d, which rowcall needs for this job; "+
			"rename the job's receipt column, in the sheet and with receipt_column", m.MetadataId)
	}
	return grid.Mark{Ledger: ledger, Until: time.Unix(until, 0)}, nil
}
