package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	probePrompt  = "Two red apples weigh 0.5 kg. Nobody knows their price."
	probeTokens  = 1024 // room to think
	probeTimeout = 30 * time.Second
)

// A question is one call. An output named unknown should be null.
type question struct {
	name, claim string
	outputs     []job.Output
}

const unknown = "price"

var questions = []question{
	{"text", "the model answers with text", []job.Output{{Name: "fruit", Type: job.Text}}},
	{"number", "the model answers with a number, and with null", []job.Output{
		{Name: "kilograms", Type: job.Number, Required: new(true)},
		{Name: unknown, Type: job.Number, Required: new(false), Description: "null if it is not known"},
	}},
	{"integer", "the model answers with an integer", []job.Output{{Name: "apples", Type: job.Integer, Required: new(true)}}},
	{"boolean", "the model answers with true or false", []job.Output{{Name: "red", Type: job.Boolean, Required: new(true)}}},
	{"choices", "the model answers with one of the choices", []job.Output{{Name: "colour", Type: job.Choice, Choices: []string{"red", "green"}}}},
}

func (q question) request(j *job.Job) job.Request {
	return job.Request{Model: j.Model, Provider: j.Provider, Location: j.Location, Thinking: j.Thinking, Prompt: probePrompt, Outputs: q.outputs}
}

func (q question) finding() sheets.Finding {
	return sheets.Finding{Belief: sheets.Belief{Name: q.name, Claim: q.claim, Otherwise: "rows would get errors", Essential: true}}
}

// probeGemini asks each question once. Its error says why it stopped early.
func (r *ProbeReport) probeGemini(ctx context.Context, client model.Client, j *job.Job, progress console.Console) (stop error) {
	standard := *j
	standard.Tier = job.Standard // flex may take minutes
	rate, unpriced := price.For(&standard, time.Now())
	ready := client != nil && unpriced == nil
	if ready {
		worst := 0.0
		for _, q := range questions {
			worst += rate.Worst(q.request(j), probeTokens)
		}
		progress.Linef("doctor.probe_cost", "Making %d calls to %s, which cost at most %s in all.", len(questions), j.Model, console.Dollars(worst))
	}
	for _, q := range questions {
		finding := q.finding()
		switch {
		case !ready:
			finding.Untried = r.reader.Sayf("doctor.probe_no_gemini", "no key, or no price for the model; see rowcall doctor")
		case stop != nil:
			finding.Untried = "the probe had stopped"
		default:
			timed, cancel := context.WithTimeout(ctx, probeTimeout)
			result := client.Generate(timed, model.Call{Request: q.request(j), MaxOutputTokens: probeTokens})
			cancel()
			r.Spent += rate.Cost(result.InputTokens, result.OutputTokens)
			if finding = q.judge(result); result.Stop != nil {
				stop = words.New("doctor.probe_stopped", "the calls to the model stopped (%s, HTTP %d); see rowcall doctor", result.Stop.Code, result.Status)
			} else if ctx.Err() != nil {
				stop = words.New("doctor.probe_interrupted", "the probe was interrupted; run it again")
			}
		}
		r.addFinding(finding)
	}
	return stop
}

// judge leaves out Gemini's own words, which may name the project.
func (q question) judge(result model.Result) sheets.Finding {
	finding := q.finding()
	switch result.Class {
	case model.Answered:
		cells, err := job.Cells(q.outputs, result.Text)
		finding.Holds = err == nil
		if last := len(cells) - 1; err == nil && q.outputs[last].Name == unknown && !cells[last].Empty() {
			finding.Holds, finding.Essential, finding.Otherwise = false, false, "rowcall writes the number that the model gives"
		}
	case model.Rejected:
		finding.Refusal = fmt.Sprint("HTTP ", result.Status)
	default:
		finding.Untried = fmt.Sprintf("the call ended as %s (HTTP %d)", result.Class, result.Status)
	}
	return finding
}
