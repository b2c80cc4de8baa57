// Package sandbox runs workflow scripts in child processes. goja, which runs them, has no limit on memory and cannot be stopped
// within a built-in operation, so only a process of its own keeps a script from hanging or exhausting the server.
//
// A [Retrace] follows a run, and shares a few processes with all others. A [Job] has a process to itself for one call.
//
// The child is the running binary, started with an empty environment and an argument that names its work. It takes that
// work up while its packages are initialised, and never reaches main. So a test binary serves as well as the server,
// and neither has to prepare anything.
package sandbox

import (
	"context"
	"errors"
	"time"
)

// The limits of a child.
const (
	memoryLimit = 512 << 20
	maxJobs     = 2
)

// The limits of one request, which tests lower.
var (
	// maxReply bounds what a child can make the server read and hold.
	maxReply    int64 = 32 << 20
	retraceTime       = 5 * time.Second
	jobTime           = 20 * time.Second
)

// The errors for a script that passed a limit.
var (
	ErrTime   = errors.New("the script took too long to run")
	ErrMemory = errors.New("the script took too much memory to run")
)

// Children finds the source for workflow(name), or for workflow({scriptPath}) if isPath is set.
// It is called in the caller's process, during Feed or Run. Nil finds nothing.
type Children func(reference string, isPath bool) (source string, found bool)

// A Job is a function that runs in a process of its own.
type Job[In, Out any] struct{ name string }

// NewJob declares a job under a unique name. It must initialise a package-level variable, and in the job's process
// it does not return. In and Out travel by encoding/gob, and an error by its text.
func NewJob[In, Out any](name string, work func(In, Children) (Out, error)) Job[In, Out] {
	serveIfAsked(name, func(in In, s *server[In, Out]) (Out, error) { return work(in, s.askParent) })
	return Job[In, Out]{name}
}

var jobSlots = make(chan struct{}, maxJobs)

// Run does the job. Jobs beyond a few at a time wait their turn.
func (j Job[In, Out]) Run(ctx context.Context, in In, children Children) (out Out, err error) {
	select {
	case jobSlots <- struct{}{}:
		defer func() { <-jobSlots }()
	case <-ctx.Done():
		return out, ctx.Err()
	}
	p, err := startProcess[In, Out](j.name)
	if err != nil {
		return out, err
	}
	defer p.stop()
	return p.call(ctx, jobTime, in, children)
}
