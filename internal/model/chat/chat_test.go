package chat_test

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/chat"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/chatsim"
)

const serverKey = "server-key-51"

var both = []string{job.OpenAI, job.Compatible}

// clientOf returns a client whose every request ends at h, whatever host it names.
func clientOf(t *testing.T, provider string, h http.Handler) *chat.Client {
	return clientAt(t, provider, "http://127.0.0.1:1/v1", h)
}

func clientAt(t *testing.T, provider, address string, h http.Handler) *chat.Client {
	t.Helper()
	t.Setenv("OPENAI_API_KEY", chatsim.OpenAIKey)
	t.Setenv("OPENAI_BASE_URL", address)
	t.Setenv("ROWCALL_MODEL_URL", address)
	t.Setenv("ROWCALL_MODEL_KEY", serverKey)
	client, err := chat.New(provider, chat.Config{Transport: standin.Client(h).Transport})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func callOf(prompt string, outputs ...job.Output) model.Call {
	if outputs == nil {
		outputs = []job.Output{{Name: "Summary", Type: job.Text}}
	}
	return model.Call{Request: job.Request{Model: "small", Prompt: prompt, Outputs: outputs}, MaxOutputTokens: 100}
}

// send returns what the stand-in got of a call, and the answer, which must fit its outputs.
func send(t *testing.T, provider string, call model.Call) (got chatsim.Call, answer []string) {
	t.Helper()
	server := &chatsim.Server{Finish: func(c chatsim.Call, _ *chatsim.Reply) { got = c }}
	result := clientOf(t, provider, server).Generate(t.Context(), call)
	cells, err := job.Cells(call.Request.Outputs, result.Text)
	if result.Class != model.Answered || err != nil {
		t.Fatalf("%s: got %+v, %v", provider, result, err)
	}
	for _, cell := range cells {
		answer = append(answer, cell.Shown)
	}
	return got, answer
}

func replying(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestEveryTypeOfOutputIsAskedForStrictlyAndInOrder(t *testing.T) {
	var many []string
	for i := range 400 {
		many = append(many, fmt.Sprint(strings.Repeat("long name ", 4), i))
	}
	call := callOf("a review",
		job.Output{Name: "Why", Type: job.Text, Description: "in five words"},
		job.Output{Name: "Total", Type: job.Number, Min: "0"}, job.Output{Name: "Due", Type: job.Date}, job.Output{Name: "Angry", Type: job.Boolean},
		job.Output{Name: "Team", Type: job.Choice, Choices: []string{"billing"}, Meanings: map[string]string{"billing": "Invoices"}, Required: new(false)},
		job.Output{Name: "Product", Type: job.Choice, Choices: many, Multiple: true},
		job.Output{Name: "Items", Type: job.Rows, Rows: []job.Output{{Name: "Count", Type: job.Integer, Description: "pieces"}}})
	call.Request.Thinking = "low"
	for _, provider := range both {
		got, _ := send(t, provider, call)
		if got.MaxTokens != 100 || got.Effort != "low" || bytes.Index(got.Schema, []byte("Why")) > bytes.Index(got.Schema, []byte("Angry")) {
			t.Errorf("%s got the cap %d, the effort %q and the schema %.200s", provider, got.MaxTokens, got.Effort, got.Schema)
		}
		for _, text := range []string{"in five words", "number or null", "YYYY-MM-DD", "billing: Invoices", many[399], "pieces"} {
			if strings.Contains(got.Text, text) != (provider == job.Compatible) {
				t.Errorf("%s: only a server that may hide the schema needs %q in the prompt", provider, text)
			}
		}
	}
}

func TestQuotesInNamesAndChoicesComeBackAsTheJobHasThem(t *testing.T) {
	sizes := []string{`27" monitor`, "27” monitor", "two\nlines"}
	call := callOf("", job.Output{Name: `Size "in"`, Type: job.Choice, Choices: sizes},
		job.Output{Name: "All", Type: job.Choice, Choices: sizes[:1], Multiple: true},
		job.Output{Name: "Items", Type: job.Rows, Rows: []job.Output{{Name: `"a"`, Type: job.Choice, Choices: sizes[:1]}}})
	call.Request.Shots = []job.Shot{{Prompt: "example", Answer: `{"Size \"in\"":"two\nlines"}`}}
	seen := map[string]bool{}
	for i := range 30 {
		call.Request.Prompt = fmt.Sprint("row ", i)
		got, answer := send(t, job.OpenAI, call)
		if seen[answer[0]] = true; !strings.Contains(got.Text, `{"Size ”in”":"two lines"}`) {
			t.Fatalf("the example is not spelt as the schema is: %s", got.Text)
		}
	}
	if len(seen) != len(sizes) {
		t.Errorf("got only %v", seen)
	}
}

func TestExamplesAreNoTurnsThatAServerCouldDrop(t *testing.T) {
	call := callOf("short")
	call.Request.Shots = []job.Shot{{Prompt: "the example", Answer: `{"Summary":"s"}`}}
	for prompt, want := range map[string]string{"short": "system user assistant user", strings.Repeat("long ", 1000): "system user"} {
		call.Request.Prompt = prompt
		if got, _ := send(t, job.Compatible, call); strings.Join(got.Roles, " ") != want || !strings.Contains(got.Text, "the example") {
			t.Errorf("got %v, want %s with the example", got.Roles, want)
		}
	}
}

func TestFilesGoWhereTheirCellsStand(t *testing.T) {
	j, err := job.Parse([]byte("sheet: a.csv\nprompt: 'before {{File}} after'\nfiles: [File]\nfolder: .\noutputs: {Summary: text}"), "files")
	if err != nil {
		t.Fatal(err)
	}
	photo, pdf := bytes.Repeat([]byte{0xff, 1}, 50_001), []byte("%PDF-")
	call := model.Call{Request: j.Template().Render([]string{"a.png"}), MaxOutputTokens: 100, Files: [][]media.File{{
		{Kind: media.Image, MIME: "image/png", Data: photo}, {Kind: media.Text, Text: "a page"}, {Kind: media.PDF, MIME: "application/pdf", Data: pdf},
	}}}
	if got, _ := send(t, job.OpenAI, call); got.Prompt != "before \na page\n after" || !slices.EqualFunc(got.Files, [][]byte{photo, pdf}, bytes.Equal) {
		t.Errorf("got %q with %d files", got.Prompt, len(got.Files))
	}
}

func TestFilesAreBoundedOrRefusedForFree(t *testing.T) {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = io.WriteString(packer, strings.Repeat("<</Type/Page>>", 9))
	_ = packer.Close()
	pdf := func(stream string) media.File {
		return media.File{Kind: media.PDF, Data: []byte("<</Type /Pages>> <</Type /Page>> <</Type/ObjStm>>stream\r\n" + stream + "endstream")}
	}
	client := clientOf(t, job.OpenAI, http.NotFoundHandler())
	for name, c := range map[string]struct {
		file        media.File
		least, most int // 0 if it is refused
	}{
		"an image":         {media.File{Kind: media.Image, MIME: "image/jpeg"}, 3000, 5000},
		"ten pages":        {pdf(packed.String()), 100_000, 200_000},
		"an encrypted PDF": {pdf("secret"), 1_000_000, 2_000_000},
		"a HEIC image":     {file: media.File{Kind: media.Image, MIME: "image/heic"}},
		"audio":            {file: media.File{Kind: media.Audio, MIME: "audio/wav"}},
	} {
		got := client.Count(t.Context(), job.Route{}, c.file)
		if got.InputTokens < c.least || got.InputTokens > c.most || (got.Class == model.Rejected) != (c.most == 0) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestEachReplyHasItsClass(t *testing.T) {
	ended := func(reason, message string) string {
		return `{"choices":[{"finish_reason":` + reason + `,"message":` + message + `}],"usage":{"prompt_tokens":9,"completion_tokens":3}}`
	}
	for _, c := range []struct {
		status int
		body   string
		class  model.Class
		says   string
	}{
		{200, ended(`"stop"`, `{"content":"<think>{x}</think>\n`+"```json\\n{}\\n```"+`"}`), model.Answered, "{}"},
		{200, ended(`"stop"`, `{"content":[{"type":"thinking","text":"hm"},{"type":"text","text":"{"},{"type":"text","text":"}"}]}`), model.Answered, "{}"},
		{200, ended(`"stop","error":{"code":0}`, `{"content":"{}"}`), model.Answered, "{}"},
		{200, ended(`"stop","error":{"code":502}`, `{"content":"{"}`), model.Empty, "empty"},
		{200, `{"model":1,"usage":{"prompt_tokens":9.0,"completion_tokens":"3"},"choices":[{"finish_reason":"stop","message":{"content":"{}"}}]}`, model.Answered, "{}"},
		{200, ended(`"length"`, `{"content":"{"}`), model.CutOff, "max_output_tokens, and the server's context"},
		{200, ended(`"stop"`, `{"content":null,"refusal":"no"}`), model.Declined, "declined"},
		{200, ended(`"content_filter"`, `{"content":"{}"}`), model.Declined, "filter"},
		{200, ended(`"tool_calls"`, `{"content":"{}"}`), model.Declined, "no whole answer"},
		{200, ended(`"stop"`, `{"content":" "}`), model.Empty, "empty"},
		{200, ended(`"error"`, `{"content":"{}"}`), model.Empty, "empty"},
		{200, `{"choices":[{"mess`, model.Lost, "never arrived"},
		{200, "\n<!doctype html><html>", model.Stopped, "/v1"},
		{200, `{"error":{"code":502,"message":"upstream"}}`, model.Failed, "502"},
		{200, `{"error":{"code":429,"message":"busy"}}`, model.Throttled, "rate limit"},
		{200, `{"choices":[{"error":{"code":402,"message":"credits"}}]}`, model.Stopped, "credit"},
		{429, `{"error":{"code":"rate_limit_exceeded"}}`, model.Throttled, "rate limit"},
		{429, `{"error":{"type":"insufficient_quota"}}`, model.Stopped, "credit"},
		{429, `{"error":{"code":"credit_balance_exhausted"}}`, model.Stopped, "credit"},
		{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, model.Stopped, "limit"},
		{429, `{"error":{"message":"Request too large for small"}}`, model.Rejected, "whole minute"},
		{429, `{"error":{"message":"Please try again in 7h12m0s."}}`, model.Stopped, "7h12m"},
		{503, `{"error":{"code":503,"message":"Loading model"}}`, model.Failed, "503"},
		{500, `{"error":{"message":"image input is not supported - hint: mmproj"}}`, model.Stopped, "files"},
		{400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`, model.Rejected, "context"},
		{400, `{"object":"error","message":"This model's maximum context length is 9"}`, model.Rejected, "context"},
		{400, `{"error":{"code":"content_filter"}}`, model.Rejected, "filter"},
		{400, `{"error":{"code":"invalid_json_schema"}}`, model.Stopped, "outputs"},
		{400, `{"error":{"param":"reasoning_effort"}}`, model.Stopped, "thinking"},
		{400, `{"error":"odd ` + serverKey + `"}`, model.Rejected, "odd [key]"},
		{401, `{"error":{"message":"bad ` + serverKey + `"}}`, model.Stopped, "ROWCALL_MODEL_KEY"},
		{404, `{"error":{"message":"model \"small\" not found, try pulling it first"}}`, model.Stopped, "no model"},
		{404, "404 page not found", model.Stopped, "/v1"},
	} {
		got := clientOf(t, job.Compatible, replying(c.status, c.body)).Generate(t.Context(), callOf("a"))
		said := got.Text + got.Cause.Error()
		if got.Class != c.class || !strings.Contains(said, c.says) || c.class == model.Answered && said != c.says || got.Class.Billed() != (got.InputTokens == 9) {
			t.Errorf("%d %s: got %s %q for %d tokens, want %s %q", c.status, c.body, got.Class, said, got.InputTokens, c.class, c.says)
		}
		if all := fmt.Sprint(got); strings.Contains(all, serverKey) || strings.Contains(said, "Gemini") {
			t.Errorf("%s gives %s", c.body, all)
		}
	}
}

func TestTheWaitThatIsAskedForIsRead(t *testing.T) {
	for want, headers := range map[time.Duration][]string{
		1500 * time.Millisecond: {"retry-after-ms", "1500", "Retry-After", "2"},
		2 * time.Second:         {"Retry-After", "2"},
		0:                       {"Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT"},
	} {
		got := clientOf(t, job.OpenAI, replying(429, `{"error":{"type":"tokens"}}`, headers...)).Generate(t.Context(), callOf("a"))
		if got.RetryAfter != want || !got.TokenLimit {
			t.Errorf("%v: got %+v", headers, got)
		}
	}
}

func TestAServerThatRefusesTheOldCapGetsTheNewOne(t *testing.T) {
	server, requests := chatsim.New(), 0
	client := clientOf(t, job.Compatible, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests, r.Host = requests+1, "api.openai.com" // as Azure has OpenAI's rules
		r.Header.Set("Authorization", "Bearer "+chatsim.OpenAIKey)
		server.ServeHTTP(w, r)
	}))
	for range 3 {
		client.Generate(t.Context(), callOf("a"))
	}
	if paid := server.Counts().Paid; paid != 3 || requests != 4 {
		t.Errorf("%d requests bought %d answers", requests, paid)
	}
}

func TestAPromptThatWasCutGivesNoAnswer(t *testing.T) {
	for _, c := range []struct {
		fingerprint            string
		words, counted, loaded int
		cut                    bool
	}{
		{"", 3000, 3500, 0, false},
		{"", 20_000, 3000, 0, true},
		{"", 4000, 4096, 0, true},
		{"", 2000, 4096, 0, false},
		{"", 20_000, 10, 0, false}, // a count that means nothing
		{"fp_ollama", 2000, 4095, 0, true},
		{"fp_ollama", 2000, 2050, 4096, true},
		{"fp_ollama", 2000, 3000, 3000, true},
		{"fp_ollama", 2000, 4096, 32768, false},
		{"fp_ollama", 2000, 3000, 4096, false},
	} {
		mux := http.NewServeMux()
		mux.Handle("/api/ps", replying(200, fmt.Sprintf(`{"models":[{"name":"small:latest","context_length":%d}]}`, c.loaded)))
		mux.Handle("/v1/", replying(200, fmt.Sprintf(
			`{"system_fingerprint":%q,"choices":[{"finish_reason":"stop","message":{"content":"{}"}}],"usage":{"prompt_tokens":%d}}`, c.fingerprint, c.counted)))
		got := clientOf(t, job.Compatible, mux).Generate(t.Context(), callOf(strings.Repeat("word ", c.words)))
		if (got.Class == model.Rejected) != c.cut || (got.Text == "") != c.cut || got.InputTokens != c.counted {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestEachKeyGoesToItsOwnHostAndFollowsNoRedirect(t *testing.T) {
	for _, c := range []struct{ provider, address, want string }{
		{job.OpenAI, "http://127.0.0.1:1/v1", "https://api.openai.com/v1/chat/completions Bearer " + chatsim.OpenAIKey + " false"},
		{job.Compatible, "http://127.0.0.1:1/v1/chat/completions/", "http://127.0.0.1:1/v1/chat/completions Bearer " + serverKey + " false"},
		{job.Compatible, "https://a.openai.azure.com/openai/v1/", "https://a.openai.azure.com/openai/v1/chat/completions " + serverKey + " false"},
		{job.Compatible, "https://openrouter.ai/api/v1", "https://openrouter.ai/api/v1/chat/completions Bearer " + serverKey + " true"},
	} {
		var got []string
		result := clientAt(t, c.provider, c.address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = append(got, fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), r.Header.Get("Api-Key"), " ", bytes.Contains(body, []byte("require_parameters"))))
			if len(got) == 1 { // or a client that followed would never end
				http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			}
		})).Generate(t.Context(), callOf("a"))
		if !slices.Equal(got, []string{c.want}) || result.Class != model.Stopped {
			t.Errorf("got %q and %s, want %q", got, result.Class, c.want)
		}
	}
}

func TestCheckRefusesOnlyWhatIsSureToFail(t *testing.T) {
	for _, c := range []struct {
		provider string
		reply    http.Handler
		want     problem.Code
	}{
		{job.OpenAI, replying(401, `{"error":{"code":"invalid_api_key"}}`), problem.Credentials},
		{job.OpenAI, replying(401, `{"error":{"message":"Missing scopes: api.model.read"}}`), ""},
		{job.OpenAI, replying(404, `{"error":{"code":"model_not_found"}}`), problem.BadModel},
		{job.Compatible, replying(404, ""), ""},
		{job.Compatible, replying(503, ""), ""},
	} {
		err := clientOf(t, c.provider, c.reply).Check(t.Context(), job.Route{Model: "small"})
		if c.want == "" && err != nil || c.want != "" && !problem.Is(err, c.want) {
			t.Errorf("%s: got %v, want %q", c.provider, err, c.want)
		}
	}
}

func TestACallIsInDoubtOnlyIfItReachedTheServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Setenv("ROWCALL_MODEL_URL", server.URL)
	client, err := chat.New(job.Compatible, chat.Config{})
	if err != nil {
		t.Fatal(err)
	}
	killed := client.Generate(t.Context(), callOf("a"))
	server.Close()
	if down := client.Generate(t.Context(), callOf("a")); killed.Class != model.Lost || down.Class != model.Failed {
		t.Errorf("got %s as it died and %s after", killed.Class, down.Class)
	}
	if err := client.Check(t.Context(), job.Route{}); !problem.Is(err, problem.Unavailable) {
		t.Errorf("got %v from a server that is not running", err)
	}
}
