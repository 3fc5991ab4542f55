// Llama takes two small CSV files through try, run and eval on llama.cpp's server, which it kills
// once on the way, and checks rowcall's promises. See docs/local-model.md.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/rowcall/rowcall/test/emulation/emulator"
)

//go:embed orders
var files embed.FS

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	t := &trial{server: &server{}}
	flag.StringVar(&t.rowcall, "rowcall", "rowcall", "the program to try, by name or absolute path")
	flag.StringVar(&t.server.program, "server", "llama-server", "llama.cpp's server")
	flag.StringVar(&t.server.model, "model", "", "a GGUF file")
	flag.Parse()
	err := t.inFolder(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
	fmt.Println("\nEvery check held.")
}

// inFolder works in a new folder, which it leaves for a look at the answers and the server's log.
func (t *trial) inFolder(ctx context.Context) (err error) {
	if t.folder, err = os.MkdirTemp("", "rowcall-llama-"); err != nil {
		return err
	}
	fmt.Println("Working in", t.folder)
	orders, _ := fs.Sub(files, "orders")
	var portErr, logErr error
	t.server.port, portErr = emulator.FreePort()
	t.server.log, logErr = os.Create(filepath.Join(t.folder, "server.log"))
	if err := errors.Join(portErr, logErr, os.CopyFS(t.folder, orders)); err != nil {
		return err
	}
	defer t.server.log.Close()
	defer t.server.kill()
	if err := t.server.start(ctx); err != nil {
		return err
	}
	return t.all(ctx)
}
