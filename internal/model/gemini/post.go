package gemini

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"
	"google.golang.org/genai"
)

// The SDK takes each request and reply through maps and JSON several times, which costs more than sending them.
// So it only shows, once for each model, what address and headers it would use. Its client, which has the
// credentials, then carries its own types, encoded once. The tests hold all of this to what the SDK does.

// An endpoint is where the SDK sends a model's calls.
type endpoint struct {
	url    string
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
	to.url, to.header = r.URL.String(), r.Header
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, Request: r}, r.Body.Close()
}

func (c *Client) endpointOf(model string) (*endpoint, error) {
	if known, found := c.endpoints.Load(model); found {
		return known.(*endpoint), nil
	}
	to := new(endpoint)
	if _, err := c.models.GenerateContent(context.WithValue(context.Background(), endpointKey{}, to), model, genai.Text("rowcall"), nil); err != nil {
		return nil, err
	}
	c.endpoints.Store(model, to)
	return to, nil
}

// plainReply lacks the SDK's UnmarshalJSON, which would start over with the standard library.
type plainReply genai.GenerateContentResponse

// post makes one request of a model. A refusal is a [genai.APIError].
func (c *Client) post(ctx context.Context, model string, header http.Header, body requestBody) (*genai.GenerateContentResponse, error) {
	to, err := c.endpointOf(model)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header = to.header.Clone()
	maps.Copy(request.Header, header)
	if deadline, set := ctx.Deadline(); set { // flex waits for as long as this says
		request.Header.Set("X-Server-Timeout", strconv.Itoa(int(max(1, math.Ceil(time.Until(deadline).Seconds())))))
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	} else if response.StatusCode/100 != 2 {
		return nil, refusalIn(response, data)
	}
	reply := new(genai.GenerateContentResponse)
	return reply, json.Unmarshal(data, (*plainReply)(reply))
}

func refusalIn(response *http.Response, data []byte) genai.APIError {
	var body struct {
		Error *genai.APIError `json:"error"`
	}
	if json.Unmarshal(data, &body) != nil || body.Error == nil {
		return genai.APIError{Code: response.StatusCode, Status: response.Status, Message: string(data)}
	}
	return *body.Error
}
