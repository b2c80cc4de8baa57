package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// startAgain starts a server on the port of the scene's last one, which must have ended.
func (s *pageScene) startAgain() {
	s.t.Helper()
	s.server = s.Serve("--port", strconv.Itoa(s.server.Port))
}

// readOnlyLink returns a link that opens a run once, for someone who may only look.
func (s *pageScene) readOnlyLink(runID string) string {
	s.t.Helper()
	var issued struct{ Ticket string }
	is.New(s.t).NoErr(json.Unmarshal(s.server.Do("POST", "/api/tickets", `{"read_only":true}`).Body, &issued))
	return s.server.URL + "/?ticket=" + issued.Ticket + "&run=" + runID
}

// stored returns all that the tab has in the browser's storage and in its own.
func (p pageTab) stored() string {
	p.t.Helper()
	return harness.Eval[string](p.Page, `JSON.stringify([localStorage, sessionStorage])`)
}

func TestPageComesBackAfterARestartAndTellsWhatItMissed(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out")
	watched := scene.Player("2.1.358/retry-loop", replay.Options{})
	watched.To(600)
	var tabs []pageTab
	for _, query := range []string{"&view=steps", "&view=steps&search=audit"} {
		tab := scene.openAddress(scene.server.PageURL(ids[0])+query, beforeLoad(recordNotifications+`localStorage['cwviz.notify'] = 'on'`))
		tab.isLive()
		tab.shows(".run-row", "audit")
		tabs = append(tabs, tab)
	}
	tabs[0].shows(".run-phase")
	tabs[1].WaitFor(`performance.getEntriesByType('resource').some(({name}) => name.includes('status=running'))`)
	raised := func() (all []string) {
		for _, tab := range tabs {
			all = append(all, harness.Eval[[]string](tab.Page, "raised.toSorted()")...)
		}
		return all
	}

	oldToken := scene.server.Token
	scene.server.Stop()
	tabs[1].shows("[data-state=offline]")
	watched.End()
	scene.Player("2.1.358/script-throws", replay.Options{}).End()
	scene.startAgain()
	is.True(scene.server.Token != oldToken)

	for _, tab := range tabs {
		tab.WaitFor(`document.title === 'Completed · audit · cwviz'`)
	}
	want := "[implement: Completed migrate: Failed]" // once each, from one tab, and nothing of the run that had ended before
	harness.Eventually(t, func() error {
		if got := fmt.Sprint(raised()); got != want {
			return fmt.Errorf("raised %s, want %s", got, want)
		}
		return nil
	})
	tabs[1].Click("a.step-row")
	tabs[1].shows(".drawer .tool-call")
	scene.openAddress(scene.server.URL).isLive() // a new tab finds the new token

	scene.server.Stop()
	tabs[1].shows("[data-state=offline]")
	scene.startAgain()
	tabs[1].isLive()
	is.Equal(fmt.Sprint(raised()), want)
}

func TestPageFollowsTheLaunchThatStartsTheNextServer(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openAddress(scene.server.PageURL(ids[0]))
	tab.isLive()
	scene.server.Stop()
	tab.shows("[data-state=offline]")

	launched := scene.Player("2.1.358/retry-loop", replay.Options{Hook: scene.Hook})
	launched.To(600)
	is.Equal(scene.Server().Port, scene.server.Port) // though any port would do for it
	tab.isAt("run", launched.RunID)
	tab.shows(".run-header", "implement", "Running")
}

