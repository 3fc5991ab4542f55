package ledger

import (
	"bytes"
	"sync"
)

// A runCache saves decoding an active run that has not changed. With a full window
// its record is half a megabyte, and everyone who waits on it reads it several times a second.
type runCache struct{ runs sync.Map } // id to *cachedRun

type cachedRun struct {
	data []byte
	run  Run
}

// find returns a copy of the run, which shares its lists and maps with other readers, or nil.
func (c *runCache) find(id string, data []byte) *Run {
	if stored, ok := c.runs.Load(id); ok && bytes.Equal(stored.(*cachedRun).data, data) {
		return new(stored.(*cachedRun).run)
	}
	return nil
}

func (c *runCache) keep(id string, data []byte, run *Run) {
	if run.Active() && !run.lacksList() {
		c.runs.Store(id, &cachedRun{data: data, run: *run})
	} else {
		c.drop(id)
	}
}

func (c *runCache) drop(id string) { c.runs.Delete(id) }
