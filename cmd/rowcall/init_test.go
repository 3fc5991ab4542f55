package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

func (s shell) writeFile(name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		s.T.Fatal(err)
	}
}

func TestInitWritesAJobThatRuns(t *testing.T) {
	s := newShell(t, 2)
	s.Book.AddTab("Notes")
	line := "init https://docs.google.com/spreadsheets/d/" + rigtest.Spreadsheet + "/edit#gid=0"
	s.run(line, console.ExitDone, "Wrote reviews.yaml", "ID, Review", "rowcall run reviews.yaml")
	if text, _ := os.ReadFile("reviews.yaml"); !strings.HasPrefix(string(text), "# yaml-language-server: $schema=https://") {
		t.Errorf("the job names no schema:\n%s", text)
	}
	s.run("run reviews.yaml", console.ExitDone, "done 2")
	s.run(line, console.ExitRefused, "exists already")
	s.run(line+" q&a.yaml", console.ExitDone, "rowcall run 'q&a.yaml'")
	s.run(line+" notes.txt", console.ExitRefused, ".yaml")
	s.run("init reviews.yaml", console.ExitRefused, "--columns")
}

func TestInitReadsAJapaneseFileFromAnotherFolder(t *testing.T) {
	s := newShell(t, 0)
	content, _ := japanese.ShiftJIS.NewEncoder().String("お客様の声,\r\n商品,感想\r\n緑茶,おいしい\r\n")
	s.writeFile("声.csv", content)
	if err := os.Mkdir("jobs", 0o700); err != nil {
		t.Fatal(err)
	}
	s.run("init 声.csv", console.ExitRefused, "--encoding")
	s.run("init 声.csv jobs/声.yaml --encoding shift_jis", console.ExitDone, "row 2: 商品, 感想")
	s.run("init --columns jobs/声.yaml", console.ExitDone, "要約, 声 status, 声 receipt")
	s.run("run jobs/声.yaml", console.ExitDone, "done 1")
}

func TestInitColumnsPreparesAJobThatMayNotAddThem(t *testing.T) {
	s := newShell(t, 2)
	s.writeJob("app.yaml", "outputs: {Summary: text}\ncreate_columns: false")
	s.run("run app.yaml", console.ExitRefused, "create_columns")
	s.run("init --columns app.yaml --tab Other", console.ExitRefused, "leave off --tab")
	s.run("init --columns app.yaml", console.ExitDone, "app status, app receipt")
	s.run("init --columns app.yaml --json", console.ExitDone, `{"added":[]}`)
	s.WantPaid(0)
	s.run("run app.yaml", console.ExitDone, "done 2")
}
