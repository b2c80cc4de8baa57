package corpus

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// Spec is what a run will do.
type Spec struct {
	Name, Script string
	// Calls are those that the script makes, in the order of their starts. Neighbours in one phase run side by side.
	Calls  []Call
	Ending Ending
	// Shared makes the transcripts hard links to a few of real size. They cost a reader as much, and the disk nothing.
	Shared bool
	// Unscripted makes up the calls' keys and prompts, so that a run can have more agents than a script may call.
	// cwviz cannot retrace such a run.
	Unscripted bool
}

// Call is one agent() call.
type Call struct {
	Label, Phase string
	// Verdict is PASS or FAIL. With none, the agent returns Text, or a report if that is empty.
	Verdict, Text string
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

const failureCause = "the report cannot be saved"

func (e Ending) recorded() string {
	if e == Stopped {
		return "killed"
	}
	return string(e)
}

var (
	//go:embed scripts/sweep.js
	sweepScript string
	//go:embed scripts/port.js
	portScript string
	//go:embed scripts/ship.js
	shipScript string
	//go:embed scripts/audit.js
	auditScript string
)

// SweepPhase is the phase of a [Sweep]'s fan-out.
const SweepPhase = "Check"

// Sweep describes a run of so many agents: one lists files, one writes a report, and the others check a file each.
func Sweep(agents int) Spec {
	files := numbered("file%d.js", agents-2)
	calls := []Call{listing("list", "List", files)}
	calls = append(calls, fanOut("check:", SweepPhase, anyVerdict, files)...)
	return Spec{Name: "sweep", Script: sweepScript, Calls: append(calls, Call{Label: "report", Phase: "Report"}), Ending: Completed}
}

// Port describes a run of so many agents, nearly all in a pipeline that ports each file and then checks it.
func Port(agents int) Spec {
	files := numbered("file%d.js", (agents-2)/2)
	calls := slices.Concat([]Call{listing("list", "List", files)}, fanOut("port:", "Port", "", files), fanOut("check:", "Check", anyVerdict, files))
	return Spec{Name: "port", Script: portScript, Calls: append(calls, Call{Label: "report", Phase: "Report"}), Ending: Completed}
}

// Ship describes a run that develops and reviews one ticket after another. Each passes in the last of so many rounds, at most three.
func Ship(tickets, rounds int) Spec {
	names := numbered("ticket%d", tickets)
	calls := []Call{listing("plan", "Plan", names)}
	for _, ticket := range names {
		for round := 1; round <= rounds; round++ {
			verdict := "FAIL"
			if round == rounds {
				verdict = "PASS"
			}
			calls = append(calls,
				Call{Label: fmt.Sprint(ticket, "/develop:r", round), Phase: "Develop"},
				Call{Label: fmt.Sprint(ticket, "/review:r", round), Phase: "Review", Verdict: verdict})
		}
	}
	return Spec{Name: "ship", Script: shipScript, Calls: append(calls, Call{Label: "commit", Phase: "Commit"}), Ending: Completed}
}

func audit(faults int) Spec {
	names := numbered("fault%d", faults)
	calls := []Call{listing("find:money", "Find", names), listing("find:dates", "Find", names), listing("find:access", "Find", names)}
	calls = append(calls, fanOut("verify:", "Verify", anyVerdict, names)...)
	return Spec{Name: "audit", Script: auditScript, Calls: append(calls, Call{Label: "summary", Phase: "Summary"}), Ending: Completed}
}

func numbered(format string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(format, i+1)
	}
	return names
}

// listing is a call that answers with items, one a line.
func listing(label, phase string, items []string) Call {
	return Call{Label: label, Phase: phase, Text: strings.Join(items, "\n")}
}

func fanOut(prefix, phase, verdict string, items []string) []Call {
	calls := make([]Call, len(items))
	for i, item := range items {
		calls[i] = Call{Label: prefix + item, Phase: phase, Verdict: verdict}
	}
	return calls
}

// anySpec draws an everyday run: about ten agents, and one time in eight an end other than completed.
func (s *source) anySpec() Spec {
	specs := []Spec{Sweep(4 + int(s.rng.ExpFloat64()*12)), Ship(1, 1+s.rng.IntN(3)), audit(1 + s.rng.IntN(8))}
	spec := specs[s.rng.IntN(len(specs))]
	switch luck := s.rng.IntN(100); {
	case luck < 3:
		spec.Ending, spec.Calls = Interrupted, spec.Calls[:3]
	case luck < 8:
		spec.Ending, spec.Calls = Stopped, spec.Calls[:len(spec.Calls)-1]
	case luck < 12:
		spec.Ending, spec.Script = Failed, strings.Replace(spec.Script, "return { report }", "throw new Error('"+failureCause+"')", 1)
	}
	return spec
}
