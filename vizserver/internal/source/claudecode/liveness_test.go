package claudecode_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

var inContainer = row{"pid": 1, "pidDomain": "linux:other:pid:[1]", "startedAt": 1}

// busyRun is a run with one agent at work, and no client yet.
func busyRun(t *testing.T) *claudetest.Run {
	t.Helper()
	r := claudetest.NewRun(t, filepath.Join(t.TempDir(), ".claude"), "wf_1")
	launch := claudetest.Message("user", "", "Launched.")
	launch["toolUseResult"], launch["timestamp"] = row{"runId": r.ID, "taskId": "task1"}, "2020-01-01T00:00:00.000Z"
	r.Append(r.Session+".jsonl", launch)
	r.Start("a0", "x")
	return r
}

// noticeEnd writes what a client does on continuing the session of a dead one.
func noticeEnd(r *claudetest.Run, taskID string) {
	r.Append(r.Session+".jsonl", row{
		"type": "queue-operation", "timestamp": time.Now().Add(time.Second).UTC().Format("2006-01-02T15:04:05.000Z"),
		"content": "<task-notification>\n<task-id>" + taskID + "</task-id>\n<status>stopped</status>",
	})
}

func setTime(t *testing.T, path string, at time.Time) run.Millis {
	t.Helper()
	is.New(t).NoErr(os.Chtimes(path, at, at))
	return run.MillisOf(at)
}

func liveness(r *claudetest.Run) string {
	f := read(r.Config)
	if f.UnseenSince() != 0 {
		return "unseen"
	}
	return string(f.run.Status())
}

func TestARunOutlivesTheClockBeingSetBack(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UnixMilli()
	for name, client := range map[string]row{
		"the process tells its age": {"startedAt": inAnHour},
		"only the file's times do":  {"startedAt": inAnHour, "procStart": nil},
		"by some seconds":           {"startedAt": time.Now().Add(30 * time.Second).UnixMilli()},
	} {
		t.Run(name, func(t *testing.T) {
			is, r := is.New(t), busyRun(t)
			r.Own(client)
			noticeEnd(r, "another")
			is.Equal(liveness(r), "running")
			noticeEnd(r, "task1")
			is.Equal(liveness(r), "interrupted") // this client only continued the session
		})
	}
}

func TestARunInAContainerIsUnseenSinceItsLastWrite(t *testing.T) {
	is, r := is.New(t), busyRun(t)
	r.Own(inContainer)
	setTime(t, r.Journal(), time.Now().Add(-72*time.Hour))
	want := setTime(t, r.Transcript("a0"), time.Now().Add(-48*time.Hour))
	f := read(r.Config)
	is.Equal(f.run.Status(), run.Running)
	is.Equal(f.UnseenSince(), want)

	setTime(t, r.Transcript("a0"), time.Now().Add(time.Hour))
	noticed := f.UnseenSince()
	is.True(noticed > want && noticed <= run.MillisOf(time.Now())) // the writer's clock is ahead
	time.Sleep(2 * time.Millisecond)
	is.Equal(f.UnseenSince(), noticed)

	r.End("completed", nil)
	f.readAll()
	is.Equal(f.UnseenSince(), run.Millis(0))
}

func TestAKilledContainersFileYieldsToBetterEvidence(t *testing.T) {
	is, r := is.New(t), busyRun(t)
	r.Own(inContainer)
	is.NoErr(os.Rename(r.ClientFile(), filepath.Join(claudecode.ClientsFolder(r.Config), "1.json")))
	is.Equal(liveness(r), "unseen")
	r.Own(nil)
	is.Equal(liveness(r), "running") // resumed on this machine
	is.NoErr(os.Remove(r.ClientFile()))
	noticeEnd(r, "task1")
	is.Equal(liveness(r), "interrupted")
	setTime(t, r.Transcript("a0"), time.Now().Add(time.Minute))
	is.Equal(liveness(r), "unseen") // the notice was wrong, since the run went on
}

