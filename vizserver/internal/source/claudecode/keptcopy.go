package claudecode

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
	"github.com/cwviz/cwviz/wfparse"
)

// Inside a kept run, Claude Code's files lie as they did, with session number N under projects/N/. The rest is in
// one file of JSON.
const (
	contextName     = "context.json"
	maxContextBytes = 64 << 20
	mostSessions    = 256
	mostChildren    = 1000
	// mostRows bounds the rows of a run's journals, which a list reads whole. Claude Code allows a launch 1,000 agents.
	mostRows = 100_000
)

// runContext is what a kept run holds besides Claude Code's files.
type runContext struct {
	// Sessions are in the order in which the run went through them.
	Sessions []keptSession `json:"sessions"`
	// Script is what Reader.launchedScript gave, which may have come from any file.
	Script       []byte      `json:"script,omitempty"`
	ScriptDoubt  string      `json:"script_doubt,omitempty"`
	ScriptPath   string      `json:"script_path,omitempty"`
	WasResumable bool        `json:"was_resumable,omitempty"`
	Graph        graphs.Kept `json:"graph"`
	ControlLog   []byte      `json:"control_log,omitempty"`
	Started      keptLaunch  `json:"started,omitzero"`
	// RewindParts are the paths of the files that hold what a rewind reused. Number N is kept as rewind/N.
	RewindParts []string `json:"rewind_parts,omitempty"`
}

// startedRuns is what cwviz stored of the runs that it started: a launches.Store, or what was kept of one.
type startedRuns interface {
	Read(runID string) (launches.Launch, error)
	Args(runID string, launch *launches.Launch) (args string, known bool)
}

type keptLaunch struct {
	Launch    *launches.Launch `json:"launch,omitempty"`
	ArgsText  []byte           `json:"args,omitempty"`
	ArgsKnown bool             `json:"args_known,omitempty"`
}

func keptLaunchOf(started startedRuns, runID string) keptLaunch {
	launch, err := started.Read(runID)
	if err != nil {
		return keptLaunch{}
	}
	args, known := started.Args(runID, &launch)
	return keptLaunch{&launches.Launch{TaskID: launch.TaskID, Cause: launch.Cause, Denied: launch.Denied}, []byte(args), known}
}

func (k keptLaunch) Read(string) (launches.Launch, error) {
	if k.Launch == nil {
		return launches.Launch{}, fs.ErrNotExist
	}
	return *k.Launch, nil
}

func (k keptLaunch) Args(string, *launches.Launch) (args string, known bool) {
	return string(k.ArgsText), k.ArgsKnown
}

func rewindPartName(number int) string { return "rewind/" + strconv.Itoa(number) }

// takeRewindPart returns the path in the copy that stands for one in a rewind's script. It gives each only once, so that
// a script cannot fill the memory by naming one again and again.
func (c *keptCopy) takeRewindPart(path string) string {
	i := slices.Index(c.RewindParts, path)
	if i < 0 || path == "" {
		return runfs.Nowhere
	}
	c.RewindParts[i] = ""
	return c.root + "/" + rewindPartName(i)
}

type keptSession struct {
	ID string `json:"id"`
	// Links tells that its folder of the run was only a link to another session's.
	Links bool `json:"links,omitempty"`
}

// keptSessionIn returns a kept run's session by its number. With no root, its paths are names inside the file.
func keptSessionIn(root string, number int, id string) Session {
	return Session(filepath.Join(root, "projects", strconv.Itoa(number), id))
}

// keptCopy is a kept run that is open.
type keptCopy struct {
	runContext
	stamp kept.Stamp
	// archive keeps the index in memory. It is nil if err is set.
	archive *kept.Archive
	root    string
	err     error
}

func openCopy(runID string, stamp kept.Stamp) *keptCopy {
	archive, err := kept.Open(stamp.Path)
	if err == nil && archive.ID != runID {
		err = fmt.Errorf("it holds the run %s", archive.ID)
	}
	var context runContext
	if err == nil {
		context, err = readContext(archive)
	}
	if err != nil {
		return &keptCopy{runContext: runContext{Sessions: []keptSession{{ID: "unknown"}}}, stamp: stamp, root: runfs.Nowhere, err: err}
	}
	return &keptCopy{runContext: context, stamp: stamp, archive: archive, root: runfs.Mount(archive)}
}

