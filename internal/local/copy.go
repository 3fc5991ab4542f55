package local

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/table"
)

// digestsFormat starts a file of digests, each of which is eight bytes.
const digestsFormat = "rowcall rows 1\n"

// A carrier is a [table.Copy] whose digests last from one run to the next, in the state folder.
// They only allow more: without them, a copy whose source has changed or lost a row is refused.
type carrier struct {
	table.Copy
	path string
}

func newCarrier(j *job.Job, out string) *carrier {
	name := sha256.Sum256([]byte(realpath.Of(out) + "\x00" + names.Fold(j.Tab)))
	c := &carrier{Copy: table.Copy{Job: j, Name: out}, path: filepath.Join(StateFolder(), "copies", fmt.Sprintf("%.16x", name))}
	stored, _ := os.ReadFile(c.path)
	if digests, known := bytes.CutPrefix(stored, []byte(digestsFormat)); known {
		c.Before = make([]uint64, len(digests)/8)
		_, _ = binary.Decode(digests, binary.BigEndian, c.Before) // which is sized to fit
	}
	return c
}

// Saved implements [grid.Carrier].
func (c *carrier) Saved() {
	if slices.Equal(c.Before, c.Now) {
		return
	}
	c.Before = c.Now
	content, _ := binary.Append([]byte(digestsFormat), binary.BigEndian, c.Now)
	if disk.WritePrivate(c.path, content) != nil {
		_ = os.Remove(c.path) // or the source's changes would pass for a person's
	}
}
