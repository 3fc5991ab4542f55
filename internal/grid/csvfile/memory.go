package csvfile

import "time"

func (f *File) savesToMemory() bool { return f.memory != nil && f.newCopy == "" }

// loadMemory is load for [Options.Memory], which no one else changes.
func (f *File) loadMemory() error {
	doc, err := parse(f.path, *f.memory, f.opts)
	if err != nil {
		return err
	}
	f.moved = f.doc != nil
	f.hold(doc)
	return nil
}

func (f *File) saveMemory() error {
	start := time.Now()
	content, err := f.doc.content()
	if err == nil {
		*f.memory, f.unsaved = content, 0
		f.pace.Saved(start)
	}
	return err
}
