package sheets

import (
	"context"
	"errors"
	"slices"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

const (
	headerDrift = 10 // how far up or down to look for a header that has no pin
	locateTries = 3
	// freshFor is how long the requests that complete a reading may take. People go on typing meanwhile.
	freshFor = 3 * time.Second
)

var errMoving = errors.New("the rows keep moving")

// readRows reads the rows of some pins, of which the header's is the first, and some columns of all others.
func (a *application) readRows(ctx context.Context, pins []pin, c coverage, d detail) (*snapshot, error) {
	var (
		placed  []pin
		numbers []int
		filters []*api.DataFilter
	)
	for _, p := range pins {
		if p.byNumber() {
			numbers = append(numbers, p.number())
		} else {
			placed = append(placed, p)
		}
	}
	areas := append(c.areas(), grid.RowsAt(numbers)...)
	if pins[0].byNumber() && !c.whole {
		areas = append(areas, grid.Rows(max(0, a.Header-headerDrift), a.Header+headerDrift+1))
	}
	switch {
	case len(placed) == 0:
	case len(placed) == 1, c.whole: // any filter makes a reading say where pins are
		filters = append(filters, placed[0].filter())
	default:
		filters = append(filters, &api.DataFilter{DeveloperMetadataLookup: a.ownPins()})
	}
	for try := range locateTries {
		s, err := a.readWithin(ctx, a.Known.ID, d, areas, filters...)
		if err != nil {
			return nil, err
		}
		places, steady := s.pins, true
		if len(placed) > 0 && !slices.ContainsFunc(placed, func(p pin) bool { _, shown := s.pins[p]; return shown }) {
			if places, steady, err = a.searchPins(ctx, placed); err != nil {
				return nil, err
			}
			steady = steady && (len(areas) > 0 || onlyPinned(s, places))
		}
		fresh := !s.askedRules && (time.Since(s.taken) < freshFor || try > 0)
		if steady && (fresh || try == locateTries-1) {
			a.place(s, pins, places)
			return s, nil
		}
	}
	return nil, errMoving
}

// searchPins finds the pins that a reading did not show: they are gone, or Sheets leaves them out of readings.
// It reports whether they are where they were last seen, and so where they were during the reading.
func (a *application) searchPins(ctx context.Context, pins []pin) (places map[pin]int, steady bool, err error) {
	found, err := a.search(ctx, a.ownPins())
	if err != nil {
		return nil, false, err
	}
	places = map[pin]int{}
	for _, m := range found {
		if m.Location != nil && m.Location.DimensionRange != nil {
			places[pin(m.MetadataId)] = int(m.Location.DimensionRange.StartIndex)
		}
	}
	steady = !slices.ContainsFunc(pins, func(p pin) bool { row, left := places[p]; return left && row != a.places[p] })
	a.places = places
	return places, steady, nil
}

// onlyPinned reports whether each row of a reading is one that a pin is on. If not, rows have moved and moved back.
func onlyPinned(s *snapshot, places map[pin]int) bool {
	pinned := map[int]bool{}
	for _, row := range places {
		pinned[row] = true
	}
	return !slices.ContainsFunc(s.Rows, func(row grid.Row) bool { return !pinned[row.Index] })
}

// place has a snapshot say where these pins are, and no others.
func (a *application) place(s *snapshot, pins []pin, places map[pin]int) {
	s.pins = make(map[pin]int, len(pins))
	for i, p := range pins {
		switch row, found := places[p]; {
		case found:
			s.pins[p] = row
		case !p.byNumber() || p.number() >= s.Height:
		case i == 0:
			s.pins[p] = findHeader(s.Grid, a.headings)
		default:
			s.pins[p] = p.number()
		}
	}
}

// findHeader returns the row near a header's old place that has most of its headings, or else that place.
func findHeader(g *grid.Grid, old grid.Row) int {
	best, most := old.Index, max(sharedHeadings(old, g.Row(old.Index)), sharedHeadings(old, old)/2)
	for _, row := range g.From(old.Index - headerDrift) {
		if row.Index > old.Index+headerDrift {
			break
		}
		if shared := sharedHeadings(old, row); shared > most {
			best, most = row.Index, shared
		}
	}
	return best
}

func sharedHeadings(a, b grid.Row) (n int) {
	shown := map[string]bool{}
	for _, cell := range b.All() {
		shown[cell.Shown] = cell.Shown != ""
	}
	for _, heading := range a.All() {
		if shown[heading.Shown] {
			n++
		}
	}
	return n
}
