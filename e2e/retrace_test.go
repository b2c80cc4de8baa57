package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// routeHead is on one line with a script's first, so that lines count as in the file of routes.
const routeHead = "export const meta = { name: 'route', description: 'A route' }; " +
	"const schema = { type: 'object' }, say = value => '\\nSAY ' + JSON.stringify(value); "

// sayWhatIsAsked answers with what say() put at the end of the prompt.
func sayWhatIsAsked(request model.Request) model.Reply {
	_, asked, _ := strings.Cut(request.Prompt, "\nSAY ")
	var answer any = "Here it is."
	_ = json.Unmarshal([]byte(asked), &answer) // a prompt that asks for nothing leaves the answer as it is
	text, isText := answer.(string)
	switch {
	case text == "die":
		return model.Die("overloaded")
	case isText:
		return model.Say(text)
	default:
		return model.Turns(model.Output(answer))(request)
	}
}

type retracedRun struct {
	Outcome string
	Queued  int
	LastLog string `json:"last_log"`
	Retrace struct{ State, Note string }
	Steps   []struct {
		Label, Node          string
		Round                int
		Superseded, Accepted bool
	}
	Graph struct {
		Entry string
		Nodes []retracedNode
		Edges []retracedEdge
	}
}

type retracedNode struct {
	ID, Status     string
	Line, Expected int
	Terminal       bool
}

type retracedEdge struct {
	From, To string
	Taken    bool
}

// route spells the run as the file of routes does.
func (r *retracedRun) route(exit int) string {
	lines, ending := map[string]int{}, 0
	for _, node := range r.Graph.Nodes {
		lines[node.ID] = node.Line
		if node.Terminal && node.Status != "skipped" {
			ending = node.Line
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %d:", r.Outcome, exit)
	for _, step := range r.Steps {
		fmt.Fprintf(&text, " %s@%d", step.Label, lines[step.Node])
		if step.Round > 1 {
			fmt.Fprint(&text, "/", step.Round)
		}
		if step.Superseded {
			text.WriteString("*")
		}
		if step.Accepted {
			text.WriteString("!")
		}
	}
	return fmt.Sprint(text.String(), " > ", ending)
}

// gaps lists the nodes that were reached, though no lit edges lead to them from the entry.
func (r *retracedRun) gaps() (ids []string) {
	joined := []string{r.Graph.Entry}
	for i := 0; i < len(joined); i++ {
		for _, edge := range r.Graph.Edges {
			if edge.Taken && edge.From == joined[i] && !slices.Contains(joined, edge.To) {
				joined = append(joined, edge.To)
			}
		}
	}
	for _, node := range r.Graph.Nodes {
		if node.Status != "skipped" && !slices.Contains(joined, node.ID) {
			ids = append(ids, node.ID)
		}
	}
	return ids
}

func TestRoutesAreRetraced(t *testing.T) {
	routes, err := txtar.ParseFile("testdata/retrace/routes.txtar")
	harness.Must(t, err)
	for _, file := range routes.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			is, w := is.New(t), harness.NewWorld(t)
			script, want, _ := strings.Cut(strings.TrimSpace(string(file.Data)), "\n// ")
			id := w.RunClaude(model.Script{Main: model.Turns(model.Launch(routeHead+script, nil)), Agent: sayWhatIsAsked}).RunID()
			var shown retracedRun
			is.NoErr(json.Unmarshal([]byte(w.MustRun("cwviz-serve", "show", id, "--json")), &shown))
			is.Equal(shown.Retrace.State+shown.Retrace.Note, "full")
			is.Equal(shown.route(w.Run("cwviz-serve", "show", id, "--watch").Code), want)
			is.Equal(shown.gaps(), nil)
		})
	}
}

func TestALiveRunIsRetracedWithItsArgumentsAndChild(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	w.WriteFile("shop/.claude/workflows/port.js", `export const meta = { name: 'port', description: 'Ports files' }
log('porting ' + args.length)
await parallel(args.map(file => () => agent('Port ' + file, { label: 'port:' + file })))`)
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "2")
	server, release := w.Serve(), make(chan struct{})
	client := w.StartClaude(model.Script{
		Main: model.Turns(model.Launch(routeHead+"await workflow('port', args.files)", model.Object{"files": strings.Fields("a b c d e")})),
		Agent: func(request model.Request) model.Reply {
			if request.Prompt != "Port a" {
				request.Hold(release)
			}
			return model.Say("Here it is.")
		},
	})
	path := "/api/runs/" + client.RunID()
	harness.Eventually(t, func() error {
		var shown retracedRun
		_ = json.Unmarshal(server.Do("GET", path, "").Body, &shown) // the run may not be known yet
		expects := slices.ContainsFunc(shown.Graph.Nodes, func(n retracedNode) bool { return n.Expected == 5 })
		if shown.Retrace.State != "full" || len(shown.Steps) != 3 || shown.Queued != 2 || !expects || !strings.HasSuffix(shown.LastLog, "porting 5") {
			return fmt.Errorf("the run is %+v", shown)
		}
		return nil
	})
	close(release)
	client.Succeed()
	var step struct {
		WaitedFor []int `json:"waited_for"`
	}
	server.GetJSON(path+"/steps/4", &step)
	is.Equal(step.WaitedFor, []int{}) // a place in the queue is no wait for a result
}
