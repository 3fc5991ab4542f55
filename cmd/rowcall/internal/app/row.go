package app

import (
	"cmp"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/audit"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// rowDetails are what rowcall export says of a row, with its cells and, before it is asked, the prompt that it would get.
type rowDetails struct {
	Row     int          `json:"row"`
	State   table.State  `json:"state"`
	Reason  string       `json:"reason,omitempty"`
	Error   string       `json:"error,omitempty"`
	Cells   []cellDetail `json:"cells"`
	Outputs []cellDetail `json:"outputs"`

	Asked        bool      `json:"asked"`
	System       string    `json:"system,omitempty"`
	Prompt       string    `json:"prompt,omitempty"`
	Answer       string    `json:"answer,omitempty"`
	ModelVersion string    `json:"model_version,omitempty"`
	Time         time.Time `json:"time,omitzero"`
	*ledger.Bill
}

type cellDetail struct {
	Column string  `json:"column"`
	Value  string  `json:"value"`
	Role   string  `json:"role,omitempty"`
	Was    *string `json:"was,omitempty"` // the model's, if a person has changed it
}

type rowRequest struct {
	Tab string
	Row int
}

func (w *work) rowDetails(c call, request rowRequest) (*rowDetails, error) {
	services, err := w.backend.freeServices(local.Source{})
	if err != nil {
		return nil, err
	}
	d := &rowDetails{Row: request.Row, Cells: []cellDetail{}, Outputs: []cellDetail{}}
	return d, w.look(c, request.Tab, false, func(s *snapshot) error {
		at, found := s.find(request.Row - 1)
		if !found {
			return problem.New(problem.NotFound, "app.no_row", "the table no longer has a row %d; choose another", request.Row)
		}
		row := s.rows[at]
		for _, column := range s.columns {
			d.Cells = append(d.Cells, cellDetail{Column: column.Name, Value: row.At(column.index).Shown, Role: column.Role})
		}
		if d.State = s.states[at]; d.State == "" {
			return nil
		}
		return d.addRecord(c, s.survey, services.Ledger, row)
	})
}

func (d *rowDetails) addRecord(c call, s *preview.Survey, l *ledger.Ledger, row grid.Row) error {
	line, err := audit.Record(c, s, l, row)
	if err != nil {
		return err
	}
	v := s.Layout.Judge(row, table.Scope{All: true, Reader: c.reader})
	d.Error, d.System, d.Prompt = v.Fault(), v.Request.System, v.Request.Prompt
	if v.State == table.Skipped || v.State == table.Waiting {
		d.Reason = c.reader.Say(preview.WhySkipped(v.Reason))
	}
	for _, o := range s.Job.Outputs {
		d.Outputs = append(d.Outputs, cellDetail{Column: o.Name, Value: line.Outputs[o.Name], Was: line.Edits[o.Name].From})
	}
	if made := cmp.Or(line.Failure, line.Call); made != nil {
		d.Asked, d.System, d.Prompt = true, made.System, made.Prompt
		d.Answer, d.ModelVersion, d.Time, d.Bill = made.Answer, made.ModelVersion, made.Time, made.Bill
	}
	return nil
}
