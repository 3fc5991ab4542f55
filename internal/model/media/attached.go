package media

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
)

// Attached are the files of one request to a model. Its JSON has a mark for each, and the file
// is encoded in the mark's place only as the request is sent, so that it is in memory once.
type Attached struct {
	files []File
	mark  string
}

// Mark adds a file, and returns the text that stands for it. The JSON must have the files in this order.
func (a *Attached) Mark(file File) string {
	if a.mark == "" {
		a.mark = rand.Text()[:24] // whole groups of base64, and without the characters in which its alphabets differ
	}
	a.files = append(a.files, file)
	return a.mark
}

// Any reports whether there is a file.
func (a *Attached) Any() bool { return len(a.files) > 0 }

// Post returns the request that posts the JSON with its files.
func (a *Attached) Post(ctx context.Context, url string, json []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(json))
	if err != nil || !a.Any() {
		return request, err
	}
	around := bytes.Split(json, []byte(a.mark))
	if len(around) != len(a.files)+1 {
		return nil, errors.New("a request has no place for its file")
	}
	for _, file := range a.files {
		request.ContentLength += int64(encodedLen(file) - len(a.mark))
	}
	request.GetBody = func() (io.ReadCloser, error) {
		pieces := []io.Reader{bytes.NewReader(around[0])}
		for i, file := range a.files {
			pieces = append(pieces, &encoder{data: file.Data, text: file.Text}, bytes.NewReader(around[i+1]))
		}
		return io.NopCloser(io.MultiReader(pieces...)), nil
	}
	request.Body, err = request.GetBody()
	return request, err
}
