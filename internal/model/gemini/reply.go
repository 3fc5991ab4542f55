package gemini

import (
	"context"
	"io"
	"net/http"

	"github.com/segmentio/encoding/json"
	"google.golang.org/genai"
)

// The SDK decodes a reply into maps, copies and encodes those, and decodes that twice more, which costs more
// than the request itself. So the transport decodes an answer once, into the SDK's type, and gives the SDK
// an empty one. Refusals it leaves to the SDK.

// plainReply lacks the SDK's UnmarshalJSON, which would start over with the standard library.
type plainReply genai.GenerateContentResponse

type replyKey struct{}

// replyInto returns a context whose request has its answer put in reply.
func replyInto(ctx context.Context, reply *genai.GenerateContentResponse) context.Context {
	return context.WithValue(ctx, replyKey{}, (*plainReply)(reply))
}

type replyTransport struct{ next http.RoundTripper }

func (t replyTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	reply, wanted := r.Context().Value(replyKey{}).(*plainReply)
	if err != nil || !wanted || response.StatusCode/100 != 2 {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil {
		err = json.Unmarshal(body, reply)
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: response.StatusCode, Body: http.NoBody, Request: r}, nil
}
