package main

import (
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
)

// paidServices returns the services with which a command buys the jobs' answers, once their user knows on what terms.
func paidServices(cmd *cobra.Command, env *local.Environment, source local.Source, jobs ...*job.Job) (local.Services, error) {
	for _, j := range jobs {
		if _, err := env.Provider(cmd.Context(), j); err != nil {
			return local.Services{}, err
		}
	}
	services, err := env.Services(source)
	for _, j := range jobs {
		if notice := env.PrivacyNotice(j); err == nil && !notice.IsZero() {
			stderr(cmd).Linef("provider.privacy", "Privacy: %s.", notice)
			env.ToldPrivacy()
		}
	}
	return services, err
}
