package mcp

import (
	"cmp"
	"context"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

type searchArgs struct {
	Text        string `json:"text" jsonschema:"one phrase, in any case; not a pattern"`
	Run         string `json:"run,omitempty" jsonschema:"a run's id, a unique start of one, or last; all runs unless given"`
	ThisProject bool   `json:"this_project,omitempty" jsonschema:"only runs of this session's project"`
	Oldest      bool   `json:"oldest,omitempty" jsonschema:"give the oldest hit first, to learn who met something first"`
	Limit       int    `json:"limit,omitempty" jsonschema:"how many hits: 15 unless given, 50 at most"`
}

type hitRow struct {
	Run     string        `json:"run"`
	Step    *int          `json:"step,omitempty"`
	Label   string        `json:"label,omitempty"`
	AgentID string        `json:"agent_id,omitempty"`
	Kind    api.EntryKind `json:"kind"`
	Tool    string        `json:"tool,omitempty"`
	At      string        `json:"at,omitempty"`
	Text    string        `json:"text"`
}

func newHitRow(hit api.Hit) hitRow {
	const longestHit = 300
	return hitRow{
		line(hit.Run, shortLine), hit.Step, line(hit.Label, shortLine), line(hit.AgentID, shortLine), hit.Kind, line(hit.Tool, shortLine),
		timestamp(hit.At), line(hit.Text, longestHit),
	}
}

func (t *Tools) searchRuns(ctx context.Context, args searchArgs) (any, error) {
	search, err := t.searchOf(args)
	if err != nil {
		return nil, err
	}
	found, err := t.Hub.SearchAll(ctx, search)
	reply := struct {
		Hits    []hitRow  `json:"hits"`
		Runs    int       `json:"runs_searched"`
		LeftOut omissions `json:"left_out,omitempty"`
	}{Hits: fit(found.Hits, longList, newHitRow), Runs: found.Runs}
	if found.More || len(reply.Hits) < len(found.Hits) {
		reply.LeftOut = omissions{"more hits; give a longer text or one run"}
	}
	if found.Unreadable > 0 {
		reply.LeftOut = append(reply.LeftOut, textutil.Count(found.Unreadable, "transcript")+" that could not be read")
	}
	return reply, err
}

func (t *Tools) searchOf(args searchArgs) (search hub.Search, err error) {
	const usual, most = 15, 50
	search.Limit, search.Oldest, search.Labelled = min(cmp.Or(max(0, args.Limit), usual), most), args.Oldest, true
	search.Redact = t.redactor()
	if args.ThisProject {
		search.Project = t.Project
	}
	search.Phrase, err = phrase.New(args.Text)
	if err == nil && args.Run != "" {
		search.Run, err = t.find(args.Run)
	}
	return search, err
}
