package claudecode

import (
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

// Client is a Claude Code process, as its session file tells of it.
type Client struct {
	PID       int
	SessionID string
	// Alive is also true of a client that cannot be proved dead.
	Alive bool

	// unreadable is set on the one client that stands for all when their files cannot be listed or read.
	unreadable error
	procStart  string
	// foreign marks a client in another pid namespace or on another machine.
	foreign      bool
	cwd          string
	startedAt    run.Millis
	sessionSince run.Millis
	// waitingFor is what the client waits for the user to answer, in its own words: "permission prompt",
	// "sandbox request", "worker request", "input needed" or "dialog open". It is empty when the client is not waiting.
	waitingFor string
	// prompting tells that the client shows a permission prompt.
	prompting bool
	idle      bool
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

type clientFile struct {
	seen   stamp
	client Client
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
			file.client.Alive = file.client.foreign || proc.Alive(file.client.PID, file.client.procStart)
			folder.files[name], folder.list = file, append(folder.list, file.client)
		}
	}
	if err != nil && !os.IsNotExist(err) {
		folder.list = append(folder.list, Client{Alive: true, idle: true, unreadable: err})
	}
	c.folders[config] = folder
	return folder.list
}

// readClient falls back on the last good reading, as the client rewrites its file in place.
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
			return clientFile{stampOf(info), parseClient(document)}, nil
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
		waitingFor = file.Get("waitingFor").Str
	}
	return Client{
		PID:          int(file.Get("pid").Int()),
		SessionID:    file.Get("sessionId").Str,
		procStart:    file.Get("procStart").String(),
		foreign:      isForeign(file.Get("pidDomain").Str),
		cwd:          file.Get("cwd").Str,
		startedAt:    run.Millis(file.Get("startedAt").Int()),
		sessionSince: run.Millis(file.Get("sessionSince").Int()),
		waitingFor:   waitingFor,
		prompting:    waitingFor == "permission prompt",
		idle:         file.Get("status").Str == "idle",
		statusAt:     run.Millis(file.Get("statusUpdatedAt").Int()),
	}
}

var ownDomain = sync.OnceValue(proc.Domain)

func isForeign(domain string) bool {
	if domain == "" || ownDomain() == "" {
		return strings.HasPrefix(domain, "linux:") && runtime.GOOS != "linux"
	}
	return domain != ownDomain()
}
