package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Client is a Claude Code process. Most are known from their session files; see teammates.go for those that write none.
type Client struct {
	PID       int
	SessionID string
	// Alive is also true of a client that cannot be proved dead.
	Alive bool

	// unreadable is set on a placeholder that stands for all clients when their files cannot be listed or read.
	unreadable error
	// foreign marks a client in another pid namespace or on another machine, whose process cannot be looked at.
	foreign bool
	// sessionUnknown marks a teammate that lives, but could be in any session.
	sessionUnknown bool
	// clockSetBack tells that the clock seems to have been set back since the client started; see [clientFile.current].
	clockSetBack bool

	procStart string
	cwd       string
	// startedAt is zero where unknown.
	startedAt run.Millis
	// sessionSince is when the client last changed its session, as /clear does, or zero if it never has.
	sessionSince run.Millis
	// waitingFor is what the client waits for the user to answer, in its own words: "permission prompt",
	// "sandbox request", "worker request", "input needed" or "dialog open". It is empty when the client is not waiting.
	waitingFor string
	idle       bool
	// statusAt is when the client last changed between busy, idle and waiting.
	statusAt run.Millis
}

// Clients reads the session files of config folders. It is safe for concurrent use.
type Clients struct {
	mu      sync.Mutex
	folders map[string]*clientFolder
}

type clientFolder struct {
	readAt time.Time
	files  map[string]clientFile
	list   []Client
}

// clientFile is the last good reading of one session file.
type clientFile struct {
	seen   stamp
	client Client
	// processStart is zero where unknown. It has a monotonic reading, so its distance from now survives a change of the clock.
	processStart time.Time
}

// current returns the client with what the file cannot say: whether it lives, and whether its start can be believed.
//
// A run that was last written before a client started is not that client's. Once the clock is set back, though, all that
// a client writes seems to come before its start. The start is then replaced by one that fits the present clock.
func (f *clientFile) current() Client {
	// A process starts a little before its client does, and longer before when a dialog is shown first.
	const longestStartup, clockSlack = time.Minute, 2 * time.Second
	client, now := f.client, time.Now()
	client.Alive = client.foreign || proc.Alive(client.PID, client.procStart)
	startedAt := client.startedAt.Time()
	began := now.Round(0).Add(-now.Sub(f.processStart))
	precedesStart := func(t time.Time) bool { return t.Before(startedAt.Add(-clockSlack)) }
	switch {
	case !f.processStart.IsZero() && startedAt.Sub(began) > longestStartup:
		// Whole seconds keep one reading equal to the next.
		client.clockSetBack, client.startedAt = true, run.MillisOf(began.Truncate(time.Second))
	case precedesStart(now), precedesStart(time.Unix(0, f.seen.modified)), client.statusAt != 0 && precedesStart(client.statusAt.Time()):
		client.clockSetBack, client.startedAt = true, 0
	}
	return client
}

// processStart returns when a process started, or zero if that is unknown.
func processStart(pid int) time.Time {
	if age, known := proc.Age(pid); known {
		return time.Now().Add(-age)
	}
	return time.Time{}
}

// ClientsFolder returns the folder whose changes tell of clients coming, going and waiting.
func ClientsFolder(config string) string { return config + separator + "sessions" }

// Since returns a config folder's clients as they were at the given time or later. The caller must not change them.
func (c *Clients) Since(config string, since time.Time) []Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders == nil {
		c.folders = map[string]*clientFolder{}
	}
	last := c.folders[config]
	if last == nil {
		last = new(clientFolder)
	} else if !last.readAt.Before(since) {
		return last.list
	}
	folder := &clientFolder{readAt: time.Now(), files: map[string]clientFile{}}
	entries, err := os.ReadDir(ClientsFolder(config))
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".json" {
			continue
		}
		file, fault := readClient(filepath.Join(ClientsFolder(config), name), last.files[name])
		if os.IsPermission(fault) {
			err = fault
		} else if file.client.PID != 0 {
			folder.files[name] = file
			folder.list = append(folder.list, file.current())
		}
	}
	folder.list = append(folder.list, teammates(entries)...)
	if err != nil && !os.IsNotExist(err) {
		folder.list = append(folder.list, Client{Alive: true, idle: true, unreadable: err})
	}
	c.folders[config] = folder
	return folder.list
}

// readClient reads a session file unless it is as it last was. The client rewrites the file in place, so it can be
// caught half written: the last good reading is then kept, and without one the file is tried again.
func readClient(path string, last clientFile) (clientFile, error) {
	const tries, pause, largest = 3, 2 * time.Millisecond, 1 << 20
	for try := 1; ; try++ {
		info, err := jsonl.Stat(path)
		if err != nil {
			return clientFile{}, err
		}
		if stampOf(info) == last.seen {
			return last, nil
		}
		document, err := readJSON(path, largest)
		if err == nil {
			file := clientFile{seen: stampOf(info), client: parseClient(document)}
			// Without procStart, the process that has the pid may be some other.
			if !file.client.foreign && file.client.procStart != "" {
				file.processStart = processStart(file.client.PID)
			}
			return file, nil
		}
		if last.client.PID != 0 || try == tries || time.Since(info.ModTime()) > time.Second {
			return last, err
		}
		time.Sleep(pause)
	}
}

func parseClient(file gjson.Result) Client {
	var waitingFor string
	if file.Get("status").Str == "waiting" {
		waitingFor = cmp.Or(file.Get("waitingFor").Str, "input needed")
	}
	return Client{
		PID:          int(file.Get("pid").Int()),
		SessionID:    file.Get("sessionId").Str,
		procStart:    cmp.Or(file.Get("procStartFt").String(), file.Get("procStart").String()),
		foreign:      isForeign(file.Get("pidDomain").Str, ownDomain(), runtime.GOOS),
		cwd:          file.Get("cwd").Str,
		startedAt:    run.Millis(file.Get("startedAt").Int()),
		sessionSince: run.Millis(file.Get("sessionSince").Int()),
		waitingFor:   waitingFor,
		idle:         file.Get("status").Str == "idle",
		statusAt:     run.Millis(file.Get("statusUpdatedAt").Int()),
	}
}

var ownDomain = sync.OnceValue(proc.Domain)

// isForeign reports whether the pids of a client's domain mean nothing in this process's own, which is empty where
// unknown. Old clients give no domain, and are taken to be local.
func isForeign(domain, own, system string) bool {
	if domain == "" || own != "" {
		return domain != "" && domain != own
	}
	theirSystem, _, _ := strings.Cut(domain, ":")
	return strings.Replace(theirSystem, "win32", "windows", 1) != system
}

// isSeen reports whether the client is known to live, as opposed to not being known to be dead.
func (c *Client) isSeen() bool {
	return c.Alive && !c.foreign && !c.sessionUnknown && c.unreadable == nil
}
