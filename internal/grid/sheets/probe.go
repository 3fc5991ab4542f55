package sheets

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// trialTimeout lets a trial sit out one minute in which the quota is used up.
const trialTimeout = 90 * time.Second

// A Belief is something that rowcall expects of Sheets.
type Belief struct {
	Name      string
	Claim     string
	Otherwise string // what rowcall does if it is false, or what then goes wrong
	Essential bool   // rowcall cannot cope with its being false

	needs []string // the beliefs without which it is not safe to try
	try   func(*scratch, context.Context) (bool, error)
}

// A Finding is what came of trying a belief. It holds nothing of the spreadsheet or the account.
type Finding struct {
	Belief
	Holds   bool
	Untried string // why not, if it was not tried
	Refusal string // how Sheets refused, if that is what made it false
}

// Probe tries each belief in a tab that it makes, and removes even if ctx ends.
// With an error there may still be findings. Its errors name neither spreadsheet nor account.
func (c *Client) Probe(ctx context.Context, spreadsheet string) (findings []Finding, err error) {
	s := newScratch(c, spreadsheet)
	if err := s.step(ctx, s.chooseID); err != nil {
		return nil, cannotStart(err)
	}
	defer func() {
		if failed := s.remove(context.WithoutCancel(ctx)); failed != nil {
			err = leftTab(err, failed)
		}
	}()
	if err := s.step(ctx, s.create); err != nil {
		return nil, cannotStart(err)
	}
	for i, belief := range probeBeliefs {
		finding := Finding{Belief: belief}
		unmet := slices.IndexFunc(findings, func(f Finding) bool { return !f.Holds && slices.Contains(belief.needs, f.Name) })
		switch {
		case err != nil:
			finding.Untried = "the probe had stopped"
		case unmet >= 0:
			finding.Untried = "it needs " + findings[unmet].Name
		default:
			s.enter(i)
			finding, err = s.find(ctx, belief)
		}
		findings = append(findings, finding)
	}
	return findings, err
}

func cannotStart(err error) error {
	return words.New("sheets.probe_cannot_start", "the probe could not set up its tab (%s); "+
		"run rowcall doctor without --probe, and check that the spreadsheet has room for 15,000 cells", briefly(err))
}

func leftTab(earlier, err error) error {
	left := words.New("sheets.probe_left_tab", "the probe could not clean up (%s); delete any tab whose name begins with %q", briefly(err), scratchTitle)
	if earlier == nil {
		return left
	}
	return words.New("sheets.probe_both", "%s\n%s", earlier, left)
}

// find returns an error only if no later belief could be tried either.
func (s *scratch) find(ctx context.Context, belief Belief) (Finding, error) {
	finding := Finding{Belief: belief}
	err := s.step(ctx, func(ctx context.Context) error {
		holds, err := belief.try(s, ctx)
		finding.Holds = holds && err == nil
		return err
	})
	if no, ok := errors.AsType[disproof](err); ok {
		finding.Refusal = briefly(no.error).Error()
		return finding, nil
	}
	if err == nil {
		return finding, nil
	}
	finding.Untried = briefly(err).Error()
	if _, ok := errors.AsType[untriable](err); ok || turnedDown(err) || httpStatus(err) == http.StatusNotImplemented {
		return finding, nil
	}
	return finding, words.New("sheets.probe_cut_short", "the probe stopped early (%s); run it again", briefly(err))
}

// step lets work that has begun finish: an abandoned request could land after the clean-up.
func (s *scratch) step(ctx context.Context, work func(context.Context) error) error {
	if ctx.Err() != nil {
		return context.Canceled
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), trialTimeout)
	defer cancel()
	return work(ctx)
}

// A disproof is a refusal of the very request that a belief is about.
type disproof struct{ error }

// An untriable says why a belief cannot be tried here.
type untriable string

func (u untriable) Error() string { return string(u) }

// disproving marks the error of the request that a belief is about.
func disproving(err error) error {
	if turnedDown(err) {
		return disproof{err}
	}
	return err
}

// turnedDown reports whether Sheets refused a request for what it holds.
func turnedDown(err error) bool { return invalid(err) || problem.Is(err, problem.BadSheet) }

// briefly leaves out an error's message, which may name the spreadsheet, a tab or the account.
func briefly(err error) words.Message {
	if why, ok := errors.AsType[untriable](err); ok {
		return words.Plain(string(why))
	}
	switch p := problem.From(err); {
	case p != nil:
		return words.Plain(string(p.Code))
	case httpStatus(err) != 0:
		return words.Plain(fmt.Sprint("HTTP ", httpStatus(err)))
	case errors.Is(err, context.Canceled):
		return words.New("sheets.probe_interrupted", "interrupted")
	}
	return words.New("sheets.probe_no_reply", "no reply")
}
