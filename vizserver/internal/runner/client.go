package runner

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// client is a running Claude Code, spoken to in the stream-json protocol of its Agent SDK: one JSON object a line.
type client struct {
	process *os.Process
	// messages has the lines of its standard output, and complaints those of its standard error.
	messages, complaints <-chan string
	// exited tells how it ended, after its last line was taken.
	exited <-chan string

	// outbox keeps a client that does not read from blocking the supervisor, which has to be able to end it.
	outbox chan<- any
}

func startClient(path string, launch *Launch) (*client, error) {
	const outputGrace, mostUnsent = time.Second, 4096
	cmd := exec.Command(path, launch.clientArgs()...)
	cmd.Dir, cmd.SysProcAttr = launch.Dir, withoutWindow()
	// A headless client otherwise stops a workflow ten minutes after the model's turn.
	cmd.Env = append(cmd.Environ(), "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=0")
	// A process that an agent left running can hold the outputs open.
	cmd.WaitDelay = outputGrace
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	var reading sync.WaitGroup
	stdout, messages := linesOf(&reading)
	stderr, complaints := linesOf(&reading)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited, outbox := make(chan string, 1), make(chan any, mostUnsent)
	go func() {
		_ = cmd.Wait() // Its state says it all.
		_, _ = stdout.Close(), stderr.Close()
		reading.Wait()
		exited <- cmd.ProcessState.String()
	}()
	go func() {
		for message := range outbox {
			_ = writeLine(stdin, message) // That the client has ended shows in exited.
		}
	}()
	return &client{cmd.Process, messages, complaints, exited, outbox}, nil
}

// linesOf returns a writer, and the lines that are written to it, of any length.
func linesOf(reading *sync.WaitGroup) (io.WriteCloser, <-chan string) {
	from, to := io.Pipe()
	lines := make(chan string)
	reading.Go(func() {
		for text := bufio.NewReader(from); ; {
			line, err := text.ReadString('\n')
			if line = strings.TrimSpace(line); line != "" {
				lines <- line
			}
			if err != nil {
				return
			}
		}
	})
	return to, lines
}

type object = map[string]any

// request asks something of the client. Its answer has the subtype as its id.
func (c *client) request(subtype string, fields object) {
	fields["subtype"] = subtype
	c.outbox <- object{"type": "control_request", "request_id": subtype, "request": fields}
}

func (c *client) answer(requestID string, response object) {
	c.outbox <- object{"type": "control_response", "response": object{"subtype": "success", "request_id": requestID, "response": response}}
}

func (c *client) decline(requestID string) {
	c.outbox <- object{"type": "control_response", "response": object{"subtype": "error", "request_id": requestID, "error": "Nobody is there to answer."}}
}

func (c *client) say(text string) {
	c.outbox <- object{"type": "user", "message": object{"role": "user", "content": text}}
}

// terminate lets a client end its own children first, except on Windows, which has no signal for that.
func terminate(process *os.Process) {
	if process.Signal(syscall.SIGTERM) != nil {
		_ = process.Kill()
	}
}
