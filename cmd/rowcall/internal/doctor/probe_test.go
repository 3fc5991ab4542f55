package doctor

import (
	"encoding/json"
	"log/slog"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/grid/sheets"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/gemini"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/words"
)

type google struct {
	sheets   *sheetsim.Server
	gemini   *geminisim.Server
	key      string
	reader   words.Reader
	progress strings.Builder
}

// probeOn returns the report and its text, on stand-ins that prepare has set up.
func probeOn(t *testing.T, prepare func(*google)) (g *google, report *ProbeReport, text string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		g = &google{sheets: sheetsim.New(), gemini: geminisim.New(), key: geminisim.Key}
		g.sheets.AddSpreadsheet("secret-id").AddTab("secret tab", []any{"secret cell"})
		prepare(g)
		client, err := sheets.New(t.Context(), sheets.Config{
			HTTP: standin.Client(g.sheets), Endpoint: "http://127.0.0.1/", Account: "secret@example.com", Log: slog.New(slog.DiscardHandler), Reads: sheets.AccountQuota,
		})
		var provider model.Client
		if err == nil && g.key != "" {
			provider, err = gemini.New(t.Context(), gemini.Config{APIKey: g.key, BaseURL: "http://127.0.0.1/", HTTPClient: standin.Client(g.gemini)})
		}
		if err != nil {
			t.Fatal(err)
		}
		report = probe(t.Context(), client, "secret-id", provider, &job.Job{Model: job.DefaultModel}, console.Console{Out: &g.progress, Reader: g.reader})
	})
	var printed strings.Builder
	report.Print(console.Console{Out: &printed, Reader: g.reader})
	encoded, _ := json.Marshal(report)
	if all := printed.String() + string(encoded); strings.Contains(all, "secret") || strings.Contains(all, geminisim.Key) {
		t.Errorf("the report cannot be shared:\n%s", all)
	}
	return g, report, strings.Join(strings.Fields(printed.String()), " ")
}

func answering(text string) func(*google) {
	return func(g *google) {
		g.gemini.Answer = func(geminisim.Call) geminisim.Reply { return geminisim.Reply{Text: text} }
	}
}

const rightAnswer = `{"fruit": "apple", "kilograms": 0.5, "price": null, "apples": 2, "red": true, "colour": "red"}`

func TestOnlyWhatRowcallCannotCopeWithFailsTheProbe(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*google)
		healthy bool
		words   []string
	}{
		"all is well": {answering(rightAnswer), true, []string{"ok add-columns", "ok text", "ok number", "ok integer", "ok boolean", "ok choices"}},
		"no key":      {func(g *google) { g.key = "" }, true, []string{"not tried text", "no key"}},
		"a short echo": {
			func(g *google) { g.sheets.EchoEndsAtWrite = true }, true, []string{"false echo", "not so; rowcall reads the rows back", "ok write-rows"},
		},
		"null clears":    {func(g *google) { g.sheets.NullClears = true }, false, []string{"FAILED null", "refuses to write", "not tried write-rows", "bug report"}},
		"view-only":      {func(g *google) { g.sheets.Spreadsheet("secret-id").SetAccess(sheetsim.ViewOnly) }, false, []string{"FAILED probe", "not_shared"}},
		"no null":        {answering(strings.Replace(rightAnswer, "null", "0", 1)), true, []string{"false number", "writes the number"}},
		"a wrong type":   {answering(strings.Replace(rightAnswer, ": 2", ": 2.5", 1)), false, []string{"FAILED integer", "ok boolean"}},
		"no such choice": {answering(strings.Replace(rightAnswer, `: "red"`, `: "blue"`, 1)), false, []string{"FAILED choices", "ok text"}},
		"a wrong key":    {func(g *google) { g.key = "secret-key" }, false, []string{"not tried choices", "FAILED probe", "credentials"}},
		"a refused schema": {
			func(g *google) { g.gemini.Admit = func(geminisim.Call) error { return standin.Invalid("secret") } }, false, []string{"FAILED choices", "HTTP 400"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, report, text := probeOn(t, c.prepare)
			if report.Healthy() != c.healthy {
				t.Errorf("healthy is %v: %s", report.Healthy(), text)
			}
			for _, word := range c.words {
				if !strings.Contains(text, word) {
					t.Errorf("the report does not say %q: %s", word, text)
				}
			}
		})
	}
}

func TestTheMostThatTheCallsCanCostIsSaidFirst(t *testing.T) {
	var said string
	g, report, _ := probeOn(t, func(g *google) {
		g.gemini.Answer = func(call geminisim.Call) geminisim.Reply {
			if said == "" {
				said = g.progress.String()
			}
			return geminisim.Reply{Text: rightAnswer, ThinkingTokens: call.MaxOutputTokens}
		}
	})
	match := regexp.MustCompile(`Making 5 calls .* at most \$([\d.]+)`).FindStringSubmatch(said)
	if match == nil {
		t.Fatalf("before the first call it said only %q", said)
	}
	if most, _ := strconv.ParseFloat(match[1], 64); report.Spent < most/2 || report.Spent > most || g.gemini.Counts().Calls != 5 {
		t.Errorf("spent $%v on %d calls, having said at most $%v", report.Spent, g.gemini.Counts().Calls, most)
	}
}

func TestOnlyTheBeliefsAreInEnglishForAJapaneseReader(t *testing.T) {
	g, _, text := probeOn(t, func(g *google) { g.key, g.sheets.NullClears, g.reader.Language = "", true, words.Japanese })
	for _, want := range []string{"1 分ほど", "失敗 null", "想定と異なります", "未確認 text the model answers with text: API キーがない", "次にすること: この結果を"} {
		if !strings.Contains(g.progress.String()+text, want) {
			t.Errorf("the probe does not say %q: %s", want, text)
		}
	}
}
