package sheets

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// A pin is the id of a short-lived piece of developer metadata on a row. It follows the row
// through sorts, inserts and moves, and a write through it lands wherever the row is then.
// No id is used twice, nor a pin for another batch once a write through it has failed, so
// a late write through a deleted pin lands nowhere.
//
// Where protection keeps Sheets from taking a pin, or a write through one, a negative pin stands
// for the row's number. It follows nothing, so any move of rows is to it as a cut and paste.
type pin int64

func (p pin) byNumber() bool { return p < 0 }
func (p pin) number() int    { return int(-p) - 1 }

const (
	pinKey = "rowcall"
	// maxPins fits in a tab's 30,000 characters of metadata, with room for other tools' own.
	maxPins = 2500
	// fewPins is the room below which a large run is slow.
	fewPins = 500
)

// A room is how many pins Sheets last took at once, when it would not take all.
type room struct {
	pins    int
	foundAt time.Time
}

// allows returns how many pins to try. Trying too many costs a request, so it does that only once a minute.
func (r room) allows() int {
	if time.Since(r.foundAt) < time.Minute {
		return r.pins
	}
	return maxPins
}

// A pinSet is the pins of a batch that met no trouble, by the rows that they are on in a reading.
type pinSet struct {
	known *grid.Grid
	byRow map[int]pin
}

func (s pinSet) has(known *grid.Grid, rows []int) bool {
	return s.known == known && !slices.ContainsFunc(rows, func(row int) bool { return s.byRow[row] == 0 })
}

func newTag() string { return cryptorand.Text()[:3] }

// pinRows sees that each row has a pin, and returns the set that they are in. A tab that
// is read whole anyway costs no more to read with further pins, so there it pins ahead.
func (a *application) pinRows(ctx context.Context, rows []int, room int) (_ pinSet, err error) {
	set, whole := a.reusable, readWhole(a.Known)
	if a.reusable = (pinSet{}); !set.has(a.Known, rows) || !whole && len(set.byRow) > 2*len(rows) {
		all := slices.Clone(rows)
		if below := a.Known.From(slices.Max(rows) + 1); whole {
			for _, row := range below[:max(0, min(len(below), a.Ahead, room-len(rows)))] {
				all = append(all, row.Index)
			}
		}
		if err = a.replacePins(ctx, all); err != nil {
			return set, err
		}
		set = pinSet{known: a.Known, byRow: make(map[int]pin, len(all))}
		for i, row := range all {
			set.byRow[row] = a.pins[i]
		}
	}
	a.pins, a.places = make([]pin, len(rows)), make(map[pin]int, len(rows))
	for i, row := range rows {
		a.pins[i], a.places[set.byRow[row]] = set.byRow[row], row
	}
	return set, nil
}

// replacePins replaces the book's pins with one for each row.
func (a *application) replacePins(ctx context.Context, rows []int) error {
	var wanted []int // the positions in rows that get a real pin
	a.pins = make([]pin, len(rows))
	for i, row := range rows {
		if a.pins[i] = pin(-row - 1); !a.avoidLocks || !lockedWithin(a.Known, row, a.Known.Width) {
			wanted = append(wanted, i)
		} else if i > 0 {
			a.noteOnce("sheets.by_number", "Sheets does not let rowcall follow a row that has a protected cell, so it writes by row number, "+
				"and undoes a write that meets a sort; for the full guarantee, find the protected range and %s", a.unprotect())
		}
	}
	var deletions []*api.Request
	switch {
	case !a.disarmed:
		deletions = append(deletions, deleteMetadata(&api.DeveloperMetadataLookup{MetadataKey: pinKey}))
	case a.pinned || len(wanted) > 0: // a try whose reply is lost leaves some too
		deletions = append(deletions, deleteMetadata(a.ownPins()))
	}
	hadPins, tried := a.pinned, 0
	a.pinned = true
	err := a.update(ctx, func() []*api.Request {
		tried++
		requests := slices.Clone(deletions)
		first := 1 + rand.N(pin(math.MaxInt32-len(rows))) //nolint:gosec // ids are not secrets
		for _, i := range wanted {
			a.pins[i] = first + pin(i)
			place := &api.DeveloperMetadataLocation{DimensionRange: dimension(a.Known.ID, "ROWS", rows[i], 1)}
			requests = append(requests, createMetadata(int64(a.pins[i]), pinKey, a.tag, place))
		}
		return requests
	})
	switch {
	case err == nil:
		a.pinned, a.disarmed = len(wanted) > 0, true
	case refused(err) && tried == 1:
		a.pinned = hadPins
	}
	if f, ok := errors.AsType[*failure](err); ok && f.kind == createKind && len(wanted) > 0 {
		return a.afterPinRefusal(ctx, rows, wanted[min(max(f.part-len(deletions), 0), len(wanted)-1)], err)
	}
	if a.shrinks(err) {
		return errRepin
	}
	return err
}

func (b *book) Release(ctx context.Context) error {
	if !b.pinned {
		return nil
	}
	return b.unpin(ctx, b.ownPins())
}

func (b *book) Disarm(ctx context.Context) error {
	return b.unpin(ctx, &api.DeveloperMetadataLookup{MetadataKey: pinKey})
}

// unpin deletes pins, the book's own among them, in one request with any others.
func (b *book) unpin(ctx context.Context, pins *api.DeveloperMetadataLookup, others ...*api.Request) error {
	b.reusable = pinSet{}
	err := b.update(ctx, func() []*api.Request { return append([]*api.Request{deleteMetadata(pins)}, others...) })
	b.pinned = b.pinned && err != nil
	return err
}

func (b *book) ownPins() *api.DeveloperMetadataLookup {
	return &api.DeveloperMetadataLookup{MetadataKey: pinKey, MetadataValue: b.tag}
}

func (p pin) filter() *api.DataFilter {
	return &api.DataFilter{DeveloperMetadataLookup: &api.DeveloperMetadataLookup{MetadataId: int64(p)}}
}
