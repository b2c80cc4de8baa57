package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

func TestTheManualsCurlExampleDrivesAGraph(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	w.AddToPath(filepath.Dir(harness.Need(t, "curl")))
	w.AddToPath(filepath.Dir(harness.Need(t, "jq")))
	w.Setenv("PAUSE", "0")
	manual, err := os.ReadFile(harness.Checkout(t, "docs/events.md"))
	is.NoErr(err)
	_, example, _ := strings.Cut(string(manual), "```sh\n")
	example, _, _ = strings.Cut(example, "```")
	server := w.Serve()
	stream := server.Stream("/stream")
	is.Equal(string(stream.Next("").Data), `{"sessions":{}}`)

	w.MustRun("sh", "-ec", example)

	for _, want := range []string{"running", "pass", "running", "fail", "running", "pass", "pass"} {
		var event struct{ Status string }
		is.NoErr(json.Unmarshal(stream.Next("event").Data, &event))
		is.Equal(event.Status, want)
	}
	is.True(strings.Contains(string(server.Stream("/stream").Next("snapshot").Data), `"42":{"status":"finished","stopped":true`))
	is.True(strings.Contains(string(server.Get("/graph?workflow=build")), `"entry":"compile"`))
	page := harness.NewBrowser(t).Open(server.PageURL("") + "&workflow=build")
	page.WaitForNodes(map[string]string{"compile": "pass", "test": "pass", "done": "done"})
}

func TestIngestAnswers(t *testing.T) {
	t.Parallel()
	is, server := is.New(t), harness.NewWorld(t).Serve()
	const event = `{"session_id":"a/b c%41","ts":1,"kind":"step_start","status":"running","step_key":"k","summary":""}`
	padded := func(size int) string { return event + strings.Repeat(" ", size-len(event)) }
	is.Equal(server.Do("POST", "/ingest", padded(64<<10)).Status, http.StatusNoContent)
	is.Equal(server.Do("POST", "/ingest", padded(64<<10+1)).Status, http.StatusRequestEntityTooLarge)
	refused := server.Do("POST", "/ingest", `{"session_id":"s"}`)
	is.Equal(refused.Status, http.StatusBadRequest)
	is.Equal(string(refused.Body), `{"error":{"code":"missing_field","field":"ts","message":"ts is required"}}`+"\n")
	server.Get("/api/runs/" + url.PathEscape("a/b c%41:default"))
}

func TestAFullSessionRefusesAStepButTakesANewRun(t *testing.T) {
	t.Parallel()
	is, server := is.New(t), harness.NewWorld(t).Serve()
	post := func(runID string, step int) harness.Response {
		const event = `{"session_id":"s","run_id":%q,"ts":1,"kind":"step_stop","status":"pass","step_key":"k%d","summary":""}`
		return server.Do("POST", "/ingest", fmt.Sprintf(event, runID, step))
	}
	const mostSteps = 5000
	for step := range mostSteps {
		is.Equal(post("old", step).Status, http.StatusNoContent)
	}
	refused := post("old", mostSteps)
	is.Equal(refused.Status, http.StatusInsufficientStorage)
	is.True(strings.HasPrefix(string(refused.Body), `{"error":{"code":"session_full",`))
	is.Equal(post("new", 0).Status, http.StatusNoContent)
	is.True(strings.Contains(string(server.Get("/api/runs/s:new")), `"counts":{"pass":1}`))
	is.Equal(server.Do("GET", "/api/runs/s:old", "").Status, http.StatusNotFound)
}

func TestAStalledPageHoldsUpNobody(t *testing.T) {
	t.Parallel()
	is, server := is.New(t), harness.NewWorld(t).Serve()
	server.Stream("/stream")
	server.Stream("/api/live?run=s:default")
	reading := server.Stream("/stream")
	reading.Next("snapshot")
	// Together these are more than the sockets and the backlog hold.
	const events = 1500
	for range events {
		body := `{"session_id":"s","ts":1,"kind":"step_stop","status":"pass","step_key":"k","summary":"","result":"` + strings.Repeat("x", 16_000) + `"}`
		is.Equal(server.Do("POST", "/ingest", body).Status, http.StatusNoContent)
		reading.Next("event")
	}
	var shown struct{ Counts map[string]int }
	is.NoErr(json.Unmarshal(server.Stream("/api/live?run=s:default").Next("run").Data, &shown))
	is.Equal(shown.Counts, map[string]int{"pass": 1})
}
