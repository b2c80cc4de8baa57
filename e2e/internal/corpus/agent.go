package corpus

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/wfparse/engine"
)

const (
	deathCause = "API Error: 529 Overloaded"
	taskHeader = "[Workflow harness — computed task] A workflow script computed the task that follows:\n  "
)

// Agent is one agent of a run.
type Agent struct {
	Call
	ID string
	// Status is the one that cwviz should give its step.
	Status string

	// call is the one that the script waits on, until the agent ends.
	call           *engine.Call
	key, prompt    string
	started, ended time.Time
	result         any
	// transcript is nil once it is whole.
	transcript *transcript
}

// TranscriptPath returns the path of an agent's transcript.
func (r *Run) TranscriptPath(a *Agent) string { return filepath.Join(r.Folder, "agent-"+a.ID+".jsonl") }

func (r *Run) start(call Call) *Agent {
	a := &Agent{Call: call, ID: "a" + r.hex(16), Status: "running", started: r.now()}
	r.pair(a)
	r.write(filepath.Join(r.Folder, "agent-"+a.ID+".meta.json"), encode(object{
		"agentType": "workflow-subagent", "isBuiltIn": true, "description": call.Label, "workflowPhase": call.Phase,
		"spawnDepth": 1, "requestShape": "foreground", "requestNonInteractive": true, "model": modelName, "inWorkflowRun": true,
	}), a.started)
	if r.spec.Shared {
		shared := r.sharedTranscript()
		harness.Must(r.t, os.Link(shared.path, r.TranscriptPath(a)))
		r.Tokens.add(shared.tokens)
	} else {
		a.transcript = r.newTranscript(a.ID, a.started)
		a.transcript.opening(taskHeader + a.prompt)
		r.write(r.TranscriptPath(a), a.transcript.take(), a.started)
	}
	r.journal(`{"type":"started","key":%q,"agentId":%q,"label":%q,"phase":%q}`, a.key, a.ID, call.Label, call.Phase)
	return a
}

func (r *Run) finish(a *Agent) {
	a.ended = r.now()
	a.Status, a.result = r.outcome(a.Call)
	if t := a.transcript; t != nil {
		t.work(cmp.Or(a.Bytes, r.transcriptSize()), a.ended)
		if a.Status == "error" {
			t.die()
		} else {
			t.finish()
		}
		r.write(r.TranscriptPath(a), t.take(), a.ended)
		r.Tokens.add(t.tokens)
		r.Bytes += t.written
		a.transcript = nil
	}
	r.answer(a)
	if a.Status == "error" {
		r.journal(`{"type":"failed","key":%q,"agentId":%q}`, a.key, a.ID)
	} else {
		r.journal(`{"type":"result","key":%q,"agentId":%q,"result":%s,"toolsUsed":["Read"],"sessionId":%q}`, a.key, a.ID, encode(a.result), r.id)
	}
}

// outcome draws how an agent ends. Of those that are free to, one in a hundred dies and five fail.
func (r *Run) outcome(call Call) (status string, result any) {
	verdict := call.Verdict
	if verdict == anyVerdict {
		switch luck := r.rng.IntN(100); {
		case luck == 0:
			return "error", nil
		case luck <= 5:
			verdict = "FAIL"
		default:
			verdict = "PASS"
		}
	}
	if verdict == "" {
		return "done", cmp.Or(call.Text, r.sentence(150))
	}
	findings := make([]string, r.rng.IntN(6))
	for i := range findings {
		findings[i] = r.sentence(40)
	}
	return map[string]string{"PASS": "pass", "FAIL": "fail"}[verdict], object{"verdict": verdict, "summary": r.sentence(30), "findings": findings}
}

// transcriptSize draws a size between a trivial agent's 90 KB and 700 KB, with a mean of about 205 KB.
func (s *source) transcriptSize() int {
	return min(95_000+int(98_000*math.Exp(0.55*s.rng.NormFloat64())), 700_000)
}

type sharedTranscript struct {
	path   string
	tokens Tokens
}

func (s *session) sharedTranscript() sharedTranscript {
	const kinds = 64
	for len(s.shared) < kinds {
		at := time.Now().Add(-30 * 24 * time.Hour)
		t := s.newTranscript("a"+s.hex(16), at)
		t.opening(taskHeader + s.sentence(60))
		t.work(s.transcriptSize(), at.Add(time.Minute))
		t.finish()
		path := filepath.Join(s.dir, "shared", fmt.Sprint(len(s.shared), ".jsonl"))
		s.write(path, t.take(), at)
		s.shared = append(s.shared, sharedTranscript{path, t.tokens})
	}
	return s.shared[s.rng.IntN(kinds)]
}
