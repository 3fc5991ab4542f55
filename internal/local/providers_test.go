package local_test

import (
	"cmp"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/chatsim"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

// withProvider is onLaptop for a job that names a provider, with keys for all of them.
func withProvider(t *testing.T, provider string, reviews int, test func(l *laptop)) {
	t.Setenv("OPENAI_API_KEY", chatsim.OpenAIKey)
	t.Setenv("ROWCALL_MODEL_URL", "http://127.0.0.1:1/v1")
	t.Setenv("GOOGLE_CLOUD_PROJECT", "")
	synctest.Test(t, func(t *testing.T) {
		l := &laptop{World: rigtest.New(t, reviews), fields: map[string]string{
			"sheet": rigtest.Spreadsheet, "prompt": `"` + rigtest.Prompt + `"`, "outputs": "{Summary: text}", "provider": provider,
		}}
		if provider == "openai-compatible" {
			l.fields["model"] = "acme/small:8b"
		}
		test(l)
		l.WantPaid(0) // by Gemini
	})
}

func (l *laptop) wantEachAskedOnce(report *ledger.Report, reviews int) {
	l.T.Helper()
	l.WantAnswered(1, reviews)
	if got := l.Chat.Counts(); got.Paid != reviews || report.Usage.InDoubt > 0 {
		l.T.Errorf("got %+v and %+v for %d rows", got, report.Usage, reviews)
	}
}

func TestASlowServerIsNotFloodedIntoTimeouts(t *testing.T) {
	for latency, rows := range map[time.Duration]int{time.Second: 80, 25 * time.Second: 16, 80 * time.Second: 6} {
		withProvider(t, "openai-compatible", rows, func(l *laptop) {
			l.Chat.Slots, l.Chat.Latency = make(chan struct{}, 1), latency
			report := l.run()
			l.wantEachAskedOnce(report, rows)
			// The line may pass eight before the wait shows, by as much as the order of replies allows.
			if took := report.Ended.Sub(report.Started); took > time.Duration(rows)*latency*5/4 || l.Chat.Counts().MostAtOnce > 12 {
				l.T.Errorf("calls of %v took %v, with %+v", latency, took, l.Chat.Counts())
			}
			if want := (model.Destination{Provider: "openai-compatible", Location: "127.0.0.1:1"}); report.Destination != want || report.Usage.USD != 0 {
				l.T.Errorf("got %+v for $%g", report.Destination, report.Usage.USD)
			}
		})
	}
}

func TestAServerWithManySlotsIsKeptBusy(t *testing.T) {
	withProvider(t, "openai-compatible", 500, func(l *laptop) {
		l.Chat.Slots, l.Chat.Latency = make(chan struct{}, 32), 5*time.Second
		report := l.run()
		l.wantEachAskedOnce(report, 500)
		if took := report.Ended.Sub(report.Started); took > 130*time.Second {
			l.T.Errorf("took %v for 80 s of work", took)
		}
	})
}

func TestAServerThatIsKilledAndRestartedIsRiddenOut(t *testing.T) {
	for _, away := range []time.Duration{3 * time.Second, 3 * time.Minute} {
		withProvider(t, "openai-compatible", 100, func(l *laptop) {
			var calls atomic.Int64
			var killed atomic.Pointer[time.Time]
			l.Chat.Slots, l.Chat.Latency = make(chan struct{}, 1), time.Second
			l.Chat.Admit = func(w http.ResponseWriter, _ chatsim.Call) bool {
				if n := calls.Add(1); n == 20 || n == 21 {
					killed.Store(new(time.Now()))
					panic(http.ErrAbortHandler)
				} else if n < 20 || time.Since(*cmp.Or(killed.Load(), &time.Time{})) > away {
					return true
				}
				chatsim.Refuse(w, http.StatusServiceUnavailable, "", "Loading model")
				return false
			}
			if report := l.run(); report.Usage.InDoubt != 2 {
				l.T.Errorf("got %+v", report.Usage)
			}
			l.WantAnswered(1, 100)
		})
	}
}

func TestAServerThatStaysDownIsNotCalledGemini(t *testing.T) {
	withProvider(t, "openai-compatible", 5, func(l *laptop) {
		l.Chat.Admit = func(w http.ResponseWriter, _ chatsim.Call) bool {
			w.WriteHeader(http.StatusBadGateway)
			return false
		}
		if stop := l.stopped(problem.Unavailable).Stop; strings.Contains(stop.Message, "Gemini") {
			l.T.Error(stop)
		}
	})
}

func TestTheBudgetHoldsWhenOpenAICachesEveryPrompt(t *testing.T) {
	withProvider(t, "openai", 50, func(l *laptop) {
		l.fields["budget"], l.fields["max_output_tokens"], l.fields["system"] = "0.02", "20", strings.Repeat("x", 20_000)
		l.Chat.Latency = time.Second
		l.Chat.Finish = func(c chatsim.Call, r *chatsim.Reply) { r.PromptTokens, r.CacheWriteTokens = len(c.Text), len(c.Text) }
		report, billed := l.stopped(problem.Budget), l.Chat.Counts()
		usd := (float64(billed.PromptTokens)*0.125 + float64(billed.OutputTokens)*0.5) / 1e6
		if usd == 0 || usd > 0.02 || math.Abs(report.Usage.USD-usd) > 1e-9 {
			l.T.Errorf("reported %+v, and was billed $%f", report.Usage, usd)
		}
	})
}

func TestTheBudgetHoldsWhateverAServerCounts(t *testing.T) {
	for name, c := range map[string]struct {
		reply chatsim.Reply
		stop  problem.Code
	}{
		"a refusal with no count":  {chatsim.Reply{FinishReason: "content_filter"}, problem.Budget},
		"an answer with no count":  {chatsim.Reply{Text: `{"Summary":"a"}`, FinishReason: "stop", PromptTokens: 1}, problem.Budget},
		"a long prompt of its own": {chatsim.Reply{Text: `{"Summary":"a"}`, FinishReason: "stop", PromptTokens: 3000, OutputTokens: 5}, problem.BadModel},
		"the same, and no answer":  {chatsim.Reply{FinishReason: "stop", PromptTokens: 3000}, problem.BadModel},
	} {
		t.Run(name, func(t *testing.T) {
			withProvider(t, "openai-compatible", 50, func(l *laptop) {
				l.fields["budget"], l.fields["max_output_tokens"], l.fields["price"] = "0.02", "100", "{input: 1, output: 1}"
				l.Chat.Latency, l.Chat.Finish = time.Second, func(_ chatsim.Call, r *chatsim.Reply) { *r = c.reply }
				if usage := l.stopped(c.stop).Usage; usage.USD == 0 || usage.USD > 0.02 {
					l.T.Errorf("got %+v", usage)
				}
			})
		})
	}
}

func TestARowThatWasCutIsAskedAgainOnceTheContextIsLarger(t *testing.T) {
	withProvider(t, "openai-compatible", 3, func(l *laptop) {
		l.Set(2, "Review", strings.Repeat("a long review ", 1300))
		l.Chat.Context, l.fields["price"] = 4096, "{input: 1, output: 1}"
		report := l.run()
		l.Want(2, "Summary", "")
		if len(report.Causes) != 1 || !strings.Contains(report.Causes[0].Text, "context") || report.Usage.InputTokens != l.Chat.Counts().PromptTokens {
			l.T.Errorf("got %+v", report)
		}
		l.Chat.Context = 0
		l.run()
		l.WantAnswered(1, 3)
	})
}

func TestAJobRunsWhereItSaysOrIsRefused(t *testing.T) {
	withProvider(t, "vertex", 3, func(l *laptop) { l.refused("GOOGLE_CLOUD_PROJECT") })
	withProvider(t, "openai", 3, func(l *laptop) {
		t.Setenv("OPENAI_API_KEY", "")
		l.refused("OPENAI_API_KEY")
	})
	withProvider(t, "openai-compatible", 3, func(l *laptop) {
		t.Setenv("ROWCALL_MODEL_URL", "https://models.invalid/v1")
		l.refused("price")
	})
	withProvider(t, "", 3, func(l *laptop) {
		t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "ture")
		l.refused("GOOGLE_GENAI_USE_VERTEXAI")
	})
}

