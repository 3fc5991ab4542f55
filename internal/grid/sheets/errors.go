package sheets

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// who names an account, which is empty if it is not known.
func who(account string) words.Message {
	if account == "" {
		return words.New("sheets.own_account", "the account that rowcall runs as")
	}
	return words.Plain(account)
}

// noRoom explains a refusal to create metadata that no reading accounts for.
func noRoom(refusal error) error {
	return saying(refusal, "sheets.no_metadata", "Sheets refuses the developer metadata that rowcall needs a little of to write safely; "+
		"if an add-on or a script has used it up, remove that metadata, or paste the rows into a new spreadsheet")
}

// saying returns a problem with the sheet, followed by Google's words for it.
func saying(refusal error, id, english string, args ...any) *problem.Problem {
	m := words.New(id, english, args...)
	if f, ok := errors.AsType[*failure](refusal); ok {
		m = words.New("sheets.says", "%s. Sheets says: %s", m, f.words)
	}
	return problem.Saying(problem.BadSheet, m)
}

// partPattern matches the start of an error in a batch, which is all of it that is never translated.
var partPattern = regexp.MustCompile(`^Invalid (?:requests|data)\[(\d+)\]\.?(\w*): `)

// A failure is a request that failed for no reason that its reply alone makes plain.
type failure struct {
	method string
	status int   // 0 if there was no reply
	cause  error // why there was none, or how long to wait
	quota  string
	part   int    // which part of a batch was refused, or -1
	kind   string // of that request
	words  string // Google's, in the account's language
}

func (f *failure) Error() string {
	switch {
	case f.status == 0:
		return fmt.Sprintf("Sheets %s: %v", f.method, f.cause)
	case f.method == writeMethod || f.passing(): // only a write holds cells, which its error can quote
		return fmt.Sprintf("Sheets %s: HTTP %d", f.method, f.status)
	}
	return fmt.Sprintf("Sheets %s: HTTP %d: %s", f.method, f.status, f.words)
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) passing() bool {
	return f.status == 0 || f.status >= 500 || f.status == http.StatusTooManyRequests || f.status == http.StatusRequestTimeout
}

func asFailure(method string, err error, now time.Time) *failure {
	reply, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return &failure{method: method, cause: err, part: -1}
	}
	f := &failure{method: method, status: reply.Code, part: -1, words: reply.Message}
	if match := partPattern.FindStringSubmatch(reply.Message); match != nil && reply.Code == http.StatusBadRequest {
		f.part, _ = strconv.Atoi(match[1])
		f.kind, f.words = match[2], reply.Message[len(match[0]):]
	}
	_, metadata := errorInfo(reply)
	f.quota, _ = metadata["quota_limit"].(string)
	// A 429 has no Retry-After, but it says when the quota's minute began.
	if start, err := strconv.ParseInt(fmt.Sprint(metadata["window_start_time"]), 10, 64); err == nil {
		wait := time.Unix(start, 0).Add(time.Minute).Sub(now)
		f.cause = &backoff.RetryAfterError{Duration: min(max(wait, time.Second), time.Minute)}
	}
	return f
}

func errorInfo(reply *googleapi.Error) (reason string, metadata map[string]any) {
	for _, detail := range reply.Details {
		if info, _ := detail.(map[string]any); info["@type"] == "type.googleapis.com/google.rpc.ErrorInfo" {
			reason, _ = info["reason"].(string)
			metadata, _ = info["metadata"].(map[string]any)
		}
	}
	return reason, metadata
}

// refused reports whether err proves that its request changed nothing.
func refused(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return problem.From(err) != nil && !errors.Is(err, errGaveUp) || ok && f.status >= 400 && f.status < 500 && f.status != http.StatusRequestTimeout
}

// httpStatus returns the status with which Sheets failed a request, or 0.
func httpStatus(err error) int {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.status
	}
	return 0
}

// invalid reports whether a request was refused for what it holds, or for its size.
func invalid(err error) bool {
	return httpStatus(err) == http.StatusBadRequest || httpStatus(err) == http.StatusRequestEntityTooLarge
}

// tooLarge reports whether a request was refused as a whole, as one that is too large would be.
func tooLarge(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && (f.status == http.StatusBadRequest && f.part < 0 || f.status == http.StatusRequestEntityTooLarge)
}

// explain returns what a person must do about an error, or nil if they need do nothing.
func explain(err error, kind access, spreadsheet, account string) *problem.Problem {
	if p := problem.From(err); p != nil {
		return p
	}
	if denied, ok := errors.AsType[*oauth2.RetrieveError](err); ok && denied.Response != nil && denied.Response.StatusCode < http.StatusTooManyRequests {
		return problem.New(problem.Credentials, "sheets.credentials_revoked", "Google no longer accepts the credentials of %s; sign in again, or use a new key", who(account))
	}
	reply, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return nil
	}
	reason, _ := errorInfo(reply)
	says := func(text string) bool { return strings.Contains(reply.Message, text) }
	switch {
	case reply.Code == http.StatusUnauthorized:
		return problem.New(problem.Credentials, "sheets.credentials_refused", "Sheets refused the credentials of %s; sign in again, or use a new key", who(account))
	case reason == "SERVICE_DISABLED" || says("has not been used in project"):
		return problem.New(problem.Credentials, "sheets.api_disabled", "the Google Sheets API is disabled in the credentials' project; "+
			"enable it with: gcloud services enable sheets.googleapis.com")
	case reason == "ACCESS_TOKEN_SCOPE_INSUFFICIENT" || says("insufficient authentication scopes"):
		return problem.New(problem.Credentials, "sheets.no_scope", "the credentials lack the Sheets scope, as a plain gcloud login does; "+
			"use a service account or rowcall login instead (rowcall doctor shows how)")
	case reply.Code == http.StatusForbidden && kind == writing:
		return problem.New(problem.NotShared, "sheets.view_only", "the spreadsheet is view-only for rowcall; share it with %s as Editor", who(account))
	case reply.Code == http.StatusForbidden:
		return problem.New(problem.NotShared, "sheets.not_shared", "rowcall may not open the spreadsheet; share it with %s as Editor", who(account))
	case reply.Code == http.StatusNotFound:
		return problem.New(problem.NotFound, "sheets.no_spreadsheet", "there is no spreadsheet %s; copy its URL again from the browser", spreadsheet)
	case reply.Code == http.StatusBadRequest && kind == reading && (statusOf(reply) == "FAILED_PRECONDITION" || says("Office file")):
		return problem.New(problem.BadSheet, "sheets.excel_file", "the document is an Excel file kept in Drive; "+
			"open it, choose File > Save as Google Sheets, and use the new URL. Sheets says: %s", reply.Message)
	}
	return nil
}

// statusOf returns the error's canonical code, which the client leaves in the body.
func statusOf(reply *googleapi.Error) string {
	var body struct{ Error struct{ Status string } }
	_ = json.Unmarshal([]byte(reply.Body), &body) // a proxy's page has none
	return body.Error.Status
}
