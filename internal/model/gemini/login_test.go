package gemini

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/job"
)

// useServiceAccount makes up Application Default Credentials whose tokens come from an address.
func useServiceAccount(t *testing.T, tokenURL, quotaProject string) {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	account, _ := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "rowcall@example.com", "token_uri": tokenURL, "quota_project_id": quotaProject,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
	path := filepath.Join(t.TempDir(), "account.json")
	if err := os.WriteFile(path, account, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", path)
}

func TestEachCallOnVertexHasACurrentTokenAndTheQuotaProject(t *testing.T) {
	var issued atomic.Int64
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"access_token": "token-%d", "token_type": "Bearer", "expires_in": 1}`, issued.Add(1))
	}))
	defer tokens.Close()
	sent := make(chan http.Header, 1)
	vertex := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent <- r.Header
		_, _ = io.WriteString(w, "{}")
	}))
	defer vertex.Close()
	useServiceAccount(t, tokens.URL, "payer")
	environment{"GOOGLE_CLOUD_PROJECT": "p", "GOOGLE_VERTEX_BASE_URL": vertex.URL}.set(t)

	client := newClient(t, Config{Provider: job.Vertex, Location: "eu"})
	for call := 1; call <= 2; call++ {
		time.Sleep(time.Duration(call-1) * 1100 * time.Millisecond) // the first token's life
		if _, err := client.send(t.Context(), simpleCall()); err != nil {
			t.Fatal(err)
		}
		header := <-sent
		if got, want := fmt.Sprint(header["Authorization"], header["X-Goog-User-Project"]), fmt.Sprintf("[Bearer token-%d] [payer]", call); got != want {
			t.Errorf("call %d had %s, want %s", call, got, want)
		}
	}
}
