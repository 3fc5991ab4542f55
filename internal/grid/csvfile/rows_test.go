package csvfile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
)

func TestQuotesThatMayJoinRowsAreRefused(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		"A\tB\n1\t\"Best ever\n2\tFine\n3\tthe 27\"\n4\tGood\n",
		"A\tB\r\nAnn\t\"Best ever\r\n\r\nBob\tthe 27\"\r\n",
		"A\tB\tC\n1\t\"Best\tx\n2\tthe 27\"\ty\n",
		"A\tB\tC\n1\t\"Best\n2\tFine\n3\tthe 27\"\n",
		"A\tB\tC\tD\n1\t\"Best\n2\tthe 27\"\n",
		"A\tB\tC\n1\tx\t\"Best\n27\"\ty\tz\n",
		"A\tB\n\"Best\t1\nthe 27\"\t2\n",
		"A\tB\n1\t\"\n2\t\"\n",
		"A\tB\tC\n1\t\"Best\t27\"\n",
		"A\tB\n1\t\"two\nlines, \"badly\" quoted\"\n",
		"A\tB\tR\n1\t\"Best\trowcall/1 a.0\n2\t27\"\trowcall/1 b.0\n",
		"A,B\n1,\"Best ever\n2,the 27\"\n",
		"A;B\nAnn;\"Best ever\nBob;Fine\nCy;the 27\"\n",
	} {
		t.Run(content, func(t *testing.T) {
			wantProblem(t, mustOpen(t, tempFile(t, content), Options{Inputs: []string{"B"}}).Check(t.Context(), 0), "line 2", "quote")
		})
	}
}

func TestAQuoteJoinsNoRowsInATSVOfOneColumn(t *testing.T) {
	t.Parallel()
	check := func(name, content string) error {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, []byte(content), 0o600))
		return mustOpen(t, path, Options{Inputs: []string{"B"}, Own: []string{"R"}}).Check(t.Context(), 0)
	}
	const joined = "B\n\"Best ever\nFine\nthe 27\"\n"
	wantProblem(t, check("a.tsv", joined), "line 2", "quote")
	must(t, check("a.csv", joined))
	must(t, check("a.tsv", "B\n\"Best\"\n\"the 27\"\"\nis fine\"\n"))
	must(t, check("a.tsv", "B\tR\n\"two\nlines\"\trowcall/1 a.0\n"))
}

