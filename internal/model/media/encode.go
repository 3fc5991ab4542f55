package media

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"unicode/utf8"
)

// encodedLen returns how many bytes a file's encoder reads.
func encodedLen(file File) int {
	return base64.StdEncoding.EncodedLen(len(file.Data)) + len(escaped(file.Text))
}

// escaped returns text as it stands between the quotes of a JSON string.
func escaped(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted[1 : len(quoted)-1]
}

// An encoder reads as its data in base64, or its text escaped, and encodes only a little at a time.
type encoder struct {
	data  []byte
	text  string
	ready bytes.Buffer
}

func (e *encoder) Read(p []byte) (int, error) {
	const chunk = 3 << 13 // whole groups of base64
	switch {
	case e.ready.Len() > 0:
	case len(e.data) > 0:
		n := min(chunk, len(e.data))
		e.ready.Reset()
		e.ready.Write(base64.StdEncoding.AppendEncode(e.ready.AvailableBuffer(), e.data[:n]))
		e.data = e.data[n:]
	case e.text != "":
		n := min(chunk, len(e.text))
		for n < len(e.text) && !utf8.RuneStart(e.text[n]) {
			n++
		}
		e.ready.Write(escaped(e.text[:n]))
		e.text = e.text[n:]
	}
	return e.ready.Read(p)
}
