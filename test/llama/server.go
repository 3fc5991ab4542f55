package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"time"
)

// A server is llama.cpp's, on loopback. Its log is a count of the calls that owes nothing to rowcall.
type server struct {
	program, model, port string
	log                  *os.File // of every start
	process              *exec.Cmd
	ended                chan struct{}
}

func (s *server) url() string { return "http://127.0.0.1:" + s.port }

// start returns once the model is loaded.
func (s *server) start(ctx context.Context) error {
	process := exec.CommandContext(ctx, s.program, "--model", s.model, "--host", "127.0.0.1", "--port", s.port,
		"--threads", "1", "--parallel", "1", "--ctx-size", "2048", "--temp", "0")
	process.Stdout, process.Stderr = s.log, s.log
	if err := process.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() { _ = process.Wait(); close(ended) }()
	s.process, s.ended = process, ended
	ready := await(ended, func() bool {
		response, err := http.Get(s.url() + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	if !ready {
		return fmt.Errorf("the server ended as it started; see %s", s.log.Name())
	}
	return nil
}

// kill gives it no chance to finish a reply.
func (s *server) kill() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have ended
		<-s.ended
	}
}

// calls counts those that the model has begun, and those that it has answered to the end.
func (s *server) calls() (begun, answered int) {
	log, _ := os.ReadFile(s.log.Name()) // with nothing counted, the checks fail
	return bytes.Count(log, []byte("processing task")), bytes.Count(log, []byte("total time ="))
}

// await reports whether something came true before the end.
func await(end <-chan struct{}, holds func() bool) bool {
	for !holds() {
		select {
		case <-end:
			return false
		case <-time.After(50 * time.Millisecond):
		}
	}
	return true
}
