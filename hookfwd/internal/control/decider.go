package control

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/internal/payload"
	"github.com/cwviz/cwviz/hookfwd/launch"
)

const decideWait = 90 * time.Second

// A decision is to hold the agent, or else to print the output, which may be empty.
type decision struct {
	hold   bool
	output []byte
}

// runDecider runs the command that knows the graph.
func (a *agent) runDecider(event payload.Payload, wasHeld bool) (decision, error) {
	binary, err := launch.Sibling("cwviz-serve")
	if err != nil {
		return decision{}, err
	}
	// Each flag is spelled out, since one that is left out would take the value of its variable.
	args := []string{
		binary, "control-hook", "--held=" + strconv.FormatBool(wasHeld), controldir.CapFlag + a.maxUSD,
		"--cap-only=" + strconv.FormatBool(!wasHeld && !a.mayHavePending()),
	}
	output, status, err := runCommand(args, event)
	switch {
	case err != nil:
		return decision{}, err
	case status.ExitCode() == controldir.HeldExit:
		return decision{hold: true}, nil
	case !status.Success():
		return decision{}, errors.New(binary + " control-hook ended with " + status.String())
	case len(output) > 0 && !bytes.HasPrefix(output, []byte("{")):
		return decision{}, errors.New(binary + " control-hook printed something other than a decision")
	default:
		return decision{output: output}, nil
	}
}

// runCommand does without os/exec, which would slow every start of the hook.
func runCommand(args []string, input []byte) (output []byte, status *os.ProcessState, err error) {
	childInput, feed, inputErr := os.Pipe()
	drain, childOutput, outputErr := os.Pipe()
	var child *os.Process
	err = errors.Join(inputErr, outputErr)
	if err == nil {
		child, err = os.StartProcess(args[0], args, &os.ProcAttr{Files: []*os.File{childInput, childOutput, nil}})
	}
	_, _ = childInput.Close(), childOutput.Close()
	go func() {
		_, _ = feed.Write(input)
		_ = feed.Close()
	}()
	defer drain.Close()
	if err != nil {
		return nil, nil, err
	}
	defer time.AfterFunc(decideWait, func() { _ = child.Kill() }).Stop()
	output, readErr := io.ReadAll(drain)
	status, err = child.Wait()
	return output, status, errors.Join(readErr, err)
}
