// Package corpus writes what Claude Code would have left in a home folder, from a seed and at real sizes, and knows
// what cwviz should say of it. Each script is really run, so journals have the keys that the client would write.
// One seed always gives the same ids, texts and figures; times count back from now.
//
//	home := corpus.NewHome(t, dir, seed)
//	home.Archive(2000)                                    // past runs, over projects and sessions
//	run := home.Finished(corpus.Sweep(1000))              // one past run; run.Tokens and run.Counts are the truth
//	live := home.Live(corpus.Sweep(1000), pid)            // each live.Advance() writes one journal row
package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/hookfwd/proc"
)

const modelName = "claude-opus-5-6"

// Home is a home folder that is being filled. It is not safe for concurrent use.
type Home struct {
	*source
	t   harness.T
	dir string
	// shared are the transcripts that runs with Spec.Shared link to.
	shared []sharedTranscript
}

// NewHome returns a writer for the home folder dir.
func NewHome(t harness.T, dir string, seed uint64) *Home {
	return &Home{source: newSource(seed), t: t, dir: dir}
}

// Projects returns the folder under which Claude Code keeps all runs.
func (h *Home) Projects() string { return filepath.Join(h.dir, ".claude", "projects") }

// Finished writes a run that began some hours ago and has ended.
func (h *Home) Finished(spec Spec) *Run {
	began := time.Now().Add(-12 * time.Hour)
	return h.newSession("shop", began).past(spec, began)
}

// Live launches a run in a new session of the client with that pid. Its agents start as [Run.Advance] is called.
func (h *Home) Live(spec Spec, pid int) *Run {
	began := time.Now().Add(-time.Minute)
	s := h.newSession("shop", began)
	h.write(filepath.Join(h.dir, ".claude", "sessions", fmt.Sprint(pid, ".json")), encode(object{
		"pid": pid, "procStart": proc.Start(pid), "pidDomain": proc.Domain(), "sessionId": s.id, "cwd": s.cwd,
		"startedAt": began.UnixMilli(), "version": harness.ClaudeVersion, "kind": "interactive", "status": "busy",
	}), began)
	return s.launch(spec, time.Now)
}

// Archive writes n past runs over the 29 days that Claude Code keeps, and returns them with the newest first.
// All but the newest hundred have shared transcripts.
func (h *Home) Archive(n int) []*Run {
	const ownTranscripts, runsPerSession, runsPerProject = 100, 4, 80
	span := 29 * 24 * time.Hour
	first := time.Now().Add(-span - 6*time.Hour)
	runs := make([]*Run, n)
	var s *session
	for i := range n {
		began := first.Add(span / time.Duration(n) * time.Duration(i))
		if s == nil || h.rng.IntN(runsPerSession) == 0 {
			project := "shop"
			if number := h.rng.IntN(n/runsPerProject + 1); number > 0 {
				project = fmt.Sprint("project", number)
			}
			s = h.newSession(project, began)
		}
		spec := h.anySpec()
		// A run with no record takes its times from its transcripts, so those must be its own.
		spec.Shared = n-i > ownTranscripts && spec.Ending != Interrupted
		runs[n-1-i] = s.past(spec, began)
	}
	return runs
}

// session is one conversation of a client.
type session struct {
	*Home
	id, cwd string
	// folder holds the session's runs; the main transcript lies beside it.
	folder string
}

func (h *Home) newSession(project string, began time.Time) *session {
	s := &session{Home: h, id: h.uuid(), cwd: filepath.Join(h.dir, project)}
	s.folder = filepath.Join(h.Projects(), strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(s.cwd), s.id)
	if _, err := os.Stat(filepath.Join(s.cwd, ".git")); err != nil {
		h.write(filepath.Join(s.cwd, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), began)
	}
	main := s.newTranscript("", began)
	main.opening("Run the workflow.")
	h.write(s.transcriptPath(), main.take(), began)
	return s
}

func (s *session) transcriptPath() string { return s.folder + ".jsonl" }

// past plays a whole run on a clock of its own.
func (s *session) past(spec Spec, began time.Time) *Run {
	now := began
	r := s.launch(spec, func() time.Time { return now })
	for {
		now = now.Add(time.Duration(200+s.rng.IntN(4000)) * time.Millisecond)
		if _, more := r.Advance(); !more {
			return r
		}
	}
}

// write appends to a file, which it makes if need be, and dates it.
func (h *Home) write(path string, data []byte, at time.Time) {
	harness.Must(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	harness.Must(h.t, err)
	_, err = file.Write(data)
	harness.Must(h.t, err)
	harness.Must(h.t, file.Close())
	// A live file is left alone, as a new date would be one more event for whoever watches it.
	if time.Since(at) > 10*time.Second {
		harness.Must(h.t, os.Chtimes(path, at, at))
	}
}

type object = map[string]any

// encode returns JSON as the client writes it, with markup left as it is.
func encode(value any) []byte {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only plain values come here.
	return []byte(strings.TrimSuffix(text.String(), "\n"))
}

func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
