package replay

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	"github.com/cwviz/cwviz/hookfwd/proc"
)

// processFields finds the fields in which a session file names its process.
var processFields = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(pid|procStart|pidDomain)":(\d+|"[^"]*")`)
})

// fakeClient is a process that does nothing, and lives as long as a recorded client did.
type fakeClient struct {
	pid   int
	start string
	kill  func()
}

// startFakeClient starts a shell that waits for input. The end of that input ends it, so it cannot outlive this program.
func startFakeClient() (*fakeClient, error) {
	shell := exec.Command("/bin/sh")
	if runtime.GOOS == "windows" {
		shell = exec.Command(os.Getenv("ComSpec"))
	}
	shell.Env = []string{}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start a stand-in for the client: %w", err)
	}
	return &fakeClient{
		pid:   shell.Process.Pid,
		start: proc.Start(shell.Process.Pid),
		kill: sync.OnceFunc(func() {
			_ = input.Close()
			_ = shell.Wait() // Only its end matters, not its exit status.
		}),
	}, nil
}

// rewriteSessionFile makes a recorded session file name this process.
func (s *fakeClient) rewriteSessionFile(session string) string {
	return processFields().ReplaceAllStringFunc(session, func(field string) string {
		name := processFields().FindStringSubmatch(field)[1]
		value, _ := json.Marshal(map[string]any{"pid": s.pid, "procStart": s.start, "pidDomain": proc.Domain()}[name])
		return strconv.Quote(name) + ":" + string(value)
	})
}
