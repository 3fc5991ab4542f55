package local_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

// reply returns a second job on the sheet, which reads the first one's answer.
func (l *laptop) reply() *laptop {
	return &laptop{World: l.World, fields: map[string]string{
		"name": "reply", "sheet": rigtest.Spreadsheet, "prompt": `"Reply to {{Review}} as {{Summary}}"`, "outputs": "{Reply: text}",
	}}
}

func (l *laptop) blockSummaries(blocked func(prompt string) bool) {
	l.Gemini.Answer = func(c geminisim.Call) geminisim.Reply {
		if strings.HasPrefix(c.Prompt, "Summarize") && blocked(c.Prompt) {
			return geminisim.Reply{BlockReason: "SAFETY"}
		}
		return geminisim.Reply{Text: c.Fill()}
	}
}

func TestOnlyARowThatTheFirstJobOwesWaits(t *testing.T) {
	for _, prompt := range []string{"Reply to {{Review}} as {{Summary}}", "Reply as {{Summary}}"} {
		t.Run(prompt, func(t *testing.T) {
			onLaptop(t, 5, func(l *laptop) {
				l.Gemini.Answer = func(c geminisim.Call) geminisim.Reply {
					switch c.Prompt {
					case "Summarize: " + rigtest.Review(1), "Summarize: " + rigtest.Review(2):
						return geminisim.Reply{BlockReason: "SAFETY"}
					case "Summarize: " + rigtest.Review(3):
						return geminisim.Reply{Text: `{"Summary": ""}`}
					}
					return geminisim.Reply{Text: c.Fill()}
				}
				l.run()
				l.Set(2, "Summary", "by hand")
				l.Set(4, "Summary", "")
				l.Set(4, "triage status", "skip")
				reply := l.reply()
				reply.fields["prompt"] = `"` + prompt + `"`
				want := table.Counts{Rows: 5, Done: 4, Waiting: 1}
				if !strings.Contains(prompt, "Review") {
					want.Done, want.Skipped = 2, skipped(table.BlankInputs, 2)
				}
				reply.wantCounts(reply.run(), want)
				l.Want(1, "Reply", "")
			})
		})
	}
}

func TestRowsWaitThoughEveryRowOfTheFirstJobFailed(t *testing.T) {
	onLaptop(t, 3, func(l *laptop) {
		l.blockSummaries(func(string) bool { return true })
		l.run()
		l.Set(1, "Summary", "by hand")
		reply := l.reply()
		reply.wantCounts(reply.run(), table.Counts{Rows: 3, Done: 1, Waiting: 2})

		reply.fields["where"] = "{triage status: {contains: error}}"
		reply.wantCounts(reply.run(), table.Counts{Rows: 3, Done: 3})
	})
}

func TestABlankThatIsNoJobsOutputHoldsNothingUp(t *testing.T) {
	onLaptop(t, 2, func(l *laptop) {
		l.Tab.Set(0, 3, "Notes")
		l.run()
		reply := l.reply()
		reply.fields["prompt"] = `"{{Summary}} {{Notes}}"`
		reply.wantCounts(reply.run(), table.Counts{Rows: 2, Done: 2})
	})
}

// Ingest's pages and a pick's narrow view hold none of the rows that show the first job, or the decimal mark.
func TestAFewRowsAreJudgedAsTheWholeTabIs(t *testing.T) {
	const rows = 1600
	onLaptop(t, rows, func(l *laptop) {
		l.Tab.Resize(grid.SmallRows+200, 6)
		l.fields["key"] = "ID"
		l.runWith(api.Request{Keys: []string{"R-1600"}})
		reply := l.reply()
		reply.fields["key"], reply.fields["where"] = "ID", "{Size: {lt: 2}}"
		l.Tab.Set(0, 5, "Size")
		l.fill("Size", rows, func(int) any { return "1,200" })
		l.Set(rows, "Size", "2,5")
		for _, row := range []int{200, 300, 400} {
			l.Set(row, "Summary", fmt.Sprint("by hand ", row))
		}
		reply.runWith(api.Request{Keys: []string{"R-200"}})
		l.Want(200, "reply status", "done")
		if named := reply.runWith(api.Request{Keys: []string{"R-500"}}).Selected; named.Waiting != 1 {
			t.Errorf("the named row is %+v", named)
		}
		reply.wantCounts(reply.run(), table.Counts{Rows: rows, Done: 3, Waiting: rows - 4, Skipped: skipped(table.Unmatched, 1)})
		l.WantPaid(4)
	})
}

