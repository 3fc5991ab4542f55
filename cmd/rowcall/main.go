// Rowcall runs a Gemini prompt over every row of a Google Sheet and writes the answers back.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/logs"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

func main() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		paceGC()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, thisLaunch().arguments(), os.Stdout, os.Stderr))
}

// An exit ends a command with a status other than the usual one, and with a message if it has a cause.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func (e exit) Unwrap() error { return e.cause }

// exitFor takes an error with no status of its own to be a refusal.
func exitFor(err error) exit {
	end, ok := errors.AsType[exit](err)
	if !ok && err != nil {
		return exit{status: console.ExitRefused, cause: err}
	}
	return end
}

// failed ends a command that may have begun to spend.
func failed(err error, begun bool) error {
	if begun || problem.Is(err, problem.Cancelled) {
		return exit{status: console.ExitStopped, cause: err}
	}
	return err
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, out, errOut io.Writer) int {
	env := &local.Environment{Log: slog.New(slog.DiscardHandler), Reader: words.Reader{Language: userLanguage()}}
	defer env.Close()
	root := newRootCommand(env)
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(errOut)

	command, err := root.ExecuteContextC(context.WithValue(ctx, readerKey{}, &env.Reader))
	if _, _, unknown := root.Find(args); err != nil && unknown != nil {
		err = unknownCommand(root, args)
	}
	end := exitFor(err)
	if end.cause == nil {
		return end.status
	}
	console.Console{Out: errOut, Reader: env.Reader}.Printf("rowcall: %s\n", words.Of(err))
	if wantsJSON(command) {
		cause := cmp.Or(problem.From(err), problem.Saying(problem.Unavailable, words.Of(err)))
		_ = printJSON(command.OutOrStdout(), api.Refusal{Error: cause.For(words.Reader{})})
	}
	return end.status
}

func init() { cobra.EnableCommandSorting = false }

func newRootCommand(env *local.Environment) *cobra.Command {
	root := &cobra.Command{
		Use:   "rowcall",
		Short: env.Sayf("help.root_short", "Run a Gemini prompt over every row of a Google Sheet"),
		Long: env.Sayf("help.root_long", `rowcall runs a Gemini prompt over every row of a Google Sheet, CSV or Excel file, and writes
the answers back: right row, paid once, nothing lost, as fast as the quota allows.`),
		Example: env.Sayf("help.root_example", `  rowcall open              choose a file, write a job and run it, in your browser
  rowcall demo              see it work, with no account and no key
  rowcall run triage.yaml   answer every row that needs it`),
		Version:       release(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	verbose := root.PersistentFlags().BoolP("verbose", "v", false, env.Sayf("help.verbose", "log each request to standard error, as JSON"))
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		env.Fetches = cmd.Flags().Lookup(allowFolderFlag) != nil
		if *verbose {
			env.Log = logs.New(cmd.ErrOrStderr())
		}
		if wantsJSON(cmd) { // a script reads it
			env.Language = words.English
		}
		return readOverrides(cmd, env)
	}
	root.SetFlagErrorFunc(flagError)
	wordHelp(root, env.Reader)
	root.AddCommand( // in the order that people come to them
		newOpenCommand(env), newDemoCommand(env), newLoginCommand(env), newLogoutCommand(env), newDoctorCommand(env), newInitCommand(env),
		fetching(env, newPlanCommand(env)), fetching(env, newTryCommand(env)), fetching(env, newRunCommand(env)), newAcceptCommand(env), newStatusCommand(env), newCancelCommand(env),
		newCheckCommand(env), fetching(env, newEvalCommand(env)), newExamplesCommand(env), newExportCommand(env),
		newSidebarCommand(env), newForgetCommand(env), newVersionCommand(env),
	)
	addOverrides(env, root)
	return root
}

type readerKey struct{}

func stdout(cmd *cobra.Command) console.Console {
	return console.Console{Out: cmd.OutOrStdout(), Reader: *cmd.Context().Value(readerKey{}).(*words.Reader)}
}

func stderr(cmd *cobra.Command) console.Console {
	return console.Console{Out: cmd.ErrOrStderr(), Reader: stdout(cmd).Reader}
}

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json")
	return asJSON
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printReport(cmd *cobra.Command, report console.Printable, asJSON bool) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), report)
	}
	report.Print(stdout(cmd))
	return nil
}
