package hub_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const patience = 20 * time.Second

func newConfig(t testing.TB) string {
	t.Helper()
	return filepath.Join(claudecode.CanonicalConfig(t.TempDir()), ".claude")
}

// coldHub reads only when asked.
func coldHub(t testing.TB, config string) *hub.Hub {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: filepath.Join(filepath.Dir(config), "state"), Log: log})
	is.New(t).NoErr(err)
	return hub.New(hub.Options{Config: config, Graphs: chooser, Log: log})
}

func liveHub(t testing.TB, config string) *hub.Hub {
	t.Helper()
	h := coldHub(t, config)
	t.Cleanup(h.Start())
	return h
}

func sendHook(t testing.TB, h *hub.Hub, payload []byte, clientPID int) {
	t.Helper()
	hook, err := claudecode.ParseHook(payload, clientPID)
	is.New(t).NoErr(err)
	h.HandleHook(hook)
}

func tryViewWithTokens(h *hub.Hub, id string) (*api.Run, error) {
	found, err := h.Find(id)
	if err != nil {
		return nil, err
	}
	return found.ViewWithTokens()
}

func viewWithTokens(t testing.TB, h *hub.Hub, id string) *api.Run {
	t.Helper()
	shown, err := tryViewWithTokens(h, id)
	is.New(t).NoErr(err)
	return shown
}

func list(t testing.TB, h *hub.Hub, q catalog.Query) api.List {
	t.Helper()
	page, err := h.Catalog.List(q)
	is.New(t).NoErr(err)
	return page
}

func encode(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func statuses(shown *api.Run) string {
	words := []string{string(shown.Status) + ":"}
	for _, step := range shown.Steps {
		words = append(words, string(step.Status))
	}
	return strings.Join(words, " ")
}

func eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// page keeps a run as a page does, from a subscription's messages alone.
type page struct {
	*hub.Subscription
	run      *api.Run
	rows     map[string]api.Summary
	launched string
	patches  []*api.Patch
}

func openPage(t testing.TB, h *hub.Hub, ids ...string) *page {
	t.Helper()
	p := &page{Subscription: h.Subscribe(ids...), rows: map[string]api.Summary{}}
	t.Cleanup(p.Close)
	return p
}

func (p *page) catchUp() {
	for _, message := range p.Next() {
		switch data := message.Data.(type) {
		case *api.Run:
			p.run = new(api.Run)
			_ = json.Unmarshal(encode(data), p.run)
		case *api.Patch:
			p.patch(data)
		case api.Changes:
			for _, row := range data.Runs {
				p.rows[row.ID] = row
			}
			for _, id := range data.Removed {
				delete(p.rows, id)
			}
		default:
			if message.Event == "gone" {
				p.run = nil
			} else {
				p.launched = string(encode(data))
			}
		}
	}
}

func (p *page) patch(patch *api.Patch) {
	p.patches, p.run.Head = append(p.patches, patch), patch.Head
	for _, step := range patch.Steps {
		if step.Index == len(p.run.Steps) {
			p.run.Steps = append(p.run.Steps, step)
		}
		p.run.Steps[step.Index] = step
	}
	graph := &p.run.Graph
	replace(graph.Nodes, patch.Nodes, func(n api.Node) string { return n.ID })
	replace(graph.Edges, patch.Edges, func(e api.Edge) string { return e.ID })
	graph.Slices = append(graph.Slices, patch.Slices...)
}

func replace[T any](all, changed []T, id func(T) string) {
	for _, item := range changed {
		for i := range all {
			if id(all[i]) == id(item) {
				all[i] = item
			}
		}
	}
}

// shows waits until the page has the given statuses.
func (p *page) shows(t testing.TB, want string) {
	t.Helper()
	eventually(t, func() error {
		got := "gone"
		p.catchUp()
		if p.run != nil {
			got = statuses(p.run)
		}
		if got != want {
			return fmt.Errorf("the page shows %q, want %q", got, want)
		}
		return nil
	})
}
