package hub

import (
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// AgentFiles says where the run's transcripts are, for transcript.Walk to read them outside the run's lock.
func (r *Run) AgentFiles() (agents []source.AgentFiles, err error) {
	err = r.read(func(m *model) { agents = m.source.AgentFiles() })
	return agents, err
}
