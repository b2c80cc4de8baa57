package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// childFlag, followed by the name of its work, is the only argument of a child.
const childFlag = "--sandbox="

// exitMemory is the exit code of a child that found itself past the memory limit.
const exitMemory = 9

// A request goes to a child: work to do, or the answer to its question.
type request[In any] struct {
	In     In
	Source string
	Found  bool
}

// A reply comes from a child: the outcome of its work, or a question for the source of a child workflow.
type reply[Out any] struct {
	Out      Out
	Error    string
	Question *question
}

type question struct {
	Reference string
	IsPath    bool
}

// A process is a child, as the parent sees it. It takes one call at a time.
type process[In, Out any] struct {
	command *exec.Cmd
	input   io.Closer
	encoder *gob.Encoder
	decoder *gob.Decoder
	output  io.LimitedReader
	stderr  firstBytes
	// stop kills the child and waits for it. It may be called again.
	stop func()
	// ended tells that a call lost the child.
	ended bool
}

func startProcess[In, Out any](name string) (*process[In, Out], error) {
	path, err := executable()
	if err != nil {
		return nil, fmt.Errorf("start a process for the script: %w", err)
	}
	p := &process[In, Out]{}
	p.command = &exec.Cmd{Path: path, Args: []string{os.Args[0], childFlag + name}, Env: []string{}, Stderr: &p.stderr, SysProcAttr: childAttributes()}
	input, inputErr := p.command.StdinPipe()
	output, outputErr := p.command.StdoutPipe()
	if err = errors.Join(inputErr, outputErr); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start a process for the script: %w", err)
	}
	p.input, p.output.R = input, output
	p.encoder, p.decoder = gob.NewEncoder(input), gob.NewDecoder(&p.output)
	p.stop = sync.OnceFunc(func() {
		_ = p.command.Process.Kill() // it may have ended by itself
		_ = p.command.Wait()         // ProcessState tells how
	})
	return p, nil
}

// call has the child do its work once. If that takes longer than limit, or ctx ends, the child is killed.
func (p *process[In, Out]) call(ctx context.Context, limit time.Duration, in In, children Children) (out Out, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrTime)
	defer cancel()
	keepAlive := context.AfterFunc(ctx, p.stop)
	answer, err := p.converse(in, children)
	if killed := !keepAlive(); killed || err != nil {
		p.stop()
		p.ended = true
		if killed {
			return out, context.Cause(ctx)
		}
		return out, p.explain(err)
	}
	if answer.Error != "" {
		return out, errors.New(answer.Error)
	}
	return answer.Out, nil
}

// converse sends a request and answers the child's questions until it replies.
func (p *process[In, Out]) converse(in In, children Children) (reply[Out], error) {
	p.output.N = maxReply
	for next := (request[In]{In: in}); ; {
		var answer reply[Out]
		if err := p.encoder.Encode(next); err != nil {
			return answer, err
		}
		if err := p.decoder.Decode(&answer); err != nil || answer.Question == nil {
			return answer, err
		}
		next = request[In]{}
		if children != nil {
			next.Source, next.Found = children(answer.Question.Reference, answer.Question.IsPath)
		}
	}
}

// explain tells why a child that has been stopped gave no reply.
func (p *process[In, Out]) explain(err error) error {
	// Where the system refuses the memory, or a stack outgrows its limit, the Go runtime ends the child with such words.
	for _, words := range []string{"out of memory", "cannot allocate memory", "stack overflow", "pthread_create failed"} {
		if bytes.Contains(p.stderr, []byte(words)) {
			return ErrMemory
		}
	}
	if p.output.N <= 0 || p.command.ProcessState.ExitCode() == exitMemory {
		return ErrMemory
	}
	if line, _, _ := bytes.Cut(p.stderr, []byte("\n")); len(line) > 0 {
		return fmt.Errorf("the script's process ended: %s", line)
	}
	return fmt.Errorf("the script's process ended: %w", err)
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	const size = 4096
	*b = append(*b, data[:min(len(data), size-len(*b))]...)
	return len(data), nil
}
