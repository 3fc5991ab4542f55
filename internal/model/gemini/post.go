package gemini

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/model"
)

// The SDK takes each request and reply through maps and JSON several times, which costs more than sending them.
// So it only shows, once for each model, what address and headers it would use. Its client, which has the
// credentials, then carries each request, encoded once. The tests hold all of this to what the SDK does.

const generateContent, countTokens = ":generateContent", ":countTokens"

// An endpoint is where the SDK sends a model's calls.
type endpoint struct {
	url    string // up to the method
	header http.Header
}

type endpointKey struct{}

// endpointTransport notes, and does not send, a request whose context holds an endpoint.
type endpointTransport struct{ next http.RoundTripper }

func (t endpointTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	to, wanted := r.Context().Value(endpointKey{}).(*endpoint)
	if !wanted {
		return t.next.RoundTrip(r)
	}
	to.url, to.header = strings.TrimSuffix(r.URL.String(), generateContent), r.Header
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, Request: r}, r.Body.Close()
}

func (c *Client) endpointOf(name string) (*endpoint, error) {
	if known, found := c.endpoints.Load(name); found {
		return known.(*endpoint), nil
	}
	to := new(endpoint)
	if _, err := c.models.GenerateContent(context.WithValue(context.Background(), endpointKey{}, to), name, genai.Text("rowcall"), nil); err != nil {
		return nil, err
	}
	c.endpoints.Store(name, to)
	return to, nil
}

// post makes one request of a model, and returns the reply. A refusal is a [genai.APIError].
func (c *Client) post(ctx context.Context, name, method string, r *request) ([]byte, error) {
	to, err := c.endpointOf(name)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	post, err := r.files.Post(ctx, to.url+method, data)
	if err != nil {
		return nil, err
	}
	post.Header = to.header.Clone()
	maps.Copy(post.Header, r.header)
	if deadline, set := ctx.Deadline(); set { // flex waits for as long as this says
		post.Header.Set("X-Server-Timeout", strconv.Itoa(int(max(1, math.Ceil(time.Until(deadline).Seconds())))))
	}
	status, _, data, err := model.Send(c.http, post)
	if err == nil && status/100 != 2 {
		return nil, refusalIn(status, data)
	}
	return data, err
}

func refusalIn(status int, data []byte) genai.APIError {
	var body struct {
		Error *genai.APIError `json:"error"`
	}
	if json.Unmarshal(data, &body) != nil || body.Error == nil {
		return genai.APIError{Code: status, Status: fmt.Sprint(status, " ", http.StatusText(status)), Message: string(data)}
	}
	return *body.Error
}
