package audit

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/label"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/texttable"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/table"
)

// An ItemCheck holds an output's target against its parents.
type ItemCheck struct {
	Output    string `json:"output"`
	Into      string `json:"into"`
	OK        bool   `json:"ok"` // the items are those of the answers that the rows show
	Items     int    `json:"items"`
	Withdrawn int    `json:"withdrawn"`
	// Miscounted are the rows whose number is not that of their items. People made them so, so they are no fault.
	Miscounted []int `json:"miscounted_rows,omitempty"`
}

func checkItems(s *preview.Survey) (checks []ItemCheck) {
	for i, o := range s.Job.Outputs {
		if o.Type != job.Rows {
			continue
		}
		check, t := ItemCheck{Output: o.Name, Into: o.Into, OK: true}, s.Items[i]
		if t != nil {
			counts := t.Count()
			check.OK, check.Items, check.Withdrawn = t.Review(s.Grid, table.Scope{All: true}).None(), counts.Added-counts.Withdrawn, counts.Withdrawn
		}
		for _, row := range s.Grid.From(s.Layout.First) {
			cell := row.At(s.Layout.Outputs[i])
			standing, _ := t.Of(row)
			if wrote, _ := ReceiptOf(s, row).Wrote(o.Name, cell); wrote && !cell.Empty() && cell.Entered != strconv.Itoa(len(standing)) {
				check.Miscounted = append(check.Miscounted, row.Index+1)
			}
		}
		checks = append(checks, check)
	}
	return checks
}

func (i ItemCheck) print(c console.Console) {
	c.Linef("items.check", "%s: %d items in %s, and %d withdrawn", texttable.Line(i.Output), i.Items, texttable.Line(i.Into), i.Withdrawn)
	if !i.OK {
		c.Linef("items.check_amiss", "Some of them are not those of their rows' answers; a run mends that.")
	} else if len(i.Miscounted) > 0 {
		c.Linef("items.check_miscounted", "Another number of items than the row says, which clearing that number mends: %s", rowList(i.Miscounted))
	}
}

// An Item is a row of a target, in its parent's line.
type Item struct {
	Row       int               `json:"row"` // from 1
	Withdrawn bool              `json:"withdrawn,omitempty"`
	Fields    map[string]string `json:"fields"`
	Edited    []string          `json:"edited,omitempty"` // the fields that a person has changed
}

// itemsOf returns a row's items, by output.
func itemsOf(s *preview.Survey, parent grid.Row) map[string][]Item {
	all := map[string][]Item{}
	for output, t := range s.Items {
		standing, withdrawn := t.Of(parent)
		for n, row := range slices.Concat(standing, withdrawn) {
			item := Item{Row: row.Index + 1, Withdrawn: n >= len(standing), Fields: map[string]string{}}
			receipt, _ := table.ParseReceipt(row.At(t.Columns.Receipt))
			for i, field := range t.Outputs {
				cell := row.At(t.Columns.Outputs[i])
				if item.Fields[field.Name] = cell.Shown; edited(receipt, field, cell) {
					item.Edited = append(item.Edited, field.Name)
				}
			}
			name := s.Job.Outputs[output].Name
			all[name] = append(all[name], item)
		}
	}
	return all
}

func correctedItems(s *preview.Survey, parent grid.Row) bool {
	for _, items := range itemsOf(s, parent) {
		if slices.ContainsFunc(items, func(item Item) bool { return len(item.Edited) > 0 }) {
			return true
		}
	}
	return false
}

// exampleItems returns a row's items as an example gives them, if they are as many as it says, and all of their types.
func exampleItems(t *table.ItemTab, parent grid.Row, count string) (list *yaml.Node, fit bool) {
	standing, _ := t.Of(parent)
	list = &yaml.Node{Kind: yaml.SequenceNode}
	for _, row := range standing {
		item := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for i, field := range t.Outputs {
			value, fit := exampleValue(label.For(field), row.At(t.Columns.Outputs[i]))
			if !fit {
				return nil, false
			}
			item.Content = append(item.Content, text(field.Name), value)
		}
		list.Content = append(list.Content, item)
	}
	return list, count == strconv.Itoa(len(standing))
}
