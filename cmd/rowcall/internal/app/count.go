package app

import (
	"cmp"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/preview"
)

// A quote is the sidebar's, with orders that hold the app to it.
type quote struct {
	*preview.Quote
	Run     *offer `json:"run,omitempty"`
	Refresh *offer `json:"refresh,omitempty"`
	Whole   *offer `json:"whole,omitempty"`
}

type offer struct {
	*preview.Offer
	Order order `json:"order"`
}

// An order that buys comes from a count. It is for no more rows than were counted, and only for that version of the job.
type order struct {
	preview.Order
	Accept  bool   `json:"accept,omitempty"`
	Counted string `json:"counted,omitempty"`
}

func (o order) request() api.Request {
	return api.Request{Refresh: o.Refresh, Limit: o.Limit, Rows: o.Rows, Accept: o.Accept}
}

type countRequest struct {
	formRequest
	Rows []int
}

func (w *work) count(c call, request countRequest) (*quote, error) {
	v, fault, err := w.draftOf(request.Form)
	if err := cmp.Or(err, fault); err != nil {
		return nil, err
	}
	v.typing = request.Form != nil
	s, source, err := w.survey(c, v)
	if err != nil {
		return nil, err
	}
	if err := (api.Request{Spreadsheet: source.ID, Job: s.Job.Name, Rows: request.Rows}).Check(); err != nil {
		return nil, err
	}
	services, err := w.backend.freeServices(source)
	if err != nil {
		return nil, err
	}
	q, err := preview.MakeQuote(c, s, services.Ledger, preview.QuoteOptions{Rows: request.Rows, Fetcher: services.Fetcher, Reader: c.reader})
	if err != nil {
		return nil, err
	}
	return &quote{Quote: q, Run: bind(q.Run, v), Refresh: bind(q.Refresh, v), Whole: bind(q.Whole, v)}, nil
}

func bind(o *preview.Offer, v version) *offer {
	if o == nil {
		return nil
	} else if v.typing { // it is no fresh count
		return &offer{Offer: o}
	}
	bound := &offer{Offer: o, Order: order{Order: o.Order, Counted: v.digest()}}
	if o.Order.Rows == nil {
		bound.Order.Limit = o.Rows
	}
	return bound
}