func readContext(archive *kept.Archive) (context runContext, err error) {
	text, err := archive.ReadFile(contextName, maxContextBytes)
	if err != nil {
		return context, fmt.Errorf("%w: %s cannot be read", kept.ErrDamaged, contextName)
	}
	// Texts are in base64, so counting commas bounds the items that parsing allocates.
	const mostCommas = 10 * mostChildren
	if strings.Count(jsonl.AsString(text), ",") > mostCommas || json.Unmarshal(text, &context) != nil || !context.isValid() {
		return context, fmt.Errorf("%w: %s is not as cwviz writes it", kept.ErrDamaged, contextName)
	}
	return context, nil
}

func (c *runContext) isValid() bool {
	return len(c.Sessions) > 0 && len(c.Sessions) <= mostSessions && len(c.Graph.Children) <= mostChildren && len(c.RewindParts) <= mostChildren &&
		len(c.Graph.Text) <= vizgraph.MaxFileBytes &&
		!slices.ContainsFunc(c.Sessions, func(s keptSession) bool { return !isID(s.ID) }) &&
		!slices.ContainsFunc(c.Graph.Children, func(child graphs.KeptChild) bool { return len(child.Text) > wfparse.MaxScriptBytes })
}

func (c *keptCopy) newReader(runID string, clients *Clients) *Reader {
	r := NewReader(runID, clients, nil)
	r.kept, r.started = c, c.Started
	for i, session := range c.Sessions {
		r.sessions = append(r.sessions, keptSessionIn(c.root, i, session.ID))
		if !session.Links {
			r.writers = append(r.writers, r.sessions[i])
		}
	}
	return r
}

// poll is Reader.Poll. A copy that cannot be read stays in the list, to say so.
func (c *keptCopy) poll(r *Reader, since time.Time) source.Update {
	update := r.Poll(since)
	if at := run.MillisOf(time.Unix(0, c.stamp.Modified)); c.err != nil && update.Reset {
		update.Events = []run.Event{
			{Kind: run.RunStart, At: at, StepsMissing: true},
			{Kind: run.RunStop, At: at, Status: run.Interrupted, Summary: "its kept copy could not be read"},
		}
	}
	return update
}

// CheckKept returns an error unless an archive holds a run, and one that can be listed without using up the memory.
func CheckKept(archive *kept.Archive) error {
	context, err := readContext(archive)
	if err != nil {
		return err
	}
	var bytes int64
	rows, holdsRun, root := 0, false, runfs.Mount(archive)
	for i, named := range context.Sessions {
		session := keptSessionIn(root, i, named.ID)
		holdsRun = holdsRun || session.holds(archive.ID)
		for _, path := range []string{session.journal(archive.ID), session.record(archive.ID), session.transcript()} {
			if info, err := runfs.Lstat(path); err == nil {
				bytes += info.Size()
			}
		}
		if bytes > MaxRecordBytes {
			return fmt.Errorf("%w: its journals, records and launches have over %d MiB", kept.ErrTooLarge, MaxRecordBytes>>20)
		}
		for range jsonl.Rows(session.journal(archive.ID), 0) {
			if rows++; rows > mostRows {
				return fmt.Errorf("%w: its journal has over %d rows", kept.ErrTooLarge, mostRows)
			}
		}
		record, _ := readFile(session.record(archive.ID), MaxRecordBytes)
		if rows += int(gjson.Get(record, "workflowProgress.#").Int()); rows > 2*mostRows {
			return fmt.Errorf("%w: its record lists too many agents", kept.ErrTooLarge)
		}
	}
	if !holdsRun {
		return fmt.Errorf("%w: it has no file of the run %s", kept.ErrDamaged, archive.ID)
	}
	return nil
}
