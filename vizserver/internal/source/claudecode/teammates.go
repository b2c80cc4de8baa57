package claudecode

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// teammates finds the living clients that write no session file, which is how the members of an agent team run.
//
// Like every client, a teammate keeps a file <pid>.<hash>.key in the folder of session files. Only its name and time are
// used: its content is a secret. A client that has launched a workflow also holds the folder <session>/tasks open in
// its temporary files, which tells its session on systems that show what a process holds.
func teammates(entries []fs.DirEntry) (clients []Client) {
	for _, entry := range entries {
		number, _, _ := strings.Cut(entry.Name(), ".")
		pid, err := strconv.Atoi(number)
		isSessionFile := func(other fs.DirEntry) bool { return other.Name() == number+".json" }
		if err != nil || filepath.Ext(entry.Name()) != ".key" || slices.ContainsFunc(entries, isSessionFile) || !proc.Alive(pid, "") {
			continue
		}
		started := processStart(pid)
		teammate := Client{PID: pid, Alive: true}
		if !started.IsZero() {
			teammate.startedAt = run.MillisOf(started.Truncate(time.Second))
		}
		sessionIDs := sessionsWithTasks(pid)
		for _, id := range sessionIDs {
			teammate.SessionID = id
			clients = append(clients, teammate)
		}
		if len(sessionIDs) == 0 && mayHaveWritten(entry, started) {
			teammate.sessionUnknown, teammate.idle = true, true
			clients = append(clients, teammate)
		}
	}
	return clients
}

// sessionsWithTasks returns the ids of the sessions whose tasks folder the process holds open.
func sessionsWithTasks(pid int) (ids []string) {
	for _, path := range proc.OpenPaths(pid) {
		if id := filepath.Base(filepath.Dir(path)); filepath.Base(path) == "tasks" && isID(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// mayHaveWritten reports whether a process that started then can have written the key file, as a client does while it
// starts. If not, a killed client left the file behind, and the pid belongs to something else.
func mayHaveWritten(key fs.DirEntry, started time.Time) bool {
	const clockSlack, longestStartup = 5 * time.Second, 10 * time.Minute
	info, err := key.Info()
	if err != nil {
		return false
	}
	delay := info.ModTime().Sub(started)
	return started.IsZero() || -clockSlack < delay && delay < longestStartup
}
