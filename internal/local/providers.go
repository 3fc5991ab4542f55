package local

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/router"
	"github.com/rowcall/rowcall/internal/words"
)

// Provider returns the client that a job's rows would go to, without calling it. It fails if this machine is not set up for that.
func (e *Environment) Provider(ctx context.Context, j *job.Job) (router.Provider, error) {
	return e.models.Open(ctx, j.Route())
}

// toldFile is in the state folder once its user has been told the terms of the free tier.
const toldFile = "told-free-tier"

// PrivacyNotice returns what the user must be told before a job's rows are sent, or the zero message.
// It is due where the terms of Gemini's free tier may apply, until [Environment.ToldPrivacy] has been called.
func (e *Environment) PrivacyNotice(j *job.Job) words.Message {
	destination, _ := model.Resolve(j.Route()) // a job that is refused sends nothing
	if _, err := os.Stat(filepath.Join(StateFolder(), toldFile)); err == nil || !destination.MayBeFreeTier() {
		return words.Message{}
	}
	return words.New("provider.free_tier", "if this Gemini key has no billing, it is on the free tier, where Google may have people read the rows and use them "+
		"to improve its products (https://ai.google.dev/gemini-api/terms). For anything private, use a key with billing, or another provider")
}

// ToldPrivacy notes that the user has seen the notice. If that cannot be kept, they see it again.
func (e *Environment) ToldPrivacy() {
	if os.MkdirAll(StateFolder(), 0o700) == nil {
		_ = os.WriteFile(filepath.Join(StateFolder(), toldFile), nil, 0o600)
	}
}
