// Package gemini makes single calls to Gemini, by API key or on Vertex AI, and says what each outcome means.
package gemini

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	keyPage = "https://aistudio.google.com/apikey"

	// The SDK's default, v1, lacks the preview models and the -latest names.
	keyAPIVersion    = "v1beta"
	vertexAPIVersion = "v1beta1"
)

// Config says how to reach Gemini. Zero fields come from the SDK's environment variables.
type Config struct {
	// Provider and Location are a job's.
	Provider, Location string

	APIKey  string
	BaseURL string
	// HTTPClient, on Vertex AI without a key, must add the credentials itself.
	HTTPClient *http.Client
}

// A Client is a [model.Client] on Gemini.
type Client struct {
	models  *genai.Models
	account account

	http      *http.Client // the SDK's
	endpoints sync.Map     // a model's name to its *endpoint
}

// An account is what the calls are made as, for messages that name the setting to fix.
type account struct {
	key         string // empty with Application Default Credentials
	keyVariable string
	vertex      bool
}

// New returns a client, without calling Gemini. Its errors are problems, and never hold the key.
func New(ctx context.Context, cfg Config) (*Client, error) {
	destination, err := model.Resolve(job.Route{Provider: cfg.Provider, Location: cfg.Location})
	if err != nil {
		return nil, err
	}
	acct := account{keyVariable: "GEMINI_API_KEY", vertex: destination.Provider == job.Vertex}
	// The SDK prefers GOOGLE_API_KEY. That may be Vertex AI's, so a job that names gemini does without it.
	if cfg.APIKey == "" && cfg.Provider != job.Gemini && os.Getenv("GOOGLE_API_KEY") != "" {
		acct.keyVariable = "GOOGLE_API_KEY"
	}
	key := strings.TrimSpace(cmp.Or(cfg.APIKey, os.Getenv(acct.keyVariable)))
	sdkConfig := &genai.ClientConfig{
		HTTPClient:  cfg.HTTPClient,
		HTTPOptions: genai.HTTPOptions{BaseURL: cfg.BaseURL},
	}
	switch {
	case acct.vertex:
		// A key in the environment is left to the SDK, which prefers a project there to it.
		sdkConfig.Backend, sdkConfig.APIKey = genai.BackendVertexAI, cfg.APIKey
		sdkConfig.HTTPOptions.APIVersion = vertexAPIVersion
		if cfg.Provider == job.Vertex {
			if err := pinVertex(sdkConfig, destination.Location); err != nil {
				return nil, err
			}
		}
	case key == "" && cfg.Provider == job.Gemini:
		return nil, problem.New(problem.Credentials, "gemini.job_needs_key", "the job's provider is gemini, and there is no key: get one at %s and set GEMINI_API_KEY", keyPage)
	case key == "":
		return nil, problem.New(problem.Credentials, "gemini.no_key",
			"no Gemini key: get one at %s and set GEMINI_API_KEY; or, for Vertex AI, set GOOGLE_GENAI_USE_VERTEXAI=true, GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION", keyPage)
	default:
		sdkConfig.Backend, sdkConfig.APIKey = genai.BackendGeminiAPI, key
		sdkConfig.HTTPOptions.APIVersion = keyAPIVersion
		sdkConfig.HTTPClient = cmp.Or(cfg.HTTPClient, model.PooledClient())
	}
	if sdkConfig.HTTPClient != nil {
		sdkConfig.HTTPClient = new(*sdkConfig.HTTPClient) // ours to change
	}

	sdk, err := genai.NewClient(ctx, sdkConfig)
	if err != nil && cfg.Provider == job.Vertex {
		return nil, problem.New(problem.Credentials, "gemini.job_needs_login", "the job must run on Vertex AI, and there are no credentials for it: run `gcloud auth application-default login`")
	} else if err != nil {
		// Only Vertex AI can fail here. The SDK's error is dropped because it may print the key.
		return nil, problem.New(problem.Credentials, "gemini.no_vertex_project",
			"Vertex AI is chosen, but has no project or no credentials: set GOOGLE_CLOUD_PROJECT and run `gcloud auth application-default login`; or unset GOOGLE_GENAI_USE_VERTEXAI and GOOGLE_GENAI_USE_ENTERPRISE to use GEMINI_API_KEY")
	}
	used := sdk.ClientConfig()
	acct.key = used.APIKey
	used.HTTPClient.Transport = endpointTransport{cmp.Or(used.HTTPClient.Transport, http.DefaultTransport)}

	if strings.ContainsFunc(acct.key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, problem.New(problem.Credentials, "gemini.malformed_key",
			"%s holds a space or another character that no key has: copy the key again from %s", acct.keyVariable, keyPage)
	}
	if u, err := url.Parse(used.HTTPOptions.BaseURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, problem.New(problem.BadRequest, "gemini.bad_address",
			"%s is not an http or https address: correct it or unset it", acct.urlVariable())
	}
	return &Client{models: sdk.Models, account: acct, http: used.HTTPClient}, nil
}

// pinVertex holds a job that names Vertex AI to the project and the location. Left to itself, the SDK may use a key, which goes to no location.
func pinVertex(sdkConfig *genai.ClientConfig, location string) error {
	sdkConfig.APIKey, sdkConfig.Project, sdkConfig.Location = "", strings.TrimSpace(os.Getenv("GOOGLE_CLOUD_PROJECT")), location
	if sdkConfig.Project == "" {
		return problem.New(problem.Credentials, "gemini.job_needs_project",
			"the job must run on Vertex AI, and GOOGLE_CLOUD_PROJECT is not set: set it to the project's id, and run `gcloud auth application-default login`")
	}
	base, err := url.Parse(strings.ToLower(os.Getenv("GOOGLE_VERTEX_BASE_URL")))
	if err == nil && location != model.Global && strings.HasSuffix(base.Hostname(), ".googleapis.com") && !strings.HasSuffix(base.Hostname(), ".p.googleapis.com") &&
		base.Hostname() != location+"-aiplatform.googleapis.com" && base.Hostname() != "aiplatform."+location+".rep.googleapis.com" {
		return problem.New(problem.BadRequest, "gemini.other_location", "the job must run in %s, and GOOGLE_VERTEX_BASE_URL leads to another location: unset it", location)
	}
	return nil
}

func (a account) urlVariable() string {
	if a.vertex {
		return "GOOGLE_VERTEX_BASE_URL"
	}
	return "GOOGLE_GEMINI_BASE_URL"
}
