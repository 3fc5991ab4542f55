package sheets

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"
	"google.golang.org/api/googleapi"
	api "google.golang.org/api/sheets/v4"
)

// Left to Google's client, decoding cells takes nearly half of a run's CPU time in a wide tab, and some of
// that time lies between a read and its write. So the client makes each read of cells, but the reply is decoded here.

// A gridReply is an [api.Spreadsheet], in the fields that readings ask for.
type gridReply struct {
	Sheets []*tabData `json:"sheets"`
}

type tabData struct {
	api.Sheet
	Data []blockData `json:"data"`
}

type blockData struct {
	StartRow    int                       `json:"startRow"`
	StartColumn int                       `json:"startColumn"`
	RowData     []rowData                 `json:"rowData"`
	RowMetadata []api.DimensionProperties `json:"rowMetadata"`
}

type rowData struct {
	Values []cellData `json:"values"`
}

type cellData struct {
	FormattedValue    string                  `json:"formattedValue"`
	UserEnteredValue  *valueData              `json:"userEnteredValue"`
	EffectiveValue    *valueData              `json:"effectiveValue"`
	UserEnteredFormat *api.CellFormat         `json:"userEnteredFormat"`
	DataValidation    *api.DataValidationRule `json:"dataValidation"`
	Hyperlink         string                  `json:"hyperlink"`
	TextFormatRuns    []*api.TextFormatRun    `json:"textFormatRuns"`
	ChipRuns          []*api.ChipRun          `json:"chipRuns"`
}

type valueData struct {
	StringValue  *string         `json:"stringValue"`
	FormulaValue *string         `json:"formulaValue"`
	NumberValue  *number         `json:"numberValue"`
	BoolValue    *bool           `json:"boolValue"`
	ErrorValue   *api.ErrorValue `json:"errorValue"`
}

// A number comes in quotes if it is not finite.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	*n = number(value)
	return err
}

// tab returns the reply's tab with an id, or nil if it has none with cells.
func (r *gridReply) tab(id int64) *tabData {
	for _, sheet := range r.Sheets {
		if isTab(&sheet.Sheet, id) {
			return sheet
		}
	}
	return nil
}

func isTab(sheet *api.Sheet, id int64) bool { return hasCells(sheet) && sheet.Properties.SheetId == id }

// hasCells is false for a chart on a tab of its own.
func hasCells(sheet *api.Sheet) bool {
	return sheet.Properties != nil && sheet.Properties.GridProperties != nil
}

func (b *book) getByFilter(ctx context.Context, request *api.GetSpreadsheetByDataFilterRequest, fields googleapi.Field) (*gridReply, error) {
	return repeatable(ctx, b, "getByDataFilter", func(ctx context.Context) (*gridReply, error) {
		reply := new(gridReply)
		_, err := b.service.GetByDataFilter(b.id, request).Fields(fields).Context(context.WithValue(ctx, gridReplyKey{}, reply)).Do()
		return reply, err
	})
}

type gridReplyKey struct{}

// gridTransport decodes a good reply into the gridReply that its request's context holds, if any, and passes on an empty one.
type gridTransport struct{ next http.RoundTripper }

func (t gridTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	reply, wanted := r.Context().Value(gridReplyKey{}).(*gridReply)
	if err != nil || !wanted || response.StatusCode/100 != 2 {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(body, reply) != nil {
		return nil, errBadReply
	}
	emptied := *response
	emptied.Body, emptied.ContentLength = io.NopCloser(strings.NewReader("{}")), -1
	return &emptied, nil
}

// errBadReply stands for the decoder's error, which quotes cells.
var errBadReply = errors.New("the reply is not a spreadsheet")
