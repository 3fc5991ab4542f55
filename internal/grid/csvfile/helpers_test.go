package csvfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func tempFile(t testing.TB, content string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "reviews.csv"), content)
}

func mustOpen(t testing.TB, path string, opts Options) *File {
	t.Helper()
	f, err := Open(path, opts)
	must(t, err)
	return f
}

func readAll(t testing.TB, f *File) *grid.Grid {
	t.Helper()
	g, err := f.Read(t.Context(), 0, grid.Rows(0, grid.End))
	must(t, err)
	return g
}

// show joins a reading's cells with | and its rows with /.
func show(g *grid.Grid) string {
	var rows []string
	for _, row := range g.Rows {
		var cells []string
		for _, cell := range row.All() {
			cells = append(cells, cell.Shown)
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return strings.Join(rows, "/")
}

func batchOf(known *grid.Grid, column int, cell grid.Cell, rows ...int) grid.Batch {
	return grid.Batch{Known: known, Inputs: []int{0}, Rows: rows, Edit: func(grid.Row) []grid.Change {
		return []grid.Change{{Column: column, Cell: cell}}
	}}
}

// fill writes text in the second column of a row, and saves.
func fill(t testing.TB, f *File, row int, text string) {
	t.Helper()
	_, err := f.Apply(t.Context(), batchOf(readAll(t, f), 1, grid.TextCell(text), row))
	must(t, err)
	must(t, f.Release(t.Context()))
}

func wantContent(t testing.TB, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s: got %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func wantProblem(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if problem.From(err) == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want a problem that says %q", err, word)
		}
	}
}
