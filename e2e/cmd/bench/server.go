package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/hookfwd/state"
)

// server is a program that serves HTTP, with the time at which it was started.
type server struct {
	*harness.Server
	process
	began time.Time
	// end kills it. The section's end does too.
	end func()
}

// listen starts a server that ends its first line with its address. Unlike the harness it never polls, so it can be timed.
func (b *bench) listen(cmd *exec.Cmd) *server {
	stdout, err := cmd.StdoutPipe()
	b.must(err)
	cmd.Stderr = os.Stderr
	s := &server{began: time.Now()}
	b.must(cmd.Start())
	s.process = process(cmd.Process.Pid)
	s.end = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	b.Cleanup(s.end)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), "http://")
	if !found {
		b.Fatalf("%v gave no address: %q, %v", cmd, line, err)
	}
	s.Server = harness.ServerAt(b, "http://"+address)
	return s
}

// serve starts cwviz-serve cold.
func (b *bench) serve(in *input) *server {
	b.forget(in)
	s := b.listen(in.Command("cwviz-serve"))
	var recorded bool
	s.Server.Server, recorded = state.ReadServer(in.StateDir())
	if !recorded {
		b.Fatalf("the server listens, but has written no server.json")
	}
	return s
}

// forget removes all that cwviz has kept of an input, so that the next process is cold.
func (b *bench) forget(in *input) { b.must(os.RemoveAll(in.StateDir())) }

// emptyHandler starts a server whose /ingest does nothing.
func (b *bench) emptyHandler() *server { return b.listen(exec.Command(b.inputs.baseline("handler"))) }

// settle waits until a server has finished what it does in the background.
func (b *bench) settle(s *server) {
	const busy = 5 // percent
	for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); {
		used := s.meter()
		b.sleep(200 * time.Millisecond)
		if !(used().value > busy) {
			return
		}
	}
}

// request returns a trial of a request that must succeed, with an answer that holds want.
func (b *bench) request(s *server, want, method, path, body string) trial {
	return func() time.Duration {
		began := time.Now()
		resp := s.Do(method, path, body)
		elapsed := time.Since(began)
		if resp.Status >= http.StatusMultipleChoices {
			b.Fatalf("%s %s: %d %s", method, path, resp.Status, resp.Body)
		}
		b.expect(path, resp.Body, want)
		return elapsed
	}
}

func (b *bench) get(s *server, want, path string) trial {
	return b.request(s, want, http.MethodGet, path, "")
}

// firstAnswer returns a trial from the start of a cold server to its answer, which check is given with the server.
func (b *bench) firstAnswer(in *input, path string, check func(*server, []byte)) trial {
	return func() time.Duration {
		s := b.serve(in)
		defer s.end()
		answer := s.Get(path)
		elapsed := time.Since(s.began)
		check(s, answer)
		return elapsed
	}
}
