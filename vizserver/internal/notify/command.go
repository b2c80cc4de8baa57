package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// runCommand runs the user's command with an event on its input, and ends it and its children after the timeout.
func runCommand(command string, event *Event, timeout time.Duration) error {
	input, err := json.Marshal(event)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := shellCommand(ctx, command)
	var complaint firstBytes
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(append(input, '\n')), &complaint, time.Second
	err = cmd.Run()
	switch {
	// Something that the command left in the background may keep its output open.
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("it was ended after %s", timeout)
	case len(complaint) > 0:
		return fmt.Errorf("%w: %s", err, textutil.OneLine(string(complaint), longestComplaint))
	default:
		return err
	}
}

// isProgram tells the path of a program, which may have spaces in it, from a line for the shell.
func isProgram(command string) bool {
	_, err := exec.LookPath(command)
	return err == nil
}

const longestComplaint = 300

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), longestComplaint-len(*b))]...)
	return len(data), nil
}
