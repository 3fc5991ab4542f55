package app

import (
	"context"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/doctor"
	"github.com/rowcall/rowcall/internal/auth"
	"github.com/rowcall/rowcall/internal/model/media/fetch"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// A signIn is rowcall login, waiting for a person's consent.
type signIn struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

type sheetsRequest struct {
	JSON            string // an OAuth client, or a service account's key
	Remember, Drive bool
}

type sheetsReply struct {
	URL     string   `json:"url,omitempty"` // at which to consent
	Checked *checked `json:"checked,omitempty"`
}

func (s *Server) connectSheets(c call, request sheetsRequest) (sheetsReply, error) {
	if !auth.IsKey(request.JSON) {
		page, err := s.beginSignIn(request)
		return sheetsReply{URL: page}, err
	}
	env, err := s.doctorsEnvironment(c)
	if err != nil {
		return sheetsReply{}, err
	}
	defer s.machine.changeAccount()
	var result checked
	_, err = s.machine.keys.connect(connection{name: sheetsConnection}, secret{Key: request.JSON}, request.Remember, func() bool {
		result = checkedBy(doctor.ExamineSheets(c, env))
		return result.Healthy
	})
	return sheetsReply{Checked: &result}, err
}

func (s *Server) beginSignIn(request sheetsRequest) (page string, _ error) {
	var scopes []string
	if request.Drive {
		scopes = append(scopes, fetch.DriveScope)
	}
	ctx, cancel := context.WithCancel(s.life)
	attempt, pages := &signIn{cancel: cancel, done: make(chan struct{})}, make(chan string, 1)
	s.mu.Lock()
	if s.signIn != nil {
		s.signIn.cancel()
	}
	s.signIn = attempt
	s.mu.Unlock()

	s.working.Go(func() {
		defer close(attempt.done)
		defer cancel()
		name := words.New("app.chosen_file", "the file that you chose")
		if _, attempt.err = auth.LoginWith(ctx, name, []byte(request.JSON), func(page string) { pages <- page }, scopes...); attempt.err == nil {
			attempt.err = s.machine.keys.disconnect(connection{name: sheetsConnection}) // a key would come first
			s.machine.changeAccount()
		}
	})
	select {
	case page = <-pages:
		return page, nil
	case <-attempt.done:
		return "", attempt.err
	}
}

func (s *Server) awaitSignIn(c call, _ none) (checked, error) {
	s.mu.Lock()
	attempt := s.signIn
	s.mu.Unlock()
	if attempt == nil {
		return checked{}, problem.New(problem.NotFound, "app.no_sign_in", "no sign-in is under way; choose the client's file again")
	}
	select {
	case <-c.Done():
		return checked{}, c.Err()
	case <-attempt.done:
	}
	env, err := s.doctorsEnvironment(c)
	if attempt.err != nil {
		return checked{}, attempt.err
	} else if err != nil {
		return checked{}, err
	}
	return checkedBy(doctor.ExamineSheets(c, env)), nil
}

func (s *Server) disconnectSheets(c call, _ none) (connections, error) {
	defer s.machine.changeAccount()
	err := s.machine.keys.disconnect(connection{name: sheetsConnection})
	if err == nil {
		_, err = auth.Logout(c)
	}
	if p := problem.From(err); p != nil { // the login is gone, so trying again would hide that it was not revoked
		return connections{}, problem.Saying(problem.BadRequest, p.Worded())
	} else if err != nil {
		return connections{}, err
	}
	return s.connection(c, none{})
}
