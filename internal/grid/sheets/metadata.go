package sheets

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	api "google.golang.org/api/sheets/v4"
)

const (
	visibility = "DOCUMENT"
	createKind = "createDeveloperMetadata"
)

// update makes a batch that is safe to send again, building its requests anew each time.
func (b *book) update(ctx context.Context, requests func() []*api.Request) error {
	return b.retry(ctx, func() error { return b.updateOnce(ctx, requests()) })
}

// updateOnce makes a batch at most once. It does not rely on Sheets allowing a deletion that
// matches nothing, or an id to be deleted and created in one batch: if Sheets refuses either,
// it leaves that deletion out, or makes it first. A failure's part counts the requests as given.
func (b *book) updateOnce(ctx context.Context, requests []*api.Request) error {
	for left := slices.Clone(requests); len(left) > 0; {
		refusal := b.sendBatch(ctx, left)
		f, ok := errors.AsType[*failure](refusal)
		if !ok || f.part < 0 || f.part >= len(left) {
			return refusal
		}
		blamed := left[f.part]
		f.part = slices.Index(requests, blamed)
		at := slices.IndexFunc(left, func(r *api.Request) bool { return deletes(r) && (r == blamed || freesID(r, blamed)) })
		if at < 0 {
			return refusal
		}
		found, err := b.search(ctx, left[at].DeleteDeveloperMetadata.DataFilter.DeveloperMetadataLookup)
		switch {
		case err != nil:
			return fmt.Errorf("look into a refusal: %w", err)
		case deletes(blamed) == (len(found) > 0): // the deletion was not the trouble
			return refusal
		case !deletes(blamed):
			if err := b.updateOnce(ctx, left[at:at+1]); err != nil {
				return err
			}
		}
		left = slices.Delete(left, at, at+1)
	}
	return nil
}

func deletes(r *api.Request) bool { return r.DeleteDeveloperMetadata != nil }

func freesID(deletion, creation *api.Request) bool {
	return creation.CreateDeveloperMetadata != nil &&
		creation.CreateDeveloperMetadata.DeveloperMetadata.MetadataId == deletion.DeleteDeveloperMetadata.DataFilter.DeveloperMetadataLookup.MetadataId
}

func (b *book) sendBatch(ctx context.Context, requests []*api.Request) error {
	if err := b.awaitQuota(ctx, writing); err != nil {
		return err
	}
	return b.postBatch(ctx, requests)
}

// postBatch sends a batch whose quota has been waited for.
func (b *book) postBatch(ctx context.Context, requests []*api.Request) error {
	_, err := send(ctx, b, writing, "batchUpdate", func(ctx context.Context) (*api.BatchUpdateSpreadsheetResponse, error) {
		return b.service.BatchUpdate(b.id, &api.BatchUpdateSpreadsheetRequest{Requests: requests}).Fields("spreadsheetId").Context(ctx).Do()
	})
	return err
}

func (b *book) search(ctx context.Context, lookup *api.DeveloperMetadataLookup) (found []*api.DeveloperMetadata, err error) {
	request := &api.SearchDeveloperMetadataRequest{DataFilters: []*api.DataFilter{{DeveloperMetadataLookup: lookup}}}
	reply, err := repeatable(ctx, b, "developerMetadata.search", func(ctx context.Context) (*api.SearchDeveloperMetadataResponse, error) {
		return b.service.DeveloperMetadata.Search(b.id, request).Fields("matchedDeveloperMetadata(developerMetadata)").Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	for _, match := range reply.MatchedDeveloperMetadata {
		if match.DeveloperMetadata != nil {
			found = append(found, match.DeveloperMetadata)
		}
	}
	return found, nil
}

// metadataID is the id that every writer gives to the metadata with a name.
func metadataID(name string) int64 { return int64(crc32.ChecksumIEEE([]byte(name))>>2) + 1 }

func createMetadata(id int64, key, value string, location *api.DeveloperMetadataLocation) *api.Request {
	return &api.Request{CreateDeveloperMetadata: &api.CreateDeveloperMetadataRequest{DeveloperMetadata: &api.DeveloperMetadata{
		MetadataId: id, MetadataKey: key, MetadataValue: value, Visibility: visibility, Location: location,
	}}}
}

func deleteMetadata(lookup *api.DeveloperMetadataLookup) *api.Request {
	return &api.Request{DeleteDeveloperMetadata: &api.DeleteDeveloperMetadataRequest{DataFilter: &api.DataFilter{DeveloperMetadataLookup: lookup}}}
}

// CheckWrite learns whether the account may edit a spreadsheet, by deleting metadata that none has.
func (c *Client) CheckWrite(ctx context.Context, spreadsheet string) error {
	return c.open(spreadsheet).unpin(ctx, &api.DeveloperMetadataLookup{MetadataKey: "rowcall-check"})
}
