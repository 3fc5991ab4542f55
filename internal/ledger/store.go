package ledger

import (
	"context"
	"time"
)

// A Kind is a collection of records.
type Kind string

// The kinds of record.
const (
	Calls        Kind = "calls"
	Lists        Kind = "lists"
	Runs         Kind = "runs"
	Spreadsheets Kind = "spreadsheets"
)

// Kinds lists every kind of record.
var Kinds = []Kind{Calls, Runs, Spreadsheets, Lists}

// A Record is what a [Store] keeps under an id. Ids are made of letters, digits, '-', '_' and '.'.
type Record struct {
	Data    []byte    // below 1,000,000 bytes
	Open    bool      // listed by [Store.OpenRuns]; runs only
	Expires time.Time // the store may delete the record any time after this; zero keeps it
}

// A Store is all that the ledger needs from a database. It is safe for concurrent use,
// and package storetest holds the suite that each one passes.
type Store interface {
	// Get returns each id's data, nil where there is none, and a time on the store's
	// clock such that everything committed before it is in the result.
	Get(ctx context.Context, kind Kind, ids []string) (data [][]byte, now time.Time, err error)

	// Update changes one record in a transaction. change gets the data (nil if there is none)
	// and the store's time, taken afresh whenever change is run again. If it returns a nil
	// record nothing is written; if it returns an error, so does Update.
	// Any other error leaves it unknown whether the change was committed.
	Update(ctx context.Context, kind Kind, id string, change func(data []byte, now time.Time) (*Record, error)) error

	// OpenRuns returns the data of every open run.
	OpenRuns(ctx context.Context) ([][]byte, error)

	// Delete removes the records whose ids start with prefix, and counts them.
	Delete(ctx context.Context, kind Kind, prefix string) (int, error)

	Close() error
}

// A Repairable is a [Store] that can tell a person where it is, and what to do once it is damaged.
type Repairable interface {
	// Damaged returns the problem to report for a record that cannot be read.
	Damaged(cause error) error
}

// A Lister is a [Store] that can list its records.
type Lister interface {
	// List returns the ids that start with prefix, up to a limit unless that is negative.
	List(ctx context.Context, kind Kind, prefix string, limit int) ([]string, error)
}
