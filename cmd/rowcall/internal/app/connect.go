package app

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/doctor"
	"github.com/rowcall/rowcall/internal/auth"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/chat"
	"github.com/rowcall/rowcall/internal/problem"
)

// connections say what the app can reach. They never hold a key.
type connections struct {
	Keychain bool             `json:"keychain"`
	Models   []modelConnected `json:"models"`
	Sheets   sheetsConnected  `json:"sheets"`
}

type modelConnected struct {
	Provider  string `json:"provider"`
	Connected bool   `json:"connected"`
	Kept      string `json:"kept"`
	URL       string `json:"url,omitempty"`
}

type sheetsConnected struct {
	Connected bool   `json:"connected"`
	Account   string `json:"account"`
	Kept      string `json:"kept,omitempty"`
}

func (s *Server) connection(c call, _ none) (connections, error) {
	keys := s.machine.keys
	release := keys.hold()
	all := connections{Keychain: keys.chain != nil}
	for _, each := range modelConnections {
		kept := keys.kept[each.name]
		all.Models = append(all.Models, modelConnected{Provider: each.name, Connected: kept != "", Kept: kept, URL: shownURL(keys.given[each.name].URL)})
	}
	if onVertex() {
		all.Models = append(all.Models, modelConnected{Provider: job.Vertex, Connected: true, Kept: inEnvironment})
	}
	all.Sheets.Kept = keys.kept[sheetsConnection]
	release()
	if credentials, err := auth.Find(c); err == nil {
		all.Sheets.Connected, all.Sheets.Account = true, credentials.Account
		if all.Sheets.Kept == "" && !auth.HasLogin() { // the app cannot remove them
			all.Sheets.Kept = inEnvironment
		}
	}
	return all, nil
}

// shownURL leaves out the parts of an address that could hold a key.
func shownURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}

func onVertex() bool {
	destination, _ := model.Resolve(job.Route{})
	return destination.Provider == job.Vertex
}

// startingModel has a new job use what is connected, if that is not the default.
func (k *keys) startingModel() job.Fields {
	defer k.hold()()
	switch {
	case k.kept[job.Gemini] != "" || onVertex():
	case k.kept[job.Compatible] != "":
		return job.Fields{"provider": job.Compatible, "model": k.given[job.Compatible].Model}
	case k.kept[job.OpenAI] != "":
		return job.Fields{"provider": job.OpenAI, "model": k.given[job.OpenAI].Model}
	}
	return nil
}

// checked is what doctor found.
type checked struct {
	Healthy bool           `json:"healthy"`
	Checks  []doctor.Check `json:"checks"`
	Kept    string         `json:"kept,omitempty"`
	Models  []string       `json:"models,omitempty"`
}

func checkedBy(report *doctor.Report) checked {
	return checked{Healthy: report.Healthy(), Checks: report.Checks}
}

func (s *Server) doctorsEnvironment(c call) (*local.Environment, error) {
	env, err := s.machine.environment(c, false)
	if err == nil {
		env.Reader = c.reader
	}
	return env, err
}

type modelRequest struct {
	Provider, Key, URL, Model string
	Remember                  bool
}

func (r modelRequest) connection() (connection, error) {
	at := slices.IndexFunc(modelConnections, func(c connection) bool { return c.name == r.Provider })
	if at < 0 {
		return connection{}, errBadBody
	}
	return modelConnections[at], nil
}

func (s *Server) connectModel(c call, request modelRequest) (reply checked, _ error) {
	target, err := request.connection()
	if err != nil {
		return reply, err
	}
	env, err := s.doctorsEnvironment(c)
	if err != nil {
		return reply, err
	}
	given := secret{Key: strings.TrimSpace(request.Key), URL: strings.TrimSpace(request.URL), Model: strings.TrimSpace(request.Model)}
	if given.Key == "" && target.urlVariable == "" {
		return reply, problem.New(problem.BadRequest, "app.no_key", "the key is empty; paste it in")
	}
	// A model's price is each job's concern.
	j := &job.Job{Provider: target.name, Model: cmp.Or(given.Model, defaultModels[target.name]), Price: &job.Price{}}
	kept, err := s.machine.keys.connect(target, given, request.Remember, func() bool {
		reply = checkedBy(doctor.ExamineModel(c, env, j))
		if reply.Healthy && target.name == job.OpenAI {
			reply.Models = []string{j.Model}
		} else if client, _ := env.Provider(c, j); reply.Healthy && target.name == job.Compatible {
			reply.Models = client.(*chat.Client).Models(c)
		}
		return reply.Healthy
	})
	if j.Model == "" { // it has yet to be chosen
		reply.Checks = slices.DeleteFunc(reply.Checks, func(check doctor.Check) bool { return check.Detail == "" })
	}
	if reply.Kept = kept; kept != "" && target.name == job.Gemini {
		env.ToldPrivacy() // the screen that takes the key gives the free tier's terms
	}
	return reply, err
}

var defaultModels = map[string]string{job.Gemini: job.DefaultModel, job.OpenAI: job.DefaultOpenAIModel}

func (s *Server) disconnectModel(c call, request modelRequest) (connections, error) {
	target, err := request.connection()
	if err == nil {
		err = s.machine.keys.disconnect(target)
	}
	if err != nil {
		return connections{}, err
	}
	return s.connection(c, none{})
}

// privacyNotice returns, once, what a command would say before it sent rows under a key from the environment.
func (s *Server) privacyNotice(c call, w *work) string {
	v, err := w.file.read()
	if err != nil || w.show != nil || modelConnections[0].current().Key == "" {
		return ""
	}
	env, err := s.doctorsEnvironment(c)
	if err != nil {
		return ""
	}
	notice := env.PrivacyNotice(&job.Job{Provider: v.fields["provider"]})
	if !notice.IsZero() {
		env.ToldPrivacy()
	}
	return c.reader.Say(notice)
}

// examine is rowcall doctor.
func (w *work) examine(c call, _ none) (checked, error) {
	if w.show != nil { // the stand-ins need nothing
		return checked{Healthy: true, Checks: []doctor.Check{}}, nil
	}
	env, err := w.doctorsEnvironment(c)
	if err != nil {
		return checked{}, err
	}
	defer w.machine.keys.hold()()
	return checkedBy(doctor.Examine(c, env, w.target(), "")), nil
}
