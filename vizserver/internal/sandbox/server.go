package sandbox

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// idleTime is how long a child waits for a request before it gives its spare memory back.
const idleTime = 10 * time.Second

// A server is a child, as it sees itself.
type server[In, Out any] struct {
	requests chan request[In]
	encoder  *gob.Encoder
}

// serveIfAsked does work for the parent until that goes away, if this process was started as the child of that name.
func serveIfAsked[In, Out any](name string, work func(In, *server[In, Out]) (Out, error)) string {
	if len(os.Args) != 2 || os.Args[1] != childFlag+name {
		return name
	}
	exitOn(limitMemory())
	debug.SetMemoryLimit(memoryLimit * 3 / 4)
	debug.SetMaxStack(memoryLimit / 4)
	// Little stays in use, so at the default pace the collector would run all the time.
	debug.SetGCPercent(400)
	s := &server[In, Out]{requests: make(chan request[In], 1), encoder: gob.NewEncoder(os.Stdout)}
	go s.listen()
	// A run that is followed spends nearly all its time waiting for agents.
	tidy := time.AfterFunc(idleTime, debug.FreeOSMemory)
	for {
		next := <-s.requests
		tidy.Stop()
		done := make(chan struct{})
		go watchMemory(done)
		out, err := work(next.In, s)
		answer := reply[Out]{Out: out}
		if err != nil {
			answer = reply[Out]{Error: err.Error()}
		}
		exitOn(s.encoder.Encode(answer))
		close(done)
		tidy.Reset(idleTime)
	}
}

// listen reads on while a script runs, and so ends the child as soon as the parent's end of the pipe closes.
func (s *server[In, Out]) listen() {
	decoder := gob.NewDecoder(os.Stdin)
	for {
		var next request[In]
		exitOn(decoder.Decode(&next))
		s.requests <- next
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// watchMemory ends the child when it passes the limit. The runtime counts a large block before any of it is touched.
func watchMemory(done <-chan struct{}) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	ticks := time.Tick(5 * time.Millisecond)
	for {
		select {
		case <-done:
			return
		case <-ticks:
			metrics.Read(samples)
			if samples[0].Value.Uint64()-samples[1].Value.Uint64() > memoryLimit {
				os.Exit(exitMemory)
			}
		}
	}
}

// askParent is the parent's Children.
func (s *server[In, Out]) askParent(reference string, isPath bool) (source string, found bool) {
	exitOn(s.encoder.Encode(reply[Out]{Question: &question{reference, isPath}}))
	answer := <-s.requests
	return answer.Source, answer.Found
}
