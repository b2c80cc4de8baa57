package state

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/proc"
)

// Server is the content of server.json: how to reach the server, and which process it is.
type Server struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// ProcStart tells the server from a later process with the same pid; see [proc.Start].
	ProcStart string `json:"proc_start,omitempty"`
}

// Alive reports whether the server's process still runs. A zombie or a reused pid is dead.
func (s Server) Alive() bool {
	return proc.Alive(s.PID, s.ProcStart)
}

// Address returns the host and port to dial, which is also the Host header to send.
func (s Server) Address() string {
	return "127.0.0.1:" + strconv.Itoa(s.Port)
}

// ReadServer reads server.json. It reports false, which means that no server
// runs, when the file is missing, unreadable or malformed.
func ReadServer(dir string) (Server, bool) {
	data, err := os.ReadFile(serverPath(dir))
	if err != nil {
		return Server{}, false
	}
	// Decoding into the struct would set up reflection, which slows every hook.
	var decoded any
	_ = json.Unmarshal(data, &decoded) // a malformed file gives no fields
	fields, _ := decoded.(map[string]any)
	number := func(name string) int { n, _ := fields[name].(float64); return int(n) }
	text := func(name string) string { s, _ := fields[name].(string); return s }
	s := Server{Port: number("port"), Token: text("token"), PID: number("pid"), ProcStart: text("proc_start")}
	if !s.wellFormed() {
		return Server{}, false
	}
	return s, true
}

func (s Server) wellFormed() bool {
	// The token goes into a request header as it is.
	breaksHeader := func(r rune) bool { return r <= ' ' || r > '~' }
	return s.Port > 0 && s.Port <= 65535 && s.PID > 0 && s.Token != "" &&
		!strings.ContainsFunc(s.Token, breaksHeader)
}

// WriteServer replaces server.json in one step. Only its owner can ever read the file.
func WriteServer(dir string, s Server) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	unlock, err := lockServerFile(dir)
	if err != nil {
		return err
	}
	defer unlock()

	return atomicfile.Write(serverPath(dir), append(data, '\n'), 0o600)
}

// RemoveServer removes server.json if it still holds token, so that a server
// on its way out never removes its successor's file.
func RemoveServer(dir, token string) error {
	holdsToken := func() bool {
		s, ok := ReadServer(dir)
		return ok && s.Token == token
	}
	// Looking first keeps the lock from bringing back a state folder that was deleted.
	if !holdsToken() {
		return nil
	}
	unlock, err := lockServerFile(dir)
	if err != nil {
		return err
	}
	defer unlock()

	if !holdsToken() {
		return nil
	}
	return atomicfile.Remove(serverPath(dir))
}

func lockServerFile(dir string) (unlock func(), err error) {
	return Lock(dir, "server.json", 5*time.Second)
}

func serverPath(dir string) string {
	return filepath.Join(dir, "server.json")
}
