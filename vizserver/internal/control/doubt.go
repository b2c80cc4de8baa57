package control

import (
	"path/filepath"
	"slices"

	"github.com/cwviz/cwviz/hookfwd/mailbox"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// atGate is why an agent on a gated node is held.
const atGate = "approval at its gate"

// reasonToHold returns what an agent must wait for, or nothing. Where a gate may be meant for it, it waits:
// a needless hold costs a click, and a gate that fails to hold cannot be made good.
func (l *ledger) reasonToHold(placed *placement) string {
	nodes := placed.overlay.Graph.Nodes
	switch {
	case placed.node != nil && l.isGated(placed.node):
		return atGate
	case placed.gatesUnread:
		return "approval, as a .viz.yaml with gates could not be loaded"
	case l.hasLostGate(placed.shown):
		return "approval, as a gate was set on a node that the graph no longer has"
	// A graph that someone wrote may leave steps out on purpose.
	case placed.node == nil && placed.shown.GraphSource != graphs.SourceConfig && slices.ContainsFunc(nodes, func(n api.Node) bool { return l.isGated(&n) }):
		return "approval, as its node is not known and may be gated"
	default:
		return ""
	}
}

func (l *ledger) hasLostGate(shown *api.Run) bool {
	for id, gated := range l.gates {
		if gated && shown.Graph.AgentNode(id) == nil {
			return true
		}
	}
	return false
}

// gatesUnread reports whether the run is without a graph file that has gates only because that file is faulty.
func (s *Store) gatesUnread(shown *api.Run, site source.Site) bool {
	if shown.GraphSource == graphs.SourceConfig {
		return false
	}
	own := filepath.Join(project.VizDir(site.Project), filepath.Base(shown.Name)+".viz.yaml")
	return slices.ContainsFunc([]string{own, s.Graph()}, func(path string) bool {
		if !mailbox.MaySetGate(path) {
			return false
		}
		_, err := vizgraph.Load(path)
		return err != nil
	})
}
