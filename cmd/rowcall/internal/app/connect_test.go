package app

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/standin"
	"github.com/rowcall/rowcall/internal/standin/chatsim"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// wantNowhere checks that a secret is in no reply, log or file.
func (h *home) wantNowhere(secret string) {
	h.Helper()
	if strings.Contains(h.said.text.String(), secret) {
		h.Errorf("a reply or the log holds %s", secret)
	}
	_ = fs.WalkDir(os.DirFS(h.folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && strings.Contains(h.read(name), secret) {
			h.Errorf("%s holds %s", name, secret)
		}
		return nil
	})
}

func (p *page) geminiIsKept() string { return ask[connections](p, "connection", nil).Models[0].Kept }

func TestAKeyIsCheckedAndThenKeptInTheKeychainAlone(t *testing.T) {
	h := newHome(t)
	h.write("reviews.csv", reviewsCSV(2))
	p := h.launch()
	path := h.write("triage.yaml", triage)
	p.open(path)
	p.wantRefusal("host/try", nil, `"connect":"model"`)
	if got := p.connect(); !got.Healthy || got.Kept != inKeychain {
		t.Errorf("got %+v", got)
	}
	p.language = "ja"
	got := ask[checked](p, "connect/model", object{"provider": "gemini", "key": "a-wrong-key", "remember": true})
	if detail := got.Checks[1].Detail; got.Healthy || got.Kept != "" || !strings.Contains(detail, "キー") || strings.Contains(detail, "GEMINI_API_KEY") {
		t.Errorf("got %+v", got)
	}
	ask[preview.Trial](p, "host/try", nil)

	p = h.launch()
	p.open(path)
	if trial := ask[preview.Trial](p, "host/try", nil); len(trial.Rows) != 2 || p.geminiIsKept() != inKeychain {
		t.Errorf("after a new launch, got %+v", trial)
	}
	ask[connections](p, "disconnect/model", object{"provider": "gemini"})
	if p.wantRefusal("host/try", nil, `"connect":"model"`); len(h.keychain.entries) > 0 {
		t.Error("the keychain still holds the key")
	}
	h.wantNowhere(geminisim.Key)
	h.wantNowhere("a-wrong-key")
}

func TestAKeyStaysInMemoryIfItIsNotToBeKeptOrCannotBe(t *testing.T) {
	h := newHome(t)
	p := h.launch()
	p.connect()
	if got := ask[checked](p, "connect/model", object{"provider": "gemini", "key": geminisim.Key}); got.Kept != inMemory || h.launch().geminiIsKept() != "" {
		t.Errorf("got %+v, and the keychain %v", got, h.keychain.entries)
	}
	h.keychain.broken = errors.New("no secret service")
	p = h.launch()
	if got := p.connect(); got.Kept != inMemory || ask[connections](p, "connection", nil).Keychain {
		t.Errorf("got %+v", got)
	}
	h.wantNowhere(geminisim.Key)
}

func TestAKeyInTheEnvironmentComesFirst(t *testing.T) {
	h := newHome(t)
	h.launch().connect()
	p := h.launch()
	t.Setenv("GEMINI_API_KEY", "the environment's")
	if got := p.geminiIsKept(); got != inEnvironment || os.Getenv("GEMINI_API_KEY") != "the environment's" {
		t.Errorf("got %q", got)
	}
}

func TestALocalModelIsOfferedAndStartsNewJobs(t *testing.T) {
	h := newHome(t)
	local := chatsim.New()
	server := httptest.NewServer(local)
	defer server.Close()
	p := h.launch()
	request := object{"provider": "openai-compatible", "url": "localhost", "remember": true}
	if got := ask[checked](p, "connect/model", request); got.Healthy || len(h.keychain.entries) > 0 {
		t.Errorf("got %+v", got)
	}
	request["url"], request["key"] = server.URL+"/v1?key=in-the-address", "the-servers-key"
	got := ask[checked](p, "connect/model", request)
	if !got.Healthy || len(got.Models) != 1 {
		t.Fatalf("got %+v", got)
	}
	request["model"] = got.Models[0]
	ask[checked](p, "connect/model", request)

	p = h.launch()
	if got := ask[connections](p, "connection", nil).Models[2]; got.URL != server.URL+"/v1" {
		t.Errorf("got %+v", got)
	}
	p.open(h.write("reviews.csv", reviewsCSV(2)))
	ask[description](p, "host/publish", p.edit(summarise))
	if p.run(p.count().Run.Order); local.Counts().Paid != 2 || !strings.Contains(h.read("reviews.yaml"), chatsim.Model) {
		t.Errorf("got %+v for %s", local.Counts(), h.read("reviews.yaml"))
	}
	h.wantNowhere("the-servers-key")
	h.wantNowhere("in-the-address")
}

