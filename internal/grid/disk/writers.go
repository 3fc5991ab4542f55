package disk

import (
	"context"
	"os"

	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/problem"
)

// Writers is what the system can tell of the programs that have a file open for writing.
type Writers int

// What [WritersOf] can find.
const (
	UnknownWriters Writers = iota
	NoWriters
	SomeWriters
)

// writerTries outlasts a program that only opens the file to add a line.
const writerTries = 4

// CheckWriters refuses a file that a program has open, which would go on writing to it once it was replaced.
func CheckWriters(ctx context.Context, path string, writersOf func(*os.File) Writers) error {
	file, err := os.Open(Resolve(path))
	if err != nil {
		return nil // it is a copy yet to be made, or the save will say what is wrong
	}
	defer file.Close()
	for try := 1; writersOf(file) == SomeWriters; try++ {
		if try == writerTries {
			return problem.New(problem.NotShared, "csv.open_elsewhere", "another program has %s open for writing, and what it writes would be lost if rowcall replaced the file; "+
				"let it finish or close the file there, then run again (answers in the ledger are not paid for again), or write a copy with --out", path)
		}
		if err := gax.Sleep(ctx, QuietFor); err != nil {
			return err
		}
	}
	return nil
}
