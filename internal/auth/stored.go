package auth

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"golang.org/x/oauth2"

	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const loginVersion = 1

// A storedLogin is what `rowcall login` keeps.
type storedLogin struct {
	Version      int    `json:"version"`
	Account      string `json:"account"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	TokenURL     string `json:"token_uri"`
	RefreshToken string `json:"refresh_token"`
}

// loginPath is apart from the ledger, whose folder people move, share and cache.
func loginPath() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", words.New("auth.no_folder", "find a folder for the login: %v", err)
	}
	return filepath.Join(folder, "rowcall", "login.json"), nil
}

// loadLogin returns nil if nobody has logged in.
func loadLogin() (*storedLogin, error) {
	path, err := loginPath()
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, nil // whatever the error: a deployed function may have no home, or one that it cannot enter
	}
	data, err := os.ReadFile(path)
	var login storedLogin
	if err == nil {
		err = json.Unmarshal(data, &login)
	}
	switch {
	case login.Version > loginVersion:
		return nil, problem.New(problem.NewerVersion, "auth.newer_login", "%s is in format %d, from a later rowcall; upgrade rowcall", path, login.Version)
	case err != nil || login.RefreshToken == "":
		return nil, problem.New(problem.Credentials, "auth.login_unreadable", "%s cannot be read as a login; run `rowcall login CLIENT.json` again, or `rowcall logout`", path)
	}
	return &login, nil
}

// HasLogin reports whether someone has logged in on this machine.
func HasLogin() bool {
	login, _ := loadLogin()
	return login != nil
}

// save writes a new file, which only its owner can read, rather than trust the mode of an old one.
func (l *storedLogin) save() error {
	path, err := loginPath()
	if err != nil {
		return err
	}
	data, _ := json.Marshal(l) // plain data
	return disk.WritePrivate(path, append(data, '\n'))
}

func (l *storedLogin) tokens(ctx context.Context) oauth2.TokenSource {
	config := oauth2.Config{
		ClientID: l.ClientID, ClientSecret: l.ClientSecret,
		Endpoint: oauth2.Endpoint{TokenURL: l.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	return explained{
		config.TokenSource(ctx, &oauth2.Token{RefreshToken: l.RefreshToken}),
		words.New("auth.login_expired", "the login has expired or was revoked (an OAuth app in testing keeps one for 7 days); run `rowcall login CLIENT.json` again"),
	}
}
