package main

import (
	"fmt"
	"strings"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// Every scenario runs this job, on reviews of 50 to 350 characters.
const (
	jobName = "triage"
	tabName = "Reviews"
	prompt  = "Triage this review of {{Product}}: {{Review}}"
	outputs = "{Summary: text, Mood: [good, mixed, bad], Score: number}"

	// ampleBudget is never what holds a run back.
	ampleBudget = 10_000.0
)

// The columns of a finished row.
const (
	summaryColumn = 2
	statusColumn  = 5
	columns       = 7
)

var filler = strings.Repeat("It came on time, and the lid rattles a little. ", 8)

// review returns a row's inputs. Its product is its own, so that every request is distinct.
func review(spreadsheet string, n int) []any {
	return []any{fmt.Sprintf("%s-%07d", spreadsheet, n), filler[:50+n*7919%301] + "."}
}

func summary(product string) string { return "The buyer of " + product + " likes it, but for the lid." }

func productIn(prompt string) string {
	product, _, _ := strings.Cut(strings.TrimPrefix(prompt, "Triage this review of "), ":")
	return product
}

func answer(call geminisim.Call) geminisim.Reply {
	return geminisim.Reply{Text: fmt.Sprintf(`{"Summary": %q, "Mood": "good", "Score": 7}`, summary(productIn(call.Prompt)))}
}

// All of a short tab, and some columns of a middling one, are read for each batch. Over half an hour
// that is minutes of computing, so the long scenarios pad their tabs with blank rows.
const (
	paddedRows = 25_000
	usualRows  = 1000 // of a new tab
)

// addReviews adds a spreadsheet that holds reviews and the job. A budget of 0 leaves the default.
func (w *world) addReviews(spreadsheet string, rows int, budget float64) *sheetsim.Tab {
	book := w.Sheets.AddSpreadsheet(spreadsheet)
	book.SetCellLimit(20_000_000) // the higher of the two that Google has been seen to apply
	tab := book.AddTab(tabName, []any{"Product", "Review"})
	tab.Resize(max(rows, w.height)+1, columns)
	for n := 1; n <= rows; n++ {
		tab.Set(n, 0, review(spreadsheet, n)...)
	}
	jobs := book.AddTab(job.Tab, []any{"name", "tab", "prompt", "outputs", "budget"}, []any{jobName, tabName, prompt, outputs})
	if budget > 0 {
		jobs.Set(1, 4, budget)
	}
	return tab
}

func jobFile(spreadsheet string) []byte {
	return fmt.Appendf(nil, "sheet: %s\ntab: %s\nprompt: %q\noutputs: %s\nbudget: %g\n", spreadsheet, tabName, prompt, outputs, ampleBudget)
}

func answered(row sheetsim.Row) bool {
	return row.At(summaryColumn).String() == summary(row.At(0).String()) && row.At(statusColumn).String() == "done"
}

// countAnswered returns how many rows are done and hold their own answer.
func countAnswered(tab *sheetsim.Tab) (rows int) {
	for _, row := range tab.Rows() {
		if answered(row) {
			rows++
		}
	}
	return rows
}