// startTeammate starts a process with a key file and no session file, which holds the tasks folders of some sessions.
func startTeammate(t *testing.T, r *claudetest.Run, sessionIDs ...string) (key string, kill func()) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows what a process holds open")
	}
	is, teammate := is.New(t), exec.CommandContext(t.Context(), "sleep", "600")
	for _, id := range sessionIDs {
		tasks := filepath.Join(t.TempDir(), id, "tasks")
		is.NoErr(os.MkdirAll(tasks, 0o700))
		folder, err := os.Open(tasks)
		is.NoErr(err)
		t.Cleanup(func() { _ = folder.Close() })
		teammate.ExtraFiles = append(teammate.ExtraFiles, folder)
	}
	is.NoErr(teammate.Start())
	kill = func() { _, _ = teammate.Process.Kill(), teammate.Wait() }
	t.Cleanup(kill)
	key = filepath.Join(claudecode.ClientsFolder(r.Config), strconv.Itoa(teammate.Process.Pid)+".abc.key")
	r.Write(key, "")
	setTime(t, r.Journal(), time.Now().Add(time.Second))
	return key, kill
}

func TestATeammatesRunLivesAsLongAsItDoes(t *testing.T) {
	is, r := is.New(t), busyRun(t)
	startTeammate(t, r, "another-session")
	is.Equal(liveness(r), "interrupted")
	_, kill := startTeammate(t, r, filepath.Base(r.Session))
	is.Equal(liveness(r), "running")
	is.True(claudecode.Scan([]string{r.Config})[r.ID].MayBeRunning(new(claudecode.Clients).Since(r.Config, time.Now())))
	kill()
	is.Equal(liveness(r), "interrupted")
}

func TestATeammateWhoseSessionIsUnknownLeavesADoubt(t *testing.T) {
	for name, settle := range map[string]func(t *testing.T, r *claudetest.Run, key string){
		"the run's own client is dead": func(_ *testing.T, r *claudetest.Run, _ string) { r.Own(row{"pid": 1 << 30}) },
		"the run's own client quit": func(_ *testing.T, r *claudetest.Run, _ string) {
			r.Append(r.Session+".jsonl", row{"type": "cost-state"})
		},
		"the run is older":   func(t *testing.T, r *claudetest.Run, _ string) { setTime(t, r.Journal(), time.Now().Add(-time.Hour)) },
		"the pid was reused": func(t *testing.T, _ *claudetest.Run, key string) { setTime(t, key, time.Now().Add(-time.Hour)) },
	} {
		t.Run(name, func(t *testing.T) {
			is, r := is.New(t), busyRun(t)
			key, _ := startTeammate(t, r)
			is.Equal(liveness(r), "unseen")
			settle(t, r, key)
			is.Equal(liveness(r), "interrupted")
		})
	}
}

func TestWhichClientsAreForeign(t *testing.T) {
	for _, c := range []struct {
		domain, own, system string
		want                bool
	}{
		{"", "darwin", "darwin", false},
		{"darwin", "darwin", "darwin", false},
		{"linux:a:pid:[1]", "darwin", "darwin", true},
		{"win32:desk", "win32:desk", "windows", false},
		{"win32:laptop", "win32:desk", "windows", true},
		{"win32:desk", "linux:a:pid:[1]", "linux", true},
		{"win32:desk", "", "windows", false},
		{"darwin", "", "linux", true},
	} {
		if got := claudecode.IsForeign(c.domain, c.own, c.system); got != c.want {
			t.Errorf("%q seen from %q on %s: foreign is %v", c.domain, c.own, c.system, got)
		}
	}
}

func TestNothingInASessionIsHeldOpenOnWindows(t *testing.T) {
	is, r := is.New(t), busyRun(t)
	r.Own(nil)
	f := read(r.Config)
	is.Equal(claudecode.WatchedOn(f.Reader, "windows"), []string{claudecode.ClientsFolder(r.Config)})
	for _, path := range proc.OpenPaths(os.Getpid()) {
		is.True(!strings.HasPrefix(path, r.Session))
	}
	is.NoErr(os.Rename(r.Session, r.Session+"-moved"))
}

func TestAClientThatCameLaterDoesNotOwnTheRun(t *testing.T) {
	r := busyRun(t)
	setTime(t, r.Journal(), time.Now().Add(-time.Hour))
	r.Own(nil)
	is.New(t).Equal(liveness(r), "interrupted")
}
