package claudecode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/wfparse"
)

// Packing is a run that is about to be kept. It holds only names and small texts, so it can be used outside the run's lock.
type Packing struct {
	header   kept.Header
	context  runContext
	sessions []Session
	agents   []source.AgentFiles
	// head is what opening the run reads, and rest what only counting and paging do.
	head, rest []kept.Part
	added      map[string]bool
	err        error
}

// MayHaveForks reports whether the run's sessions have subagents at all. Only its transcripts name every one of its own.
func (k *Keepable) MayHaveForks() bool {
	return slices.ContainsFunc(k.reader.sessions, func(s Session) bool {
		return slices.ContainsFunc(namesIn(s.subagents()), func(name string) bool { return strings.HasPrefix(name, "agent-") })
	})
}

// Pack returns the run as of the last Poll, which read it from Claude Code's files.
func (k *Keepable) Pack(graph *graphs.Kept, controlLog []byte) *Packing {
	r, site, details := k.reader, k.Facts().Site, k.Details()
	script := r.launchedScript(r.state.recordIsCurrent)
	p := &Packing{
		header: kept.Header{ID: k.id, StartedAt: r.state.startedAt, Cwd: site.Cwd, Project: site.Project, Extent: extentOf(k.id, r.sessions)},
		context: runContext{
			Script: []byte(script.Source), ScriptDoubt: script.Doubt, ScriptPath: details.ScriptPath, WasResumable: details.Resume != "",
			Graph: *graph, ControlLog: controlLog, Started: keptLaunchOf(r.started, k.id),
		},
		sessions: slices.Clone(r.sessions), agents: r.AgentFiles(), added: map[string]bool{},
	}
	for _, session := range r.sessions {
		p.context.Sessions = append(p.context.Sessions, keptSession{session.ID(), !slices.Contains(r.writers, session)})
	}
	// A script that only poses as a rewind must not get other files into the copy.
	if r.rewind.err == nil {
		p.context.RewindParts = rewound.Parts(script.Source)
	}
	return p
}

// TranscriptsOnlyIn counts the agents' transcripts that an earlier copy has, and that are in none of the run's sessions now.
func (p *Packing) TranscriptsOnlyIn(earlier *kept.Archive) (count int) {
	onDisk := map[string]bool{}
	for _, session := range p.sessions {
		for _, name := range slices.Concat(namesIn(session.run(p.header.ID)), namesIn(session.subagents())) {
			onDisk[name] = true
		}
	}
	for _, entry := range earlier.Entries() {
		if name := filepath.Base(entry.Name); strings.HasPrefix(name, "agent-") && filepath.Ext(name) == ".jsonl" && !onDisk[name] {
			count++
		}
	}
	return count
}

// Write writes the kept run. It fails sooner than leave out a file that is there.
func (p *Packing) Write(ctx context.Context, to io.Writer) error {
	text, _ := json.Marshal(p.context) //nolint:errchkjson // It holds only strings, bytes and booleans.
	if len(text) > maxContextBytes || !p.context.isValid() {
		return kept.ErrTooLarge
	}
	p.head = append(p.head, kept.TextPart(contextName, string(text), 0))
	for i := range p.sessions {
		p.addSession(i)
	}
	for i, path := range p.context.RewindParts {
		text, err := readFile(path, wfparse.MaxLaunchBytes)
		p.head, p.err = append(p.head, kept.TextPart(rewindPartName(i), text, 0)), cmp.Or(p.err, err)
	}
	p.addForks()
	p.addSavedOutputs(ctx)
	if p.err != nil {
		return p.err
	}
	if len(p.rest) > 0 {
		// Meta files are read all together, and seldom with a transcript.
		slices.SortStableFunc(p.rest, func(a, b kept.Part) int { return strings.Compare(filepath.Ext(a.Name), filepath.Ext(b.Name)) })
		p.rest[0].StartsBlock = true
	}
	return kept.Write(ctx, to, p.header, slices.Concat(p.head, p.rest))
}

// nameOf returns the name inside the kept run of a path that starts with that of a session.
func (p *Packing) nameOf(session int, path string) string {
	original := p.sessions[session]
	return filepath.ToSlash(string(keptSessionIn("", session, original.ID())) + strings.TrimPrefix(path, string(original)))
}