func TestTwoCommandsOfAChainFinishInEitherOrder(t *testing.T) {
	for _, lead := range []time.Duration{-300 * time.Millisecond, 300 * time.Millisecond} {
		t.Run(lead.String(), func(t *testing.T) {
			onLaptop(t, 6, func(l *laptop) {
				l.runWith(api.Request{Limit: 1})
				order := []*laptop{l, l.reply()}
				if lead < 0 {
					order[0], order[1] = order[1], order[0]
				}
				first := order[0].start(l.T.Context(), api.Request{}, l.Store)
				time.Sleep(lead.Abs())
				order[1].start(l.T.Context(), api.Request{}, l.Store).wait()
				first.wait()
				if done := l.Count("reply status", "done"); done != 6 {
					t.Errorf("%d replies are done", done)
				}
				l.WantPaid(12)
			})
		})
	}
}

func TestACommandDoesNotWaitForADeadOne(t *testing.T) {
	onLaptop(t, 3, func(l *laptop) {
		l.Gemini.Latency = func(geminisim.Call) time.Duration { return 10 * time.Second }
		l.kill(api.Request{}, 3*time.Second)
		report, err := l.reply().try(l.T.Context(), api.Request{})
		if err != nil {
			t.Fatal(err)
		}
		l.wantCounts(report, table.Counts{Rows: 3, Waiting: 3})
	})
}

func TestComparisonsGoByASheetsValues(t *testing.T) {
	onLaptop(t, 4, func(l *laptop) {
		l.Set(1, "ID", sheetsim.Number(46327.99, "11月1日"))
		l.Set(2, "ID", sheetsim.Formula("=A2+1", sheetsim.Number(46328, "02/11/2026")))
		l.Set(3, "ID", sheetsim.Formula("=A2-1", sheetsim.Number(46326, "10/31/2026")))
		l.Set(4, "ID", "")
		l.fields["where"] = "{ID: {lt: 2026}}"
		l.refused("compared with a number", "A2")
		l.fields["where"] = "{ID: {lte: 2026-11-01}}"
		l.run()
		l.wantAsked(rigtest.Review(1), rigtest.Review(3))

		l.fields["where"] = "{Review: {contains: review 3}, ID: {gt: 2026-11-01}}"
		if notes := fmt.Sprint(l.run().Notes); !strings.Contains(notes, `none matches ID: {gt: 2026-11-01}; the nearest value is "10/31/2026", in A4`) {
			t.Errorf("the notes are %s", notes)
		}
		l.fill("ID", 4, func(row int) any { return 46000 + row })
		l.refused("compared with a date", "A2")
	})
}

func TestAnUntickedCheckboxIsEmptyUntilItIsAnAnswer(t *testing.T) {
	onLaptop(t, 2, func(l *laptop) {
		l.fields["outputs"] = "{Urgent: boolean}"
		l.Gemini.Answer = answerWith(`{"Urgent": false}`)
		l.runWith(api.Request{Limit: 1})
		l.Set(2, "Urgent", false)
		l.Gemini.Answer = answerWith(`{"Reply": "later"}`)
		reply := l.reply()
		reply.fields["prompt"] = `"Urgent: {{Urgent}}"`
		reply.wantCounts(reply.run(), table.Counts{Rows: 2, Done: 1, Waiting: 1})
		l.Want(1, "Reply", "later")
	})
}
