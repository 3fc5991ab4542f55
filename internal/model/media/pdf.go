package media

import (
	"bytes"
	"compress/zlib"
	"io"
	"regexp"
)

var (
	pdfPage      = regexp.MustCompile(`/Type\s*/Page\b`)
	objectStream = regexp.MustCompile(`(?s)/ObjStm\b.*?stream\r?\n`)
)

// CountPages returns at least the number of a PDF's pages, or 0 if some may be hidden, as in an encrypted one.
func CountPages(pdf []byte) int {
	const mostUnpacked = 16 << 20
	pages, room := len(pdfPage.FindAllIndex(pdf, -1)), int64(mostUnpacked)
	for _, match := range objectStream.FindAllIndex(pdf, -1) {
		packed, err := zlib.NewReader(bytes.NewReader(pdf[match[1]:]))
		if err != nil {
			return 0
		}
		objects, err := io.ReadAll(io.LimitReader(packed, room))
		if room -= int64(len(objects)); err != nil || room == 0 {
			return 0
		}
		pages += len(pdfPage.FindAllIndex(objects, -1))
	}
	return pages
}
