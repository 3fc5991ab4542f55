package main

import (
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/app"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

func newOpenCommand(env *local.Environment) *cobra.Command {
	var page pageOptions
	cmd := &cobra.Command{
		Use:   "open [FILE | URL]",
		Short: env.Sayf("open.short", "Write, try and run a job in your browser"),
		Long: env.Sayf("open.long", `Open serves rowcall's app on this machine, and shows it in your browser. A double click on the
program does the same. It takes a CSV or Excel file, a job file or a spreadsheet's URL.

Only this machine can reach the app, and only by the link that it prints.
Ctrl-C stops buying, writes what was paid for, and exits.`),
		Example: `  rowcall open
  rowcall open reviews.csv
  rowcall open triage.yaml
  rowcall open 'URL'`,
		Args:              wants(words.New("open.takes", "one file or spreadsheet's URL, or nothing"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: completeFiles("csv", "tsv", "xlsx", "yaml", "yml"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return page.serve(cmd, env, nil)
			}
			target, err := app.Resolve(args[0])
			if err != nil && !page.unattended { // with no terminal, only the page can say what is wrong
				return err
			}
			return page.serve(cmd, env, &app.Start{Target: target})
		},
	}
	page.addFlags(env, cmd)
	cmd.Flags().BoolVar(&page.unattended, unattendedFlag, false, "")
	_ = cmd.Flags().MarkHidden(unattendedFlag) // it is there
	return cmd
}

// A browser that rowcall starts would otherwise write its own logs over the link.
func init() { browser.Stdout, browser.Stderr = nil, nil }

const unattendedFlag = "unattended"

// pageOptions are those of a command that serves the app.
type pageOptions struct {
	port       uint16
	noBrowser  bool
	unattended bool // no terminal can end it
}

func (o *pageOptions) addFlags(env *local.Environment, cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.noBrowser, "no-browser", false, env.Sayf("open.flag_no_browser", "print the app's link, and open no browser"))
	cmd.Flags().Uint16Var(&o.port, "port", 0, env.Sayf("open.flag_port", "serve the app at this `PORT`, instead of any free one"))
}

func (o *pageOptions) serve(cmd *cobra.Command, env *local.Environment, start *app.Start) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", o.port))
	if err != nil {
		return problem.New(problem.BadRequest, "open.cannot_listen", "cannot serve the app (%v); give another --port, or none", err)
	}
	options := app.Options{Address: listener.Addr().String(), Start: start, Unattended: o.unattended}
	if strings.TrimSpace(os.Getenv("ROWCALL_LANG")) != "" {
		options.Language = env.Language
	}
	server := app.New(env, options)
	stdout(cmd).Linef("open.link", "rowcall is at this link, until you quit it there or press Ctrl-C here:\n\n  %s\n", server.Link())
	if !o.noBrowser {
		go browser.OpenURL(server.SingleUseLink()) //nolint:errcheck // the link is on the screen
	}
	return server.Serve(cmd.Context(), listener)
}
