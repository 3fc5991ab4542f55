package job_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/job"
)

func TestExamplesAndAPriceComeBackFromTheirCellsAsTheyWere(t *testing.T) {
	t.Parallel()
	for _, text := range append([]string{"two\nlines", " ", ""}, awkwardTexts...) {
		form := job.Form{
			Fields: job.Fields{"name": "n", "tab": "T", "prompt": "{{Review}}", "outputs": "{Summary: text, Score: number, Tags: {choices: [a, b], multiple: true}}"},
			Parts: job.Parts{
				Examples: []job.FormExample{{"Review": text, "Summary": "007", "Score": "", "Tags": "a, b"}},
				Price:    &job.FormPrice{Input: "0.3", Output: "0"},
			},
		}
		cells, _ := form.Cells()
		if diff := cmp.Diff(form.Parts, job.Parts{Examples: cells.FormExamples(), Price: cells.FormPrice()}); diff != "" {
			t.Errorf("%s:\n%s", cells["examples"], diff)
		}
		if j, err := cells.Job(); err != nil || j.Examples[0].Inputs["Review"] != text || *j.Price != (job.Price{Input: 0.3}) {
			t.Errorf("%s: got %+v, %v", cells["examples"], j, err)
		}
	}
}

func TestAnExamplesItemsGoThroughAForm(t *testing.T) {
	t.Parallel()
	examples := []job.FormExample{{"Review": "[]", "Items": `[{"Count":"2","Name":"007"}]`}, {"Review": "none", "Items": "[]"}}
	cells, _ := job.Form{
		Fields: job.Fields{"name": "n", "tab": "T", "key": "ID", "prompt": "{{Review}}", "outputs": "Items: {rows: {Name: text, Count: integer}, into: Lines}"},
		Parts:  job.Parts{Examples: examples},
	}.Cells()
	if diff := cmp.Diff(examples, cells.FormExamples()); diff != "" {
		t.Errorf("%s:\n%s", cells["examples"], diff)
	}
	if j, err := cells.Job(); err != nil || j.Examples[0].Outputs["Items"] != `[{"Name":"007","Count":2}]` {
		t.Errorf("%s: got %+v, %v", cells["examples"], j, err)
	}
}

func TestPartsThatAFormWouldSpoilStayText(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{"- {A: x} # why", "{A: x}", "[x]", "[{A: {B: c}}]", "[{Items: tea}]", "[{Items: [tea]}]", "[x"} {
		if got := (job.Fields{"examples": cell, "outputs": "Items: {rows: {Name: text}, into: T}"}).FormExamples(); got != nil {
			t.Errorf("%q: got %+v", cell, got)
		}
	}
	for _, cell := range []string{"{input: 1}", "{input: 1, output: 2} # of March", "cheap"} {
		if got := (job.Fields{"price": cell}).FormPrice(); got != nil {
			t.Errorf("%q: got %+v", cell, got)
		}
	}
}

func TestEmptiedPartsClearTheirCells(t *testing.T) {
	t.Parallel()
	form := job.Form{
		Fields: job.Fields{"hosts": "[wiki]", "price": "{input: 1, output: 2}", "examples": "[{A: b}]"},
		Parts:  job.Parts{Hosts: []string{}, Price: &job.FormPrice{Input: " "}, Examples: []job.FormExample{}},
	}
	if diff := cmp.Diff([]string{"wiki"}, form.Fields.FormColumns("hosts")); diff != "" {
		t.Error(diff)
	}
	if cells, err := form.Cells(); err != nil || !cmp.Equal(cells, job.Fields{"hosts": "", "price": "", "examples": ""}) {
		t.Errorf("got %q, %v", cells, err)
	}
}
