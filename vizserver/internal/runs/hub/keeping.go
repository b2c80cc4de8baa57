package hub

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// expiryNotice is how long before Claude Code may delete a run that is said on it.
const expiryNotice = 7 * 24 * time.Hour

func (m *model) keeping() source.Keeping {
	if files, ok := m.source.(*claudecode.Keepable); ok {
		return files.Keeping()
	}
	return source.Keeping{}
}

func (m *model) markKept(row *api.Summary) {
	keeping := m.keeping()
	row.Kept = keeping.HasCopy && !keeping.IsBehind && row.Status != run.Running
	row.KeptEarlier = keeping.HasCopy && !row.Kept
}

// expiry returns when Claude Code may delete the run, if that is soon and would lose it.
func (m *model) expiry(row *api.Summary) run.Millis {
	files, ok := m.source.(*claudecode.Keepable)
	if !ok || row.Kept || row.Status == run.Running {
		return 0
	}
	if at := files.ExpiresAt(); time.Until(at.Time()) <= expiryNotice {
		return at
	}
	return 0
}

// followCopy has the controls go by the log that was kept with the run, for as long as it is read from its copy.
func (m *model) followCopy() {
	if keeping := m.keeping(); keeping.Graph != m.copy && m.controls != nil {
		m.copy = keeping.Graph
		m.controls.UseKept(keeping.ControlLog, keeping.Graph != nil)
	}
}
