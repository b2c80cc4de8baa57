package corpus

import (
	_ "embed"
	"fmt"
)

// Spec is what a run will do.
type Spec struct {
	Name, Script string
	// Calls are in the order of their starts. Neighbours in one phase run side by side.
	Calls  []Call
	Ending Ending
	// Shared makes the transcripts hard links to a few of real size. They cost a reader as much, and the disk nothing.
	Shared bool
}

// Call is one agent() call.
type Call struct {
	Label, Phase string
	// Verdict is PASS or FAIL. With none, the agent returns text.
	Verdict string
	// Bytes is the size of the transcript. Zero draws one.
	Bytes int
}

// anyVerdict leaves an agent's end to chance.
const anyVerdict = "?"

// Ending is a run's last status.
type Ending string

// The ways in which a run ends. The last two leave agents open.
const (
	Completed   Ending = "completed"
	Failed      Ending = "failed"
	Stopped     Ending = "stopped"
	Interrupted Ending = "interrupted"
)

func (e Ending) recorded() string {
	if e == Stopped {
		return "killed"
	}
	return string(e)
}

var (
	//go:embed scripts/sweep.js
	sweepScript string
	//go:embed scripts/ship.js
	shipScript string
	//go:embed scripts/audit.js
	auditScript string
)

// SweepPhase is the phase of a [Sweep]'s fan-out.
const SweepPhase = "Check"

// Sweep describes a run of so many agents: one lists files, one writes a report, and the others check a file each.
func Sweep(agents int) Spec {
	calls := []Call{{Label: "list", Phase: "List"}}
	calls = append(calls, fanOut("check:file%d.js", SweepPhase, agents-2)...)
	return Spec{Name: "sweep", Script: sweepScript, Calls: append(calls, Call{Label: "report", Phase: "Report"}), Ending: Completed}
}

func ship(rounds int) Spec {
	calls := []Call{{Label: "plan", Phase: "Plan"}}
	for round := 1; round <= rounds; round++ {
		verdict := "FAIL"
		if round == rounds {
			verdict = "PASS"
		}
		calls = append(calls,
			Call{Label: fmt.Sprint("cart/develop:r", round), Phase: "Develop"},
			Call{Label: fmt.Sprint("cart/review:r", round), Phase: "Review", Verdict: verdict})
	}
	return Spec{Name: "ship", Script: shipScript, Calls: append(calls, Call{Label: "commit", Phase: "Commit"}), Ending: Completed}
}

func audit(faults int) Spec {
	calls := []Call{{Label: "find:money", Phase: "Find"}, {Label: "find:dates", Phase: "Find"}, {Label: "find:access", Phase: "Find"}}
	calls = append(calls, fanOut("verify:fault%d", "Verify", faults)...)
	return Spec{Name: "audit", Script: auditScript, Calls: append(calls, Call{Label: "summary", Phase: "Summary"}), Ending: Completed}
}

func fanOut(label, phase string, n int) []Call {
	calls := make([]Call, n)
	for i := range calls {
		calls[i] = Call{Label: fmt.Sprintf(label, i+1), Phase: phase, Verdict: anyVerdict}
	}
	return calls
}

// anySpec draws an everyday run: about ten agents, and one time in eight an end other than completed.
func (s *source) anySpec() Spec {
	specs := []Spec{Sweep(4 + int(s.rng.ExpFloat64()*12)), ship(1 + s.rng.IntN(3)), audit(1 + s.rng.IntN(8))}
	spec := specs[s.rng.IntN(len(specs))]
	switch luck := s.rng.IntN(100); {
	case luck < 3:
		spec.Ending, spec.Calls = Interrupted, spec.Calls[:3]
	case luck < 8:
		spec.Ending, spec.Calls = Stopped, spec.Calls[:len(spec.Calls)-1]
	case luck < 12:
		spec.Ending = Failed
	}
	return spec
}
