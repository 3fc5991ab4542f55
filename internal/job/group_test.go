package job

import (
	"path/filepath"
	"strings"
	"testing"
)

const grouped = "sheet: abc\ntab: Reviews\ngroup_by: [Store]\ninto: Monthly\nprompt: '{{Store}} {{Review}}'\noutputs: {Summary: text}"

func TestTheLinesThatNameARowsColumnsAreRepeated(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]string{
		`For {{Store}}:\n- {{A}} {{B}}\nEnd`:               "For S:\n- 1 x\n- 2 \nEnd",
		`{{Store}}: {{A}} at {{Store}}.\n{{Store}} {{B}}`:  "S: 1 at S.\nS x\nS: 2 at S.\nS ",
		`Top\n<{{A}}\nand\n{{B}}> {{Store}}\n\n{{Store}}!`: "Top\n<1\nand\nx> S\n<2\nand\n> S\n\nS!",
		`{{A}}{{B}}`:      "1x\n2",
		`About {{Store}}`: "About S",
	} {
		template := mustParse(t, strings.Replace(grouped, `'{{Store}} {{Review}}'`, `"`+prompt+`"`, 1)).Template()
		values := []string{"S", JoinRows([]string{"1", "2"}), JoinRows([]string{"x", ""})}[:len(template.Inputs())]
		same(t, prompt, template.Render(values).Prompt, want)
		same(t, "size of "+prompt, template.prompt.size(values), len(want))
	}
}

func TestAGroupedJobsFaults(t *testing.T) {
	t.Parallel()
	for change, want := range map[string]string{
		"into: null":               "add into",
		"group_by: null":           "has no group_by",
		"group_by: [Store, STORE]": "appears twice",
		"into: reviews":            "reads its rows from",
		"into: Rowcall":            "keeps the tab",
		"sheet: r.csv":             `such as "Monthly.csv"`,
		"system: Mind {{Review}}":  `one value of "Review"`,
		"outputs: {Store: text}":   "a column of its own",
		"outputs: {C: {choices_from: {tab: Monthly, column: N}}}":            "takes its choices from",
		"outputs: {C: {choices_from: {tab: List, column: N, near: Review}}}": `one value of "Review"`,
	} {
		if err := parseWith(t, grouped, change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
	if err := parseWith(t, grouped, "outputs: {Review: text}"); err != nil {
		t.Errorf("an output named as a column of the source: %v", err)
	}
}

func TestJobsAreOrderedByTheirTargetsAndShareNone(t *testing.T) {
	t.Parallel()
	first := mustParse(t, grouped)
	second := mustParse(t, "name: code\nsheet: abc\ntab: Reviews\nprompt: '{{Summary}}'\noutputs: {C: {choices_from: {tab: monthly, column: Store}}}")
	if ordered := Chain([]*Job{second, first}); ordered[0] != first || len(second.Feeders) > 0 {
		t.Errorf("%s goes first, and the second waits for %v", ordered[0].Name, second.Feeders)
	}
	if err := mustParse(t, grouped+"\nname: other").CheckTargets([]*Job{first, second}); err == nil {
		t.Error("two jobs may share a target")
	}
}

func TestJobsFormAChainHoweverTheyNameTheirFile(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"rows.csv", "rows.xlsx"} {
		absolute, err := filepath.Abs(name)
		if err != nil {
			t.Fatal(err)
		}
		first := mustParse(t, "name: sort\nsheet: '"+absolute+"'\nprompt: '{{Review}}'\noutputs: {Topic: text}")
		for sheet, follows := range map[string]bool{name: true, "other/" + name: false} {
			second := mustParse(t, "name: reply\nsheet: "+sheet+"\nprompt: '{{Topic}}'\noutputs: {Reply: text}")
			ordered := Chain([]*Job{second, first})
			same(t, sheet+" goes last", ordered[1] == second, follows)
			same(t, sheet+" waits", len(second.Feeders) > 0, follows)
		}
	}
}

func TestTwoJobFilesOfOneNameCannotShareATarget(t *testing.T) {
	for _, sources := range [][2]string{{"sheet: east.csv", "sheet: west.csv"}, {"sheet: " + strings.Repeat("A", 44) + "\ntab: East", "sheet: " + strings.Repeat("A", 44) + "\ntab: West"}} {
		var jobs []*Job
		for _, source := range sources {
			j, err := Parse([]byte(source+"\ngroup_by: []\ninto: all.csv\nprompt: '{{Review}}'\noutputs: {Summary: text}"), "job")
			if err != nil {
				t.Fatal(err)
			}
			jobs = append(jobs, j)
		}
		if jobs[1].CheckTargets(jobs[:1]) == nil || jobs[0].CheckTargets(jobs[:1]) != nil {
			t.Errorf("%q: want only the other job refused", sources)
		}
	}
}
