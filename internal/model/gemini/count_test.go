package gemini

import (
	"testing"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
)

func TestOnlyVertexRefusesALargeImage(t *testing.T) {
	image := media.File{Kind: media.Image, MIME: "image/png", Data: make([]byte, 7*media.MB+1)}
	for vertex, want := range map[bool]model.Class{false: model.Answered, true: model.Rejected} {
		client := &Client{account: account{vertex: vertex}}
		if got := client.Count(t.Context(), job.Route{Model: "any"}, image); got.Class != want {
			t.Errorf("with vertex %v, got %+v, want %s", vertex, got, want)
		}
	}
}
