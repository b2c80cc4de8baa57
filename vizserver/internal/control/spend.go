package control

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/pricefile"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// meterFormat is that of the files in control/spend. They only save work, so one of another format is made anew.
const meterFormat = 1

type storedMeter struct {
	Format int `json:"format"`
	claudecode.Meter
}

// spending is what a run has cost so far.
type spending struct {
	usd float64
	// uncounted says why the true figure may be higher by any amount.
	uncounted string
}

func (s *Store) meterFile(runID string) string {
	return filepath.Join(s.folders.Spend(), runID+".json")
}

// countSpending prices what a run has used. It takes no lock: each agent's entry in the meter says which state of its
// transcript it is of, so it does not matter which of two hooks stores the meter last.
func (s *Store) countSpending(q *Question, runID string) (spent spending) {
	var meter storedMeter
	if data, _ := os.ReadFile(s.meterFile(runID)); json.Unmarshal(data, &meter) != nil || meter.Format != meterFormat {
		meter = storedMeter{Format: meterFormat}
	}
	read, readErr := meter.Update(runID, q.Hook, q.Call.ID)
	if data, err := json.Marshal(meter); read > 0 && err == nil && os.MkdirAll(s.folders.Spend(), 0o700) == nil {
		_ = atomicfile.Write(s.meterFile(runID), data, 0o600)
	}

	var all []run.Usage
	damaged := false
	for _, agent := range meter.Agents {
		damaged = damaged || agent.Damaged
		for _, usage := range agent.Usage {
			all = run.AddUsage(all, usage)
		}
	}
	prices := pricefile.Open(s.stateDir).Table()
	cost := prices.Sum(all)
	spent.usd = cost.USD
	const longest = 120
	switch _, _, priceFault := prices.Origin(); {
	case len(cost.Unpriced) > 0:
		spent.uncounted = "there is no price for " + textutil.OneLine(strings.Join(cost.Unpriced, ", "), longest)
	case priceFault != "":
		spent.uncounted = "your " + pricefile.Name + " cannot be used"
	case readErr != nil || damaged:
		spent.uncounted = "a transcript cannot be read"
	case !q.Hook.IsFinish() && (meter.Agents[q.Hook.AgentID] == nil || len(meter.Agents[q.Hook.AgentID].Usage) == 0):
		// It cannot have come to a tool call for free.
		spent.uncounted = "an agent's use is in no transcript"
	}
	return spent
}
