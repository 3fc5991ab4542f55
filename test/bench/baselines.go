package main

import (
	"fmt"
	"sync"
	"time"

	"google.golang.org/api/option"
	"google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/gemini"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// A caller is what both baselines know of Gemini: it asks about a row until it is answered.
type caller struct {
	*world
	client   *gemini.Client
	job      *job.Job
	template *job.Template
}

func (w *world) newCaller() *caller {
	j, err := job.Parse(jobFile(whole), jobName)
	w.check(err)
	return &caller{world: w, client: w.GeminiClient(), job: j, template: j.Template()}
}

func (c *caller) request(row []any) job.Request {
	return c.template.Render([]string{fmt.Sprint(row[0]), fmt.Sprint(row[1])})
}

func (c *caller) ask(request job.Request) string {
	for {
		result := c.client.Generate(c.t.Context(), model.Call{Request: request, MaxOutputTokens: c.job.MaxOutputTokens})
		if result.Class != model.Throttled {
			return result.Text
		}
		time.Sleep(result.RetryAfter)
	}
}

// serialLoop reads a row, asks Gemini and writes the row, and then takes the next.
// It stops after so many rows or so much time, and returns how long it took.
func (w *world) serialLoop(rows int, longest time.Duration) time.Duration {
	w.addReviews(whole, rows, 0)
	service, err := sheets.NewService(w.t.Context(), option.WithHTTPClient(standin.Client(w.Sheets)), option.WithEndpoint("http://127.0.0.1:1/"))
	w.check(err)
	c, values := w.newCaller(), service.Spreadsheets.Values
	for n := 2; n <= rows+1 && time.Since(w.began) < longest; n++ {
		read, err := values.Get(whole, fmt.Sprintf("%s!A%d:B%[2]d", tabName, n)).Do()
		w.check(err)
		cells, err := job.Cells(c.job.Outputs, c.ask(c.request(read.Values[0])))
		w.check(err)
		row := &sheets.ValueRange{Values: [][]any{{cells[0].Shown, cells[1].Shown, cells[2].Shown}}}
		_, err = values.Update(whole, fmt.Sprintf("%s!C%d:E%[2]d", tabName, n), row).ValueInputOption("RAW").Do()
		w.check(err)
	}
	return time.Since(w.began)
}

// bareClient is the ceiling: it touches no sheet, and spaces its calls by the true limit, which
// it is told. It stops after so many rows or so much time, and returns how long it took.
func (w *world) bareClient(rows int, longest time.Duration, limit func() geminisim.Limits) time.Duration {
	c := w.newCaller()
	var calls sync.WaitGroup
	for n := 1; n <= rows && time.Since(w.began) < longest; n++ {
		request := c.request(review(whole, n))
		calls.Go(func() { c.ask(request) })
		switch l := limit(); {
		case l.RequestsPerMinute > 0:
			time.Sleep(time.Minute/time.Duration(l.RequestsPerMinute) + 1)
		case l.TokensPerMinute > 0:
			time.Sleep(time.Duration(geminisim.Tokens(request.Prompt))*time.Minute/time.Duration(l.TokensPerMinute) + 1)
		}
	}
	calls.Wait()
	return time.Since(w.began)
}
