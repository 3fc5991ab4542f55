package process

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/pace"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/words"
)

// TestPrompt takes the place of a row's prompt in a test call. It is short enough for any row's reserve to cover.
const TestPrompt = "Give a brief sample answer."

// A task is the work on one row job.
type task struct {
	*Function
	message queue.RowJob
	run     *runState
	rowFiles
	// rejection waits for its verdict. The request is not sent again meanwhile.
	rejection *model.Result
}

// ask calls the model under the lease, ends the turn, and returns what to record. before is the call's record so far.
// A failed call is free, so its ticket can pay for a test call, if one is needed to tell whose fault it was.
func (t *task) ask(ctx context.Context, turn *pace.Turn, sent *sending, before *ledger.Call) (model.Class, ledger.CallOutcome) {
	result := t.send(ctx, turn)
	if result.Class.Billed() {
		t.run.answered(sent)
	}
	t.run.end(sent)
	if result.Class != model.Failed && !result.Unexplained {
		report(turn, result)
		return result.Class, toRecord(t.message, result)
	}

	faults := before.FaultsIn(t.message.Claim.Run) + 1
	exhausted := result.Unexplained || faults >= maxFaults
	end := toRecord(t.message, result)
	defer turn.Inconclusive()
	if before.Blamed(t.rowsCause(result)) {
		return result.Class, t.blameIf(exhausted, end, result)
	}
	switch t.run.judge(sent, result, faults, time.Now()) {
	case tryAgain:
	case blameRow:
		return result.Class, t.blameIf(true, end, result)
	case makeTestCall:
		request := t.message.Request
		request.Prompt, request.Places = TestPrompt, nil
		test := t.generate(ctx, request, nil)
		t.run.tested(test, time.Now())
		report(turn, test)
		switch {
		case test.Class.Billed():
			end.Bill = bill(t.message, test)
			return result.Class, t.blameIf(exhausted, end, result)
		case test.Class == model.Rejected:
			return test.Class, ledger.CallOutcome{Stop: problem.New(problem.BadModel, "run.job_rejected",
				"the model rejects this job whatever the row holds (%s), and most likely its outputs are too many or too complex: "+
					"give it fewer outputs, fewer choices or shorter descriptions, or try another model", test.Reason)}
		case test.Class == model.Stopped, test.Class == model.Lost:
			return test.Class, toRecord(t.message, test)
		}
	}
	suspected, shown := t.run.outage()
	if end.Outage = shown; suspected {
		turn.Failed()
	}
	return result.Class, end
}

// send makes the row's own call, unless it has been rejected already.
func (t *task) send(ctx context.Context, turn *pace.Turn) model.Result {
	if t.rejection != nil {
		turn.Unused()
		return *t.rejection
	}
	result := t.generate(ctx, t.message.Request, t.files)
	if result.Unexplained {
		t.rejection = &result
		turn.Succeeded()
	}
	return result
}

func (t *task) blameIf(blame bool, end ledger.CallOutcome, result model.Result) ledger.CallOutcome {
	if blame {
		end.Result = ledger.Result{Blamed: true}.Because(t.rowsCause(result))
	}
	return end
}

// rowsCause words a failure that has turned out to be the row's own.
func (t *task) rowsCause(result model.Result) words.Message {
	if result.Class != model.Failed || result.Status == 0 {
		return result.Cause
	}
	if !job.ServesGemini(t.run.destination.Provider) {
		return words.New("call.server_keeps_failing", "the model's server keeps failing on this row (HTTP %d); run again later, or check its inputs", result.Status)
	}
	return words.New("call.keeps_failing", "Gemini keeps failing on this row (HTTP %d); run again later, or check its inputs", result.Status)
}

// report ends a turn as its call ended.
func report(turn *pace.Turn, result model.Result) {
	switch result.Class {
	case model.Throttled:
		turn.Throttled(result.RetryAfter, result.TokenLimit)
	case model.Failed, model.Lost, model.Stopped:
		turn.Failed()
	default:
		turn.Succeeded()
	}
}
