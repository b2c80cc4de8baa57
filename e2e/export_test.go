package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// exportedRun is what the tests compare of "show --json".
type exportedRun struct {
	Outcome string
	Tokens  struct {
		Input, Output int64
		CacheRead     int64 `json:"cache_read"`
		CacheWrite    int64 `json:"cache_write"`
	}
	Steps []struct{ Label, Status, Node string }
	Graph struct{ Nodes []exportedNode }
}

type exportedNode struct{ ID, Label, Status string }

func showRun(t *testing.T, w *harness.World, id string) (shown exportedRun) {
	t.Helper()
	harness.Must(t, json.Unmarshal([]byte(w.MustRun("cwviz-serve", "show", id, "--json")), &shown))
	return shown
}

func TestCollectorReadsTheTraceOfEachKindOfRun(t *testing.T) {
	t.Parallel()
	for recording, status := range map[string]ptrace.StatusCode{
		"2.1.358/retry-loop": ptrace.StatusCodeUnset, "2.1.358/agent-error": ptrace.StatusCodeError, "2.1.358/resumed": ptrace.StatusCodeUnset,
		"2.1.358/nested": ptrace.StatusCodeUnset, "2.1.358/client-killed": ptrace.StatusCodeError, "2.1.206/client-killed": ptrace.StatusCodeError,
	} {
		t.Run(recording, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			w := harness.NewWorld(t)
			id := w.Play(recording)
			shown, text := showRun(t, w, id), w.MustRun("cwviz-serve", "export", id, "--format", "otlp")
			is.Equal(w.MustRun("cwviz-serve", "export", id, "--format", "otlp"), text) // the same trace each time
			traces, err := (&ptrace.JSONUnmarshaler{DisallowUnknownFields: true}).UnmarshalTraces([]byte(text))
			is.NoErr(err)

			spans := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
			root := spans.At(0)
			is.True(strings.HasPrefix(root.Name(), "invoke_workflow") && root.ParentSpanID().IsEmpty() && !root.TraceID().IsEmpty())
			is.Equal(root.Status().Code(), status)
			seen, sums, steps := map[pcommon.SpanID]ptrace.Span{}, map[string]int64{}, 0
			for i, span := range spans.All() {
				if parent, ok := seen[span.ParentSpanID()]; i > 0 {
					is.True(ok && span.TraceID() == root.TraceID())
					is.True(parent.StartTimestamp() <= span.StartTimestamp() && span.EndTimestamp() <= parent.EndTimestamp())
				}
				is.True(0 < span.StartTimestamp() && span.StartTimestamp() <= span.EndTimestamp())
				seen[span.SpanID()] = span
				for key, value := range span.Attributes().All() {
					sums[key] += value.Int()
				}
				if name, ok := strings.CutPrefix(span.Name(), "invoke_agent "); ok {
					// A label that the run computed, such as move:a.go, gives way to its node's, move:‹file›.
					step := shown.Steps[steps]
					onNode := slices.ContainsFunc(shown.Graph.Nodes, func(n exportedNode) bool { return n.ID == step.Node && n.Label == name })
					is.True(name == step.Label || onNode)
					is.True(shown.Steps[steps].Status != "error" || span.Status().Code() == ptrace.StatusCodeError)
					steps++
				}
			}
			is.Equal(len(seen), spans.Len()) // ids are distinct
			is.Equal(steps, len(shown.Steps))
			tokens := shown.Tokens
			is.Equal(sums["gen_ai.usage.input_tokens"], tokens.Input+tokens.CacheRead+tokens.CacheWrite)
			is.Equal(sums["gen_ai.usage.output_tokens"], tokens.Output)
			is.Equal(sums["gen_ai.usage.cache_read.input_tokens"], tokens.CacheRead)
			is.Equal(sums["gen_ai.usage.cache_creation.input_tokens"], tokens.CacheWrite)
		})
	}
}

func TestExportedPageDrawsTheRunWithNoServer(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	id := w.Play("2.1.358/retry-loop")
	w.MustRun("cwviz-serve", "export", id, "--output", w.Path("run.html"))
	is.True(!strings.Contains(w.ReadFile("run.html"), `"kind":"tool_call"`))
	is.True(strings.Contains(w.MustRun("cwviz-serve", "export", id, "--transcripts"), `"kind":"tool_call"`))

	nodes := map[string]string{}
	for _, node := range showRun(t, w, id).Graph.Nodes {
		nodes[node.ID] = node.Status
	}
	page := harness.NewBrowser(t).Open("file://" + w.Path("run.html"))
	page.WaitForNodes(nodes)
	is.Equal(page.Errors(), nil)
}

func TestExportNeverHoldsTheToken(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	server := w.Serve()
	writeRun(w, "wf_nosy", []string{"../\"nosy\"\r\n" + server.Token[:8], server.Token}, []any{"server.json says " + server.Token, "PASS"})
	for _, format := range []string{"html", "json", "mermaid", "otlp"} {
		download := server.Do(http.MethodGet, "/api/runs/wf_nosy/export?transcripts=true&format="+format, "")
		is.Equal(download.Status, http.StatusOK)
		is.True(strings.HasPrefix(download.Header.Get("Content-Disposition"), "attachment; filename=nosy-"+server.Token[:8]+"-wf_nosy."))
		is.True(!strings.Contains(string(download.Body), server.Token))
		is.True(!strings.Contains(w.MustRun("cwviz-serve", "export", "last", "--transcripts", "--format", format), server.Token))
	}
	is.True(strings.Contains(w.MustRun("cwviz-serve", "export", "last", "--format", "json"), "server.json says [cwviz token]"))

	anonymous := server.Request(http.MethodGet, "/api/runs/wf_nosy/export", "")
	anonymous.Header.Del("Authorization")
	is.Equal(server.Send(anonymous).Status, http.StatusUnauthorized)
}
