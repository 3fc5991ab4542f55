package job

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	maxCellLength = 50_000  // UTF-16 units, as Google Sheets counts
	exactIntegers = 1 << 53 // from here on, a float64 skips integers
)

// Cells checks a model's answer and returns a cell for each output, an empty one for null.
// An error is fit for a status cell, and never quotes the answer.
func Cells(outputs []Output, raw string) ([]grid.Cell, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(raw), &fields) != nil {
		return nil, AskAgain(words.New("row.not_json", "the answer is not a JSON object of the outputs"))
	}
	return cellsOf(outputs, fields)
}

func cellsOf(outputs []Output, fields map[string]json.RawMessage) ([]grid.Cell, error) {
	cells := make([]grid.Cell, len(outputs))
	for i, o := range outputs {
		value := fieldNamed(fields, o.Name)
		if o.Type == Rows && value != nil {
			items, err := o.items(value)
			if err != nil {
				return nil, err
			}
			cells[i] = grid.NumberCell(float64(len(items)))
			continue
		}
		if string(value) == "null" && (o.Optional() || o.Multiple) {
			continue
		}
		if value == nil || string(value) == "null" {
			return nil, AskAgain(words.New("row.no_output", "the answer has no %s", quote(o.Name)))
		}
		cell, ok := o.cell(value)
		if !ok {
			return nil, AskAgain(words.New("row.wrong_type", "the answer's %s is not %s", quote(o.Name), expected[o.Type]))
		}
		if !o.within(cell) {
			return nil, AskAgain(words.New("row.out_of_bounds", "the answer's %s is not %s", quote(o.Name), o.bounds()))
		}
		if len(cell.Entered) > maxCellLength && len(utf16.Encode([]rune(cell.Entered))) > maxCellLength {
			return nil, words.New("row.too_long", "the answer's %s is too long for a cell (50,000 characters); ask for a shorter one", quote(o.Name))
		}
		cells[i] = cell
	}
	return cells, nil
}

// AskAgain adds to a row's cause the advice to type redo, in a form that can be recognised in any language.
func AskAgain(cause words.Message) words.Message {
	return words.New("row.ask_again", "%s; type redo to ask again", cause)
}

// Terms returns all that an error from [Cells] can say of the output: its name, its type and its bounds.
func (o Output) Terms() []words.Message {
	return []words.Message{words.Plain(quote(o.Name)), expected[o.Type], o.bounds()}
}

// fieldNamed accepts any spelling, because a stored answer outlives a respelt output.
func fieldNamed(fields map[string]json.RawMessage, name string) json.RawMessage {
	if value, found := fields[name]; found {
		return value
	}
	name = names.Fold(name)
	for _, other := range slices.Sorted(maps.Keys(fields)) {
		if names.Fold(other) == name {
			return fields[other]
		}
	}
	return nil
}

// cell converts a valid JSON value other than null, if it is of the output's type.
func (o Output) cell(value json.RawMessage) (grid.Cell, bool) {
	var s string
	switch {
	case o.Type == Number, o.Type == Integer:
		return numberCell(string(value), o.Type == Integer)
	case o.Type == Boolean:
		var b bool
		err := json.Unmarshal(value, &b)
		return grid.BoolCell(b), err == nil
	case o.Multiple:
		s, ok := o.joined(value)
		return grid.TextCell(s), ok
	case json.Unmarshal(value, &s) != nil:
		return grid.Cell{}, false
	case o.Type == Date:
		return dateCell(s)
	}
	return grid.TextCell(s), o.Type != Choice || o.position(s) >= 0
}

// numberCell keeps an integer that a spreadsheet would round as text, with all its digits.
func numberCell(literal string, whole bool) (grid.Cell, bool) {
	n, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		return grid.Cell{}, false
	}
	if whole || !strings.ContainsAny(literal, ".eE") {
		exact, ok := new(big.Rat).SetString(literal)
		if !ok || !exact.IsInt() {
			return grid.Cell{}, false
		}
		if math.Abs(n) >= exactIntegers {
			return grid.TextCell(exact.RatString()), true
		}
	}
	if n == 0 {
		n = 0 // a sheet has no negative zero
	}
	return grid.NumberCell(n), true
}

// expected says what a value of each type must be.
var expected = map[Type]words.Message{
	Text:    words.New("job.a_text", "text"),
	Number:  words.New("job.a_number", "a number"),
	Integer: words.New("job.a_whole_number", "a whole number"),
	Boolean: words.New("job.a_boolean", "true or false"),
	Date:    words.New("job.a_date", "a real date, such as 2027-03-01"),
	Choice:  words.New("job.a_choice", "one of its choices"),
	Rows:    words.New("items.a_list", "a list of rows"),
}

// marshal encodes strings and booleans, and maps and lists of them, leaving <, > and & readable.
func marshal(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // cannot fail for these types
	return strings.TrimSuffix(b.String(), "\n")
}
