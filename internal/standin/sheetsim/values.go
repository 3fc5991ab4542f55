package sheetsim

import (
	"cmp"
	"slices"

	"google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin"
)

// A rendering is a valueRenderOption.
type rendering string

func (how rendering) check() error {
	switch how {
	case "", "FORMATTED_VALUE", "UNFORMATTED_VALUE", "FORMULA":
		return nil
	}
	return standin.Invalid("Invalid value at 'value_render_option', %q", how)
}

func (how rendering) append(out []byte, c Cell) []byte {
	_, failed := c.value.(ErrorValue)
	switch {
	case how == "FORMULA" && c.Entered() != nil:
		return appendJSON(out, c.Entered(), nil)
	case how == "FORMULA":
		return appendString(out, "")
	case how == "UNFORMATTED_VALUE" && c.value != nil && !failed:
		return appendJSON(out, c.value, nil)
	}
	return appendString(out, c.String())
}

func (r region) valueRange(how rendering) object {
	reply := object{"range": r.String(), "majorDimension": string(rowAxis)}
	if rows := r.filled(); rows != nil {
		reply["values"] = appender(func(out []byte, _ mask) []byte {
			return appendList(out, rows, func(out []byte, line *row) []byte {
				return appendList(out, between(r.tab.shown(line), r.Left, r.Right), how.append)
			})
		})
	}
	return reply
}

func checkByRows(major axis) error {
	if major != "" && major != rowAxis {
		return standin.NotModelled("the major dimension " + string(major))
	}
	return nil
}

func (b *Spreadsheet) getValues(request Request) (object, error) {
	how := rendering(request.Query.Get("valueRenderOption"))
	r, err := b.parseA1(request.Range)
	if err == nil {
		r, err = r.clipped()
	}
	if err := cmp.Or(err, how.check()); err != nil {
		return nil, err
	}
	for _, line := range r.filled() {
		b.server.countRead(between(line.cells, r.Left, r.Right))
	}
	return r.valueRange(how), nil
}

type writeOptions struct {
	ValueInputOption          string
	IncludeValuesInResponse   bool
	ResponseValueRenderOption rendering
}

func (o writeOptions) check() error {
	if o.ValueInputOption != "RAW" && o.ValueInputOption != "USER_ENTERED" {
		return standin.Invalid("'valueInputOption' is required but not specified")
	}
	return o.ResponseValueRenderOption.check()
}

func (b *Spreadsheet) updateValues(request Request) (object, error) {
	var body struct {
		Range          string
		MajorDimension axis
		Values         [][]any
	}
	if err := decode[sheets.ValueRange](request.Body, &body); err != nil {
		return nil, err
	}
	options := writeOptions{ValueInputOption: request.Query.Get("valueInputOption")}
	r, err := b.parseA1(request.Range)
	if err := cmp.Or(err, options.check(), checkByRows(body.MajorDimension)); err != nil {
		return nil, err
	}
	if body.Range != "" && body.Range != request.Range {
		return nil, standin.Invalid("Request range[%s] does not match value's range[%s]", request.Range, body.Range)
	}
	if r.Area == oneCell(r.Top, r.Left) { // a single cell only says where to start
		r.Area = placed(extent(body.Values), r.Top, r.Left)
	}
	return r.writeValues(body.Values, options)
}

type filteredValues struct {
	DataFilter     dataFilter
	MajorDimension axis
	Values         [][]any
}

func (b *Spreadsheet) updateByFilter(request Request) (object, error) {
	var body struct {
		writeOptions
		Data []filteredValues
	}
	if err := decode[sheets.BatchUpdateValuesByDataFilterRequest](request.Body, &body); err != nil {
		return nil, err
	}
	if err := cmp.Or(body.check(), b.server.checkParts(len(body.Data))); err != nil {
		return nil, err
	}
	var responses []object
	for i, data := range body.Data {
		written, err := data.write(b, body.writeOptions)
		if err != nil {
			return nil, inPart(err, "data[%d]", i)
		}
		responses = append(responses, written...)
	}
	shuffle(b.server.disorder, responses)
	return object{"spreadsheetId": b.id, "responses": responses}, nil
}

func (v filteredValues) write(b *Spreadsheet, options writeOptions) ([]object, error) {
	regions, err := v.DataFilter.resolve(b)
	if err := cmp.Or(err, checkByRows(v.MajorDimension)); err != nil {
		return nil, err
	}
	if len(regions) == 0 && b.server.LostPinFails {
		return nil, errNoMatch()
	}
	if b.server.EmptyWriteFails && !slices.ContainsFunc(v.Values, func(line []any) bool { return len(line) > 0 }) {
		return nil, standin.Invalid("No values were given.")
	}
	var responses []object
	for _, r := range regions {
		response, err := r.writeValues(v.Values, options)
		if err != nil {
			return nil, err
		}
		response["dataFilter"] = v.DataFilter
		responses = append(responses, response)
	}
	return responses, nil
}

func (r region) writeValues(values [][]any, options writeOptions) (object, error) {
	data := region{r.tab, placed(extent(values), r.Top, r.Left)}
	target, err := r.clipped()
	switch {
	case err != nil:
		return nil, err
	case data.Bottom > r.Bottom:
		return nil, standin.Invalid("Requested writing within range [%s], but tried writing to row [%d]", target, r.Bottom+1)
	case data.Right > r.Right, data.Right > target.Right && r.Right == grid.End:
		return nil, standin.Invalid("Requested writing within range [%s], but tried writing to column [%s]", target, grid.ColumnName(target.Right))
	case r.tab.clip(data.Area) != data.Area:
		return nil, data.errBeyondGrid()
	}

	if r.tab.book.server.LockStopsNulls {
		if err := r.tab.checkUnlocked(data.Area); err != nil {
			return nil, err
		}
	}
	if r.tab.book.server.EchoEndsAtWrite {
		target = data
	}

	for i, line := range values {
		inputs := make([]*Cell, len(line))
		for j, value := range line {
			if inputs[j], err = r.tab.book.input(value, options.ValueInputOption == "USER_ENTERED"); err != nil {
				return nil, err
			}
		}
		if err := r.tab.write(r.Top+i, r.Left, inputs); err != nil {
			return nil, err
		}
	}

	response := object{"updatedRange": data.String()}
	if options.IncludeValuesInResponse {
		response["updatedData"] = target.valueRange(options.ResponseValueRenderOption)
	}
	return response, nil
}

// extent returns the area that values fill from the first cell on, which is at least that cell.
func extent(values [][]any) grid.Area {
	area := grid.Area{Bottom: max(len(values), 1), Right: 1}
	for _, line := range values {
		area.Right = max(area.Right, len(line))
	}
	return area
}
