package forward

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/state"
)

const (
	launchEvent = `{"hook_event_name":"PostToolUse","tool_name":"Workflow"}`
	agentEvent  = `{"hook_event_name":"SubagentStart"}`
	endEvent    = `{"hook_event_name":"SessionEnd"}`
	hangUp      = 0
)

// serve starts a server that answers with each status in turn, and sends what it was posted on the channel.
func serve(t *testing.T, statuses ...int) (state.Server, <-chan string) {
	t.Helper()
	posts, answers := make(chan string, 8), make(chan int, len(statuses))
	for _, status := range statuses {
		answers <- status
	}
	close(answers)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- strings.Join([]string{r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Claude-Pid"), string(body)}, " ")
		status := <-answers
		if status == hangUp {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(web.Close)
	return state.Server{Port: web.Listener.Addr().(*net.TCPAddr).Port, Token: "token", PID: os.Getpid()}, posts
}

func stateFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("CWVIZ_STATE_DIR", dir)
	return dir
}

// triedToStart goes by the log: there is no cwviz-serve beside the test, so every start fails.
func triedToStart(dir string) bool {
	log, _ := os.ReadFile(state.LogPath(dir))
	return strings.Contains(string(log), "cwviz-serve")
}

func TestARunningServerGetsEveryEvent(t *testing.T) {
	t.Setenv("CLAUDE_PID", "42")
	for _, event := range []string{launchEvent, agentEvent, endEvent} {
		is, dir := is.New(t), stateFolder(t)
		server, posts := serve(t, http.StatusNoContent)
		is.NoErr(state.WriteServer(dir, server))
		Run(strings.NewReader(event))
		select {
		case got := <-posts:
			is.Equal(got, "/hook Bearer token 42 "+event)
		case <-time.After(10 * time.Second):
			t.Fatal("nothing was posted")
		}
		is.True(!triedToStart(dir))
	}
}

func TestWhichEventsStartAServer(t *testing.T) {
	for _, c := range []struct {
		crashed bool
		event   string
		want    bool
	}{
		{false, launchEvent, true}, {false, agentEvent, false}, {false, endEvent, false},
		{true, launchEvent, true}, {true, agentEvent, true}, {true, endEvent, false},
		{true, "", false}, {true, "not JSON", false}, {true, "{}", false},
	} {
		is, dir := is.New(t), stateFolder(t)
		server, posts := serve(t)
		if c.crashed {
			server.PID = 1 << 30
			is.NoErr(state.WriteServer(dir, server))
		}
		Run(strings.NewReader(c.event))
		is.Equal([]any{c.event, triedToStart(dir)}, []any{c.event, c.want})
		is.Equal(len(posts), 0) // a dead server's port may be someone else's
	}
}

func TestWhichAnswersRefuseALaunch(t *testing.T) {
	for _, c := range []struct {
		statuses []int
		want     error
	}{
		{[]int{http.StatusNoContent}, nil},
		{[]int{http.StatusBadRequest}, nil},
		{[]int{hangUp, http.StatusNoContent}, nil},
		{[]int{http.StatusUnauthorized}, errRefused},
		{[]int{hangUp, http.StatusServiceUnavailable}, errRefused},
	} {
		is := is.New(t)
		server, posts := serve(t, c.statuses...)
		is.True(errors.Is(post(server, []byte(launchEvent)), c.want))
		is.Equal(len(posts), len(c.statuses))
	}
}
