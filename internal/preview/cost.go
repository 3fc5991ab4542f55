package preview

import (
	"encoding/json"
	"math"
	"time"
	"unicode/utf8"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/preview/stats"
)

const (
	// Until answers have been measured, these stand for one output's tokens.
	guessedText  = 60
	guessedValue = 10

	priceHorizon = 30 * 24 * time.Hour
)

// Cost is what the calls of a plan come to, in US dollars.
type Cost struct {
	Measured     int     `json:"measured"` // the stored answers that it goes by; with none it is a guess
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"` // thinking included
	USD          float64 `json:"usd"`
	WorstUSD     float64 `json:"worst_usd"`       // if every call uses all that it may
	Files        bool    `json:"files,omitempty"` // the job reads files, so even that is an estimate

	Budget       float64 `json:"budget"`
	BudgetNeeded float64 `json:"budget_needed"`
	ReservedUSD  float64 `json:"reserved_usd"`  // the most that one open call sets aside
	CallsAtOnce  int     `json:"calls_at_once"` // that the budget has room for, until near the end

	Price       job.Price `json:"price"`
	ComingPrice job.Price `json:"coming_price,omitzero"` // if it is to change within 30 days
}

// An estimate gathers what is known of a plan's calls.
type estimate struct {
	job     *job.Job
	rate    price.Rate
	toBuy   []request
	largest float64 // reservation
	seen    history

	guessedInput, billedInput float64   // over the stored answers
	billedOutputs             []float64 // of each
	measuredCells             int       // that name files, among them
	audio                     float64   // what a call pays extra for audio
}

func (e *estimate) measure(r request, result *ledger.Result) {
	e.seen.noteResult(result, e.rate)
	if bill := result.Bill; bill.InputTokens > 0 {
		e.guessedInput, e.billedInput = e.guessedInput+r.tokens, e.billedInput+float64(bill.InputTokens)
		e.billedOutputs = append(e.billedOutputs, float64(bill.OutputTokens))
		e.measuredCells += len(r.cells)
	}
}

func (e *estimate) cost() Cost {
	c := Cost{Measured: len(e.billedOutputs), Files: e.job.ReadsFiles(), Budget: e.job.Budget, Price: job.Price{Input: e.rate.Input, Output: e.rate.Output}}
	if later, err := price.For(e.job, time.Now().Add(priceHorizon)); err == nil && (later.Input != e.rate.Input || later.Output != e.rate.Output) {
		c.ComingPrice = job.Price{Input: later.Input, Output: later.Output}
	}
	if len(e.toBuy) == 0 {
		return c
	}
	// Rows differ in length, so measurements correct the guess of each row's input rather than replace it.
	scale := 1.0
	if c.Measured > 0 {
		scale = e.billedInput / e.guessedInput
	}
	output, margin := e.outputTokens()
	var inputTokens, high float64
	for _, r := range e.toBuy {
		input := r.tokens * scale
		inputTokens += input
		c.USD += e.price(input, output)
		c.WorstUSD += r.worst
		high += e.price(input, output+margin)
	}
	c.InputTokens, c.OutputTokens = int(math.Round(inputTokens)), int(math.Round(output*float64(len(e.toBuy))))

	// The last call starts only if its worst case fits beside all that has been spent.
	c.ReservedUSD, c.BudgetNeeded = e.largest, math.Ceil(100*(min(high, c.WorstUSD)+e.largest))/100
	c.CallsAtOnce = min(len(e.toBuy), ledger.MaxWindow)
	if c.WorstUSD > c.Budget {
		c.CallsAtOnce = min(c.CallsAtOnce, int(c.Budget/c.WorstUSD*float64(len(e.toBuy))))
	}
	return c
}

// time returns how long a run takes to answer so many rows with the calls to buy, which have this cost.
func (e *estimate) time(s *Survey, rows int, c Cost) *Time {
	if rows == 0 {
		return nil
	}
	calls := float64(max(1, len(e.toBuy)))
	work := load{calls: len(e.toBuy), budget: c.Budget, reserve: c.WorstUSD / calls, each: c.USD / calls}
	return timing{job: e.job, load: work, sheets: sheetsRequests(s, rows), setting: s.Setting, seen: e.seen}.time()
}

// price is [price.Rate.Cost] for a mean, which need not be a whole number of tokens.
func (e *estimate) price(input, output float64) float64 {
	whole := int(math.Round(input))
	base := e.rate.Cost(whole, 0)
	return base + output*(e.rate.Cost(whole, 1)-base) + e.audio
}

// outputTokens returns the mean to expect of the calls to buy, and how much higher it may well turn out.
func (e *estimate) outputTokens() (mean, margin float64) {
	switch measured := len(e.billedOutputs); measured {
	case 0:
		mean = min(guessOutputs(e.job.Outputs), float64(e.job.MaxOutputTokens))
		return mean, mean
	case 1:
		return e.billedOutputs[0], e.billedOutputs[0]
	default: // the calls to come are a sample too
		return stats.Mean(e.billedOutputs), stats.Margin(e.billedOutputs) * math.Sqrt(1+float64(measured)/float64(len(e.toBuy)))
	}
}

// sharedTokens guesses the input that every row's call has: the examples, and the schema but for what near narrows.
func sharedTokens(j *job.Job) float64 {
	tokens := schemaTokens(job.SameForAllRows(j.Outputs))
	for _, shot := range j.Template().Shots() {
		tokens += guessTokens(shot.Prompt) + guessTokens(shot.Answer)
	}
	return tokens
}

// rowTokens guesses the rest of a row's input.
func rowTokens(r job.Request) float64 {
	tokens := guessTokens(r.System) + guessTokens(r.Prompt)
	for _, o := range r.Outputs {
		if r.IsNarrowed(o) {
			tokens += schemaTokens([]job.Output{o}) - schemaTokens(nil)
		}
	}
	return tokens
}

func schemaTokens(outputs []job.Output) float64 {
	schema, _ := json.Marshal(job.Schema(outputs)) // plain data
	return guessTokens(string(schema))
}

// guessTokens takes a token for four characters of English, or for one of Japanese.
func guessTokens(text string) (tokens float64) {
	for _, r := range text {
		if r < utf8.RuneSelf {
			tokens += 0.25
		} else {
			tokens++
		}
	}
	return tokens
}