func TestAJobForVertexGoesToItsLocationWithoutTheKey(t *testing.T) {
	t.Setenv("GEMINI_API_KEY", geminisim.Key)
	t.Setenv("GOOGLE_CLOUD_PROJECT", "shop")
	t.Setenv("GOOGLE_CLOUD_LOCATION", "us-central1")
	var asked []string
	services := rigtest.New(t, 0).Models()
	services.Gemini.BaseURL, services.Gemini.HTTPClient = "", standin.Client(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.String()+r.Header.Get("X-Goog-Api-Key"))
	}))
	services.Generate(t.Context(), model.Call{Request: job.Request{Provider: job.Vertex, Location: "asia-northeast1", Model: "m", Prompt: "a"}})
	want := "https://asia-northeast1-aiplatform.googleapis.com/v1beta1/projects/shop/locations/asia-northeast1/publishers/google/models/m:generateContent"
	if len(asked) != 1 || asked[0] != want {
		t.Errorf("got %q", asked)
	}
	t.Setenv("GOOGLE_VERTEX_BASE_URL", "https://us-central1-aiplatform.googleapis.com/")
	if err := services.Check(t.Context(), job.Route{Provider: job.Vertex, Location: "eu"}); !problem.Is(err, problem.BadRequest) {
		t.Errorf("got %v", err)
	}
}

func TestATryOutlastsItsTicketsOnASlowServer(t *testing.T) {
	withProvider(t, "openai-compatible", 8, func(l *laptop) {
		l.Chat.Slots, l.Chat.Latency = make(chan struct{}, 1), 40*time.Second
		j, _ := l.job()
		services := l.Laptop()
		survey, err := preview.Read(l.T.Context(), services.Open(rigtest.Spreadsheet), rigtest.Spreadsheet, j)
		if err != nil {
			l.T.Fatal(err)
		}
		asker, stop := services.Asker(nil)
		defer stop()
		if trial, err := asker.Try(l.T.Context(), survey, preview.Sample{Size: 8}); err != nil || trial.Run.Counts.Done != 8 || l.Chat.Counts().Paid != 8 {
			l.T.Errorf("got %+v, %v and %+v", trial, err, l.Chat.Counts())
		}
	})
}
