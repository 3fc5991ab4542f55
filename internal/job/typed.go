package job

import (
	"encoding/json"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
)

// Typed returns the cell that a value would fill had the model given it. The value is spelt as such a cell shows it.
func (o Output) Typed(value string) (grid.Cell, error) {
	if !o.accepts(value) {
		return grid.Cell{}, o.Misfit()
	}
	cells, err := cellsOf([]Output{o}, map[string]json.RawMessage{o.Name: json.RawMessage(o.literal(value))})
	if err != nil { // all that is left to be wrong
		return grid.Cell{}, problem.New(problem.BadRequest, "review.too_long", "%s is too long for a cell (50,000 characters); shorten it", quote(o.Name))
	}
	return cells[0], nil
}

// Misfit is the problem with a typed value that the output cannot take.
func (o Output) Misfit() error {
	return problem.New(problem.BadRequest, "review.misfit", "%s cannot take that value; make it %s", quote(o.Name), o.expected())
}

// Fits reports whether the model could give, for the output, the value that a cell holds.
func (o Output) Fits(cell grid.Cell) bool {
	day, isDay := cell.ShownDate()
	if !isDay && cell.Kind == grid.Text {
		day, isDay = grid.ParseDate(cell.Shown)
	}
	switch {
	case o.Type == Rows:
		return Output{Type: Integer}.Fits(cell)
	case cell.Empty():
		return o.accepts("")
	case o.Type == Date:
		return isDay && o.accepts(day.Format(time.DateOnly))
	case o.Type == Number, o.Type == Integer:
		return !isDay && o.accepts(cell.Entered)
	case o.Type == Boolean && (cell.Same(cell.Fit(grid.BoolCell(true))) || cell.Unticked): // a checkbox may have values of its own
		return true
	}
	return o.accepts(cell.Entered) || o.accepts(cell.Shown)
}

// accepts reports whether the model could have given the value that a person typed.
func (o Output) accepts(typed string) bool {
	if typed == "" && o.Optional() {
		return true
	}
	if o.Type == Rows {
		_, err := o.items(json.RawMessage(typed))
		return err == nil
	}
	literal := json.RawMessage(o.literal(typed))
	cell, ok := o.cell(literal)
	return ok && o.within(cell) && json.Valid(literal) && string(literal) != "null"
}

// literal returns the JSON for a value that a person typed for the output.
func (o Output) literal(typed string) string {
	switch {
	case o.Type == Rows:
		return typed
	case o.Multiple:
		return marshal(o.Split(typed))
	case typed == "" && o.Optional():
		return "null"
	case o.Type == Number, o.Type == Integer, o.Type == Boolean:
		return names.Fold(typed)
	}
	return marshal(typed)
}