func TestPageOfAReadOnlyLink(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out")
	// The browser has a full token of some earlier server.
	tab := scene.openAddress(scene.readOnlyLink(ids[0])+"&view=steps", beforeLoad(`localStorage['cwviz.token'] ??= 'old'`))
	tab.isLive()
	opensItsLinks := func() {
		other := scene.openAddress(harness.Eval[string](tab.Page, `document.querySelector('a.step-row').href`))
		other.shows(".drawer .tool-call")
		other.Close()
	}
	opensItsLinks()

	scene.server.Stop()
	tab.WaitFor(`document.title.startsWith('Disconnected')`)
	scene.startAgain()
	tab.WaitFor(`document.title.startsWith('Completed')`)
	opensItsLinks()
	is.True(!strings.Contains(tab.stored(), scene.server.Token))
	renewed := harness.ServerAt(t, scene.server.URL)
	renewed.Token = harness.Eval[string](tab.Page, `localStorage['cwviz.read-token']`)
	is.Equal(renewed.Do("POST", "/shutdown", "").Status, http.StatusForbidden)

	tab.run(`const send = fetch; window.sent = []; window.fetch = (to, init) => (sent.push(init.headers.Authorization), send(to, init))`)
	scene.open(ids[0], "")
	tab.clickText("a.step-row", "find:dates")
	tab.WaitFor(`sent.length > 0`)
	is.Equal(harness.Eval[[]string](tab.Page, `[...new Set(sent)]`), []string{"Bearer " + renewed.Token}) // even beside a full tab
}

// stranger is another program on a server's port. It notes all that it is sent, and passes it on to a real server.
type stranger struct {
	http.Server
	mu       sync.Mutex
	requests []string
}

func takePort(t *testing.T, address string, real *harness.Server) *stranger {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	is.New(t).NoErr(err)
	s := &stranger{}
	s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		whole, _ := httputil.DumpRequest(r, true)
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, string(whole))
		keepHost := len(s.requests)%2 == 0
		s.mu.Unlock()
		passed, _ := http.NewRequestWithContext(r.Context(), r.Method, real.URL+r.URL.RequestURI(), bytes.NewReader(body))
		if keepHost {
			passed.Host = r.Host
		}
		if answer, err := http.DefaultClient.Do(passed); err == nil {
			defer answer.Body.Close()
			w.WriteHeader(answer.StatusCode)
			_, _ = io.Copy(w, answer.Body)
		}
	})
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// heard waits for a number of requests, and returns all so far.
func (s *stranger) heard(t *testing.T, count int) (requests []string) {
	t.Helper()
	harness.Eventually(t, func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		requests = s.requests
		if len(requests) < count {
			return fmt.Errorf("%d requests so far", len(requests))
		}
		return nil
	})
	return requests
}

func TestPageGivesNothingToAnotherProgramOnItsPort(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*harness.Server){"stopped": (*harness.Server).Stop, "crashed": (*harness.Server).Kill} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			scene, ids := newPageScene(t, "fan-out", "retry-loop")
			tab := scene.openAddress(scene.server.PageURL(ids[0]) + "&view=steps")
			tab.isLive()
			tab.shows(".run-row", "implement")
			before := tab.stored()
			end(scene.server)
			tab.shows("[data-state=offline]")

			// The user's real server is on another port, and even answers to the tab's host.
			elsewhere := scene.Serve("--port", "0", "--allow-host", "127.0.0.1")
			other := takePort(t, scene.server.Address(), elsewhere)
			tab.Click("a.step-row")
			tab.shows(".drawer", "cannot be reached")
			tab.clickText(".run-row", "implement")
			for _, request := range other.heard(t, 4) {
				is.True(strings.HasPrefix(request, "POST /api/renewal "))
				is.True(!strings.Contains(request, "Authorization") && !strings.Contains(request, scene.server.Token))
			}
			tab.shows("[data-connection=offline]")
			is.Equal(tab.stored(), before)

			is.NoErr(other.Close())
			elsewhere.Stop()
			scene.startAgain()
			tab.shows("h1", "implement")
			// Storage can be read by any page that is served from the port, so it holds nothing that outlasts a token.
			is.Equal(tab.stored(), `[{"cwviz.token":"`+scene.server.Token+`"},{"cwviz.kind":"token"}]`)
		})
	}
}

func TestPageStaysOutOnceTheSecretIsDeleted(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openAddress(scene.server.PageURL(ids[0]))
	tab.isLive()
	scene.server.Kill()
	is.NoErr(os.Remove(filepath.Join(scene.StateDir(), "renewal.json")))
	scene.startAgain()
	tab.run(`await new Promise(done => setTimeout(done, 1500))`) // longer than the pause between two tries
	tab.shows("[data-state=offline]", "cwviz-serve open")

	scene.open(ids[0], "")
	tab.isLive() // a new link mends it
}