// add adds a regular file of a session, if it is there. Like the reader, it follows no link.
func (p *Packing) add(to *[]kept.Part, session int, path string) {
	info, err := os.Lstat(path)
	switch name := p.nameOf(session, path); {
	case errors.Is(err, fs.ErrNotExist), p.added[name]:
	case err != nil:
		p.err = err
	case info.Mode().IsRegular():
		p.added[name] = true
		*to = append(*to, kept.Part{Entry: kept.Entry{Name: name, Size: info.Size(), Modified: info.ModTime().UnixNano()}, Path: path})
	}
}

func (p *Packing) addSession(i int) {
	session, id := p.sessions[i], p.header.ID
	p.add(&p.head, i, session.record(id))
	if saved, _ := savedCopy([]Session{session}, id); saved != "" {
		p.add(&p.rest, i, saved)
	}
	if rows, modified, err := launchRows(session, id); err == nil {
		p.head = append(p.head, kept.TextPart(p.nameOf(i, session.transcript()), rows, modified))
	} else if os.IsPermission(err) {
		p.err = err
	}
	folder, err := os.Lstat(session.run(id))
	if err != nil {
		return
	}
	// An empty entry stands for the folder, whose time dates a run with no journal.
	p.head = append(p.head, kept.TextPart(p.nameOf(i, session.run(id)), "", folder.ModTime().UnixNano()))
	if p.context.Sessions[i].Links {
		return
	}
	p.add(&p.head, i, session.journal(id))
	files, err := os.ReadDir(session.run(id))
	if err != nil {
		p.err = err
	}
	// In the order of the journal, each block is decoded once by whoever reads all transcripts.
	for _, agent := range p.agents {
		p.add(&p.rest, i, session.AgentTranscript(id, agent.AgentID))
	}
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "agent-") {
			p.add(&p.rest, i, session.run(id)+separator+file.Name())
		}
	}
}

// addForks adds the agents that the run's own have started, and no other subagent of the conversation.
func (p *Packing) addForks() {
	for _, agent := range p.agents {
		if !agent.IsForked() {
			continue
		}
		for i, session := range p.sessions {
			stem := filepath.Join(session.subagents(), "agent-"+agent.AgentID)
			p.add(&p.rest, i, stem+".jsonl")
			p.add(&p.rest, i, stem+".meta.json")
		}
	}
}

// addSavedOutputs adds the output that the run's transcripts name, and none that was saved for the conversation.
func (p *Packing) addSavedOutputs(ctx context.Context) {
	// Most sessions have saved nothing, and their transcripts need not be searched.
	hasOtherFiles := func(session Session) bool {
		return slices.ContainsFunc(namesIn(string(session)), func(name string) bool { return name != "subagents" && name != "workflows" })
	}
	if !slices.ContainsFunc(p.sessions, hasOtherFiles) {
		return
	}
	named, err := transcript.Walk(ctx, p.agents, transcript.SavedPaths)
	if err != nil {
		p.err = err
	}
	for _, path := range slices.Concat(named...) {
		for i, session := range p.sessions {
			name, within := transcript.NameInSession(path, string(session))
			// Any tool can print a notice. One that names another run's files, or another subagent's, gets nothing.
			if top, _, _ := strings.Cut(strings.ToLower(name), "/"); !within || top == "subagents" || top == "workflows" {
				continue
			}
			if file, _, err := runfs.OpenWithin(string(session), name); err == nil {
				_ = file.Close()
				p.add(&p.rest, i, filepath.Join(string(session), name))
			}
		}
	}
}

// launchRows returns a main transcript that holds nothing but a run's launches: each call of the Workflow tool, and
// its answer. They are written afresh, since a real row can have other blocks beside those.
func launchRows(session Session, runID string) (rows string, modified int64, err error) {
	file, err := jsonl.Open(session.transcript())
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	var text strings.Builder
	for row := range file.After(0) {
		if !strings.Contains(row.Text, runID) || gjson.Get(row.Text, "toolUseResult.runId").Str != runID {
			continue
		}
		id, at := quote("launch-"+strconv.Itoa(text.Len())), quote(gjson.Get(row.Text, "timestamp").Str)
		if input := callInput(file, row); input.Exists() {
			text.WriteString(`{"type":"assistant","timestamp":` + at + `,"message":{"role":"assistant","content":[{"type":"tool_use","id":` + id +
				`,"name":"Workflow","input":` + input.Raw + "}]}}\n")
		}
		text.WriteString(`{"type":"user","timestamp":` + at + `,"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":` + id +
			`}]},"toolUseResult":` + gjson.Get(row.Text, "toolUseResult").Raw + "}\n")
	}
	return text.String(), file.Modified.UnixNano(), file.Err
}
