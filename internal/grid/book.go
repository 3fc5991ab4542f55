package grid

import (
	"context"

	"github.com/rowcall/rowcall/internal/words"
)

// A Reader reads one spreadsheet. Errors that a person must fix are [problem.Problem]s.
type Reader interface {
	// Tabs lists the tabs in order, with their ids, titles and sizes.
	Tabs(ctx context.Context) ([]Tab, error)

	// Read returns what the areas hold at one instant. Areas are clipped to the tab, and
	// at least one must start inside it. Cells keep their columns; the caller owns the result.
	Read(ctx context.Context, tab int64, areas ...Area) (*Grid, error)

	// InMemory reports whether the cells are at hand, so that a read takes no request and no quota.
	InMemory() bool
}

// A Book is one writer's hold on one spreadsheet, for use by one goroutine.
type Book interface {
	Reader
	Appender

	// AddColumns inserts columns under new headings. After an error they may or may not be there.
	AddColumns(ctx context.Context, columns NewColumns) error

	// Apply edits rows as they are at that moment. It may edit only the first part of a large batch.
	Apply(ctx context.Context, batch Batch) (Applied, error)

	// Release makes every applied edit last, and removes what this writer left in the
	// spreadsheet to do its work. The book can be used again afterwards.
	Release(ctx context.Context) error

	// Disarm removes what other writers left, so that a stalled one can no longer write.
	Disarm(ctx context.Context) error
}

// NewColumns are columns to insert side by side.
type NewColumns struct {
	Tab    int64
	Header int // the row for the headings
	At     int // the first new column
	Names  []string
	Hidden string // the one of Names to hide, if any
	Once   string // of several requests with the same Once, at most one takes effect

	Styles []Style // for the first of Names; a book leaves out any that it cannot give
	First  int     // the row from which they apply
	Blank  int     // the row from which the tab holds no data
}

// A Batch asks for some rows to be read afresh and edited.
type Batch struct {
	// Known is the writer's latest reading of the tab. Apply keeps the batch's rows current in it.
	// In a very tall tab, it restores from it any cell that a write displaces.
	Known  *Grid
	Header int   // the header's row in Known; if the header has changed, nothing is written
	Inputs []int // the columns that tell one row from another
	Rows   []int // most urgent first
	Ahead  int   // how many of the rows below those the next batches are likely to be for

	// Edit returns the changes for the row that now stands at one of Rows. It must be pure.
	Edit func(Row) []Change
}

// Applied says what came of a batch.
type Applied struct {
	Taken   int   // how many of the batch's rows were dealt with; at least one unless Moved
	Written []Row // the rows that changed, as they now are
	Moved   bool  // rows or columns were not where Known had them: read the tab again

	// Notes are what the job's owner should be told. They may name cells, and never quote one.
	Notes []words.Message
}
