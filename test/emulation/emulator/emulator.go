// Package emulator runs Google's Firestore and Pub/Sub emulators, and other servers, on loopback ports.
package emulator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"time"
)

const startLimit = 90 * time.Second

// An emulator lives too briefly to repay Java's optimising compiler or its concurrent collector.
var javaOptions = []string{"-Duser.language=en", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

// A Process is a program that listens on loopback. It ends with this process at the latest.
type Process struct {
	Host string // host and port, as for FIRESTORE_EMULATOR_HOST or PUBSUB_EMULATOR_HOST

	cmd    *exec.Cmd
	exited chan struct{}
}

// A Command says how to run a program.
type Command struct {
	Args   []string // the program first
	Env    []string // nil for this process's
	Output io.Writer
}

// StartFirestore starts the Firestore emulator. ctx bounds only the wait for it to listen.
func StartFirestore(ctx context.Context) (*Process, error) {
	return firestore.start(ctx)
}

// StartPubSub starts the Pub/Sub emulator. ctx bounds only the wait for it to listen.
func StartPubSub(ctx context.Context) (*Process, error) {
	return pubSub.start(ctx)
}

func (p product) start(ctx context.Context) (*Process, error) {
	java, jar, err := p.find()
	if err != nil {
		return nil, err
	}
	output := &head{}
	process, err := Start(ctx, func(port string) Command {
		return Command{
			Args:   slices.Concat([]string{java}, javaOptions, p.launch(jar), []string{"--host=127.0.0.1", "--port=" + port}),
			Output: output,
		}
	})
	if err != nil {
		return nil, fmt.Errorf("start the %s emulator: %w\n%s", p.name, err, bytes.TrimSpace(output.kept))
	}
	return process, nil
}

// Start runs the command for a free port of 127.0.0.1. ctx bounds only the wait for it to listen there.
func Start(ctx context.Context, command func(port string) Command) (*Process, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	cmd, err := startTied(command(port))
	if err != nil {
		return nil, err
	}
	p := &Process{Host: net.JoinHostPort("127.0.0.1", port), cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // it only ever ends by a kill or a fault, and its output tells which
		close(p.exited)
	}()
	if err := p.awaitListening(ctx); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// Stop ends the process, and with it all of its data. It may be called more than once.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill() // fails only if it has ended already
	<-p.exited
}

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

func (p *Process) awaitListening(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.Host); err == nil {
			return conn.Close()
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-p.exited:
			return errors.New("it ended at once")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// FreePort returns a loopback port that nothing listens on just now.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("find a free port: %w", err)
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// head keeps the start of an emulator's output, which is where it says why it cannot run.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), 4096-len(h.kept))]...)
	return len(p), nil
}
