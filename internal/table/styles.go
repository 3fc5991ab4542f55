package table

import (
	"context"
	"regexp"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/problem"
)

// StyledColumns is [Layout.NewColumns] with a date format, checkboxes or a dropdown for each output that has one.
func (l *Layout) StyledColumns(ctx context.Context, book grid.Reader, whole *grid.Grid) (grid.NewColumns, error) {
	columns := l.NewColumns(whole)
	columns.First = l.First
	for _, row := range slices.Backward(whole.Rows) {
		if row.Any(shows) {
			columns.Blank = row.Index + 1
			break
		}
	}
	for i, output := range l.job.Outputs {
		if l.Outputs[i] >= 0 {
			continue
		}
		style, err := l.styleOf(ctx, book, output)
		if err != nil {
			return grid.NewColumns{}, err
		}
		columns.Styles = append(columns.Styles, style)
	}
	return columns, nil
}

// parsedWhenTyped matches what a sheet may take for a number, a date, a boolean or a formula.
var parsedWhenTyped = regexp.MustCompile(`^[=+']|\pN|^(?i:true|false)$`)

func (l *Layout) styleOf(ctx context.Context, book grid.Reader, output job.Output) (style grid.Style, err error) {
	style.Date, style.Checkbox = output.Type == job.Date, output.Type == job.Boolean
	for _, entry := range output.Options() {
		style.Choices = append(style.Choices, entry.Name)
	}
	style.Text = slices.ContainsFunc(style.Choices, parsedWhenTyped.MatchString)
	switch {
	case output.Multiple: // a rule that the API can make takes one choice, and would flag two
		style.Choices = nil
	case output.From != nil && output.From.Tab != "":
		if style.From, err = l.placeOf(ctx, book, output.From); problem.From(err) != nil {
			return style, nil // its tab has changed since the list was read
		}
	}
	return style, err
}

// placeOf finds a list's cells, unless an answer would differ from its own, as the text 101 does from the number.
func (l *Layout) placeOf(ctx context.Context, book grid.Reader, source *job.ListSource) (none grid.ListPlace, _ error) {
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return none, err
	}
	tab, err := TabNamed(source.Tab, tabs)
	if err != nil {
		return none, err
	}
	table := &job.Job{}
	if tab.ID == l.tab.ID {
		table.HeaderRow = l.job.HeaderRow
	}
	list, err := findListColumns(ctx, book, tab, table, slices.DeleteFunc([]string{source.Column, source.Description}, func(h string) bool { return h == "" }))
	if err != nil {
		return none, err
	}
	list.columns = list.columns[:1]
	g, _, err := grid.Scan(ctx, list, grid.Tab{ID: tab.ID, Width: 1})
	if err != nil {
		return none, err
	}
	texts := map[string]bool{}
	for _, row := range g.From(list.header + 1) {
		if cell := row.At(0); cell.Value().Kind == grid.Text {
			texts[cell.Shown] = true
		}
	}
	if slices.ContainsFunc(source.List.Entries, func(entry job.Entry) bool { return !texts[entry.Name] }) {
		return none, nil
	}
	return grid.ListPlace{Tab: tab.Title, Top: list.header + 1, Column: list.columns[0]}, nil
}