func TestQuotesThatAreClearAreRead(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"A\tB\n1\t\"two\nlines\"\n2\tx\n":             "1|two\nlines/2|x",
		"A\tB\tC\n1\t\"two\nlines\"\tx\n":             "1|two\nlines|x",
		"A\tB\tC\tD\n1\t\"two\nlines\"\tx\n":          "1|two\nlines|x",
		"A\tB\n1\t\"list:\n\tone\n\ttwo\"\n":          "1|list:\n\tone\n\ttwo",
		"A\tB\n1\t\"a\tb\nc\td\"\n":                   "1|a\tb\nc\td",
		"A\tB\n\"1\"\t\"a\n2\tb\"\n":                  "1|a\n2\tb",
		"sep=\t\nA\tB\n1\t\"a\n2\tb\"\n":              "1|a\n2\tb",
		"A\tB\tR\n1\t\"a\n2\tb\tc\"\trowcall/1 a.0\n": "1|a\n2\tb\tc|rowcall/1 a.0",
		"A\tB\n1\t\"Best\n2\t\"Worst\n3\t\"a,b\"\n":   "1|\"Best/2|\"Worst/3|a,b",
		"A,B\n1,\"Great.\nFast, cheap\"\n":            "1|Great.\nFast, cheap",
		"A,B\n1,\"Hi\nFast, cheap\nBye, Ann\"\n":      "1|Hi\nFast, cheap\nBye, Ann",
		"A,B\n1,\"Good\n1,200円\"\n":                   "1|Good\n1,200円",
		"A,B\n1,\"Good\nat 1,200 yen\"\n":             "1|Good\nat 1,200 yen",
	} {
		f := mustOpen(t, tempFile(t, content), Options{Inputs: []string{"B"}})
		_, got, _ := strings.Cut(show(readAll(t, f)), "/")
		if err := f.Check(t.Context(), 0); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestAnAnswersQuoteClosesNoneThatIsText(t *testing.T) {
	t.Parallel()
	const content = "A\tB\n\"Best\t\n\"Worst\t\nFine\t\n"
	for _, answer := range []string{" \nx", "\"\nx", " \tx"} {
		for row, want := range map[int]string{2: `A|B/"Best|/"Worst|%s/Fine|`, 3: `A|B/"Best|/"Worst|/Fine|%s`} {
			path, opts := tempFile(t, content), Options{Inputs: []string{"A"}}
			fill(t, mustOpen(t, path, opts), row, answer)
			if got, want := show(readAll(t, mustOpen(t, path, opts))), fmt.Sprintf(want, answer); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	path := tempFile(t, content)
	fill(t, mustOpen(t, path, Options{}), 3, "two\nlines")
	wantContent(t, path, strings.Replace(content, "Fine\t", "Fine\t\"two\nlines\"", 1))
}

func TestReplacingAQuotedAnswerJoinsNoRows(t *testing.T) {
	t.Parallel()
	path, opts := tempFile(t, "A\tB\n\"Best\t\"good, cheap\"\nFine\tok\nthe 27\"\tok\n"), Options{Inputs: []string{"A"}}
	fill(t, mustOpen(t, path, opts), 1, "good")
	if got, want := show(readAll(t, mustOpen(t, path, opts))), `A|B/"Best|good/Fine|ok/the 27"|ok`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANumberFollowsTheFilesDecimalMark(t *testing.T) {
	t.Parallel()
	for rows, want := range map[string]string{
		"12,50;":               "-4,5",
		"1.234,56;":            "-4,5",
		"-1\u00a0234,56 €;":    "-4,5",
		"0,125;":               "-4,5",
		"12,50;\n7,99;\n1.5;":  "-4,5",
		"12,50;\nx;1.5\ny;2.5": "-4,5",
		"x;\ny;3,5":            "-4,5",
		`"12,50",`:             `"-4,5"`,
		"x;":                   "-4.5",
		"1,200;":               "-4.5",
		"1.200;":               "-4.5",
		"01.03.2026;":          "-4.5",
		"1,234.56;":            "-4.5",
		"1,2;\n1,2,5;":         "-4.5",
		`"1,200",`:             "-4.5",
		`"1,3",`:               "-4.5",
	} {
		separator := map[bool]string{true: ";", false: ","}[strings.Contains(rows, ";")]
		header := "A" + separator + "B\n"
		path := tempFile(t, header+rows+"\n")
		f := mustOpen(t, path, Options{Inputs: []string{"A"}, Own: []string{"B"}})
		_, err := f.Apply(t.Context(), batchOf(readAll(t, f), 1, grid.NumberCell(-4.5), 1))
		must(t, err)
		must(t, f.Release(t.Context()))
		wantContent(t, path, header+strings.Replace(rows+"\n", "\n", want+"\n", 1))
		if got := readAll(t, mustOpen(t, path, Options{})).Row(1).At(1).Entered; got != "-4.5" {
			t.Errorf("%q: it reads back as %q", rows, got)
		}
	}
}

func TestAFilePastALimitIsRefusedBeforeItsCellsAreBuilt(t *testing.T) {
	for word, content := range map[string]string{
		"rows":    "A,B\n" + strings.Repeat("\n", grid.MaxRows),
		"columns": "A,B\n" + strings.Repeat(",", 5_000_000),
		"cells":   strings.Repeat(strings.Repeat(",", 9_999)+"\n", maxCells/10_000+1),
	} {
		path := tempFile(t, content)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Open(path, Options{})
		runtime.ReadMemStats(&after)
		wantProblem(t, err, word)
		if used := after.TotalAlloc - before.TotalAlloc; used > 64<<20 {
			t.Errorf("too many %s took %d MB", word, used>>20)
		}
	}
}

func TestAFileThatItsAnswersWouldTakePastALimitIsRefused(t *testing.T) {
	t.Parallel()
	content := "A" + strings.Repeat(",x", 9_999) + strings.Repeat("\n1", maxCells/10_000-1)
	must(t, mustOpen(t, tempFile(t, content), Options{Inputs: []string{"A"}}).Check(t.Context(), 0))
	wantProblem(t, mustOpen(t, tempFile(t, content), Options{Inputs: []string{"A"}, Own: []string{"B"}}).Check(t.Context(), 0), "cells", "split")
}

func TestRoomIsCountedInTheBytesOfTheFilesEncoding(t *testing.T) {
	t.Parallel()
	d, err := parse("f.csv", "\xff\xfeA\x00\n\x00", Options{})
	must(t, err)
	const length = 100_000
	d.records = slices.Repeat([]string{strings.Repeat("x", length)}, disk.MaxBytes/2/length)
	wantProblem(t, d.checkRoom("f.csv", 0, 3), "MB", "split")
}