func TestAnAddressWithNoKeyIsRememberedWithNoKeychain(t *testing.T) {
	h := newHome(t)
	h.keychain.broken = errors.New("no secret service")
	server := httptest.NewServer(chatsim.New())
	defer server.Close()
	address := server.URL + "/v1"
	connect := func(address, key string) {
		ask[checked](h.launch(), "connect/model", object{"provider": "openai-compatible", "url": address, "key": key, "model": chatsim.Model})
	}
	want := func(after, address string) {
		t.Helper()
		if got := ask[connections](h.launch(), "connection", nil).Models[2]; got.URL != address || got.Connected != (address != "") {
			t.Errorf("after %s, a new launch has %+v", after, got)
		}
	}
	for _, c := range [][2]string{{address, "the-servers-key"}, {address + "?key=the-servers-key", ""}} {
		connect(address, "")
		want("an address alone", address)
		connect(c[0], c[1])
		want("a key", "")
		h.wantNowhere("the-servers-key")
	}
	connect(address, "")
	ask[connections](h.launch(), "disconnect/model", object{"provider": "openai-compatible"})
	want("disconnecting", "")
}

func TestAnOpenAIKeyIsCheckedKeptAndStartsNewJobs(t *testing.T) {
	h, openAI := newHome(t), chatsim.New()
	h.chat = standin.Client(openAI).Transport
	p := h.launch()
	if got := ask[checked](p, "connect/model", object{"provider": "openai", "key": "a-wrong-key", "remember": true}); got.Healthy || len(h.keychain.entries) > 0 {
		t.Errorf("got %+v", got)
	}
	got := ask[checked](p, "connect/model", object{"provider": "openai", "key": chatsim.OpenAIKey, "remember": true})
	if !got.Healthy || got.Kept != inKeychain || len(got.Models) != 1 {
		t.Fatalf("got %+v", got)
	}
	p = h.launch()
	p.open(h.write("reviews.csv", reviewsCSV(2)))
	ask[description](p, "host/publish", p.edit(summarise))
	if p.run(p.count().Run.Order); openAI.Counts().Paid != 2 {
		t.Errorf("got %+v for %s", openAI.Counts(), h.read("reviews.yaml"))
	}
	h.wantNowhere(chatsim.OpenAIKey)
	h.wantNowhere("a-wrong-key")
}

func TestTheFreeTiersTermsAreGivenOnceForAKeyFromTheEnvironment(t *testing.T) {
	h := newHome(t)
	p, file := h.launch(), h.write("reviews.csv", reviewsCSV(2))
	t.Setenv("GEMINI_API_KEY", geminisim.Key)
	if first, second := p.open(file).Notice, p.open(file).Notice; !strings.Contains(first, "free tier") || second != "" {
		t.Errorf("got %q, then %q", first, second)
	}
}

// tokenServer stands in for Google's, and has Sheets need credentials.
func (h *home) tokenServer() string {
	h.Setenv("ROWCALL_SHEETS_ENDPOINT", "")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token": "a", "refresh_token": "r", "expires_in": 3600}`)
	}))
	h.Cleanup(server.Close)
	return server.URL + "/token"
}

func TestAServiceAccountsKeyIsKeptLikeAnyOther(t *testing.T) {
	h := newHome(t)
	private, _ := rsa.GenerateKey(rand.Reader, 1024)
	block := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
	key, _ := json.Marshal(object{"type": "service_account", "client_email": "robot@p.invalid", "private_key": block, "token_uri": h.tokenServer()})
	p := h.launch()
	if got := ask[sheetsReply](p, "connect/sheets", object{"json": string(key), "remember": true}); !got.Checked.Healthy {
		t.Errorf("got %+v", got.Checked)
	}
	if got := ask[connections](h.launch(), "connection", nil).Sheets; got.Account != "robot@p.invalid" || got.Kept != inKeychain {
		t.Errorf("after a new launch, got %+v", got)
	}
	h.wantNowhere(strings.Split(block, "\n")[2])
}

func TestSigningInToSheets(t *testing.T) {
	h := newHome(t)
	tokens, p := h.tokenServer(), h.launch()
	p.wantRefusal("connect/sheets", object{"json": "{}"}, "the file that you chose is not an OAuth client")
	client, _ := json.Marshal(object{"installed": object{"client_id": "c", "auth_uri": tokens, "token_uri": tokens, "redirect_uris": []string{"http://localhost"}}})
	consent, _ := url.Parse(ask[sheetsReply](p, "connect/sheets", object{"json": string(client)}).URL)
	response, err := http.Get(consent.Query().Get("redirect_uri") + "?code=c&state=" + consent.Query().Get("state"))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if got := ask[checked](p, "connect/sheets/wait", nil); !got.Healthy || ask[connections](p, "connection", nil).Sheets != (sheetsConnected{Connected: true}) {
		t.Errorf("got %+v", got)
	}
	if got := ask[connections](p, "disconnect/sheets", nil).Sheets; got.Connected && got.Kept != inEnvironment {
		t.Errorf("got %+v", got)
	}
}
