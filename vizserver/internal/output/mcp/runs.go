package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

type runRow struct {
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	Status   run.Status    `json:"status"`
	Outcome  run.Status    `json:"outcome"`
	Cause    string        `json:"cause,omitempty"`
	Concerns []api.Concern `json:"concerns,omitempty"`
	Project  string        `json:"project"`
	Started  string        `json:"started,omitempty"`
	Took     string        `json:"took,omitempty"`
	Counts   api.Counts    `json:"counts"`
	// Provisional tells that a retrace may yet show that a failure was redone or accepted.
	Provisional bool `json:"provisional,omitempty"`
	// RewoundFrom is the run that a rewind made this one from.
	RewoundFrom string `json:"rewound_from,omitempty"`
}

func newRunRow(r api.Summary) runRow {
	r = digest.RowWithoutToolCalls(r)
	return runRow{
		line(r.ID, shortLine), line(r.Name, shortLine), r.Status, r.Outcome, line(r.Cause, longLine), r.Concerns, line(r.Project, longLine),
		timestamp(r.StartedAt), digest.RunTook(&r, time.Now()), r.Counts, r.Provisional, line(r.RewoundFrom, shortLine),
	}
}

type listRunsArgs struct {
	Query       string `json:"query,omitempty" jsonschema:"words that must each be in the run's name, id, project or cause"`
	Status      string `json:"status,omitempty" jsonschema:"running, completed, failed, stopped or interrupted"`
	ThisProject bool   `json:"this_project,omitempty" jsonschema:"only runs of this session's project"`
	Limit       int    `json:"limit,omitempty" jsonschema:"how many runs: 15 unless given, 50 at most"`
	Cursor      string `json:"cursor,omitempty" jsonschema:"the next of an earlier reply"`
}

func (t *Tools) listRuns(_ context.Context, args listRunsArgs) (any, error) {
	const usual, most = 15, 50
	query := catalog.Query{Words: args.Query, Status: args.Status, Cursor: args.Cursor, Limit: min(cmp.Or(max(0, args.Limit), usual), most)}
	if args.ThisProject {
		query.Project = t.Project
	}
	list, err := t.Hub.Catalog.List(query)
	if fitting := len(fit(list.Runs, longList, newRunRow)); fitting < len(list.Runs) {
		// A shorter page has a cursor of its own.
		query.Limit = max(1, fitting)
		list, err = t.Hub.Catalog.List(query)
	}
	reply := struct {
		Runs    []runRow  `json:"runs"`
		Next    *string   `json:"next,omitempty"`
		LeftOut omissions `json:"left_out,omitempty"`
	}{Runs: fit(list.Runs, longList, newRunRow), Next: list.Next}
	if list.Next != nil {
		reply.LeftOut = omissions{"older runs; give next as cursor for them"}
	}
	return reply, err
}

// find takes "last" to be this project's last run, if it has any: that is the one that a session means.
func (t *Tools) find(name string) (*hub.Run, error) {
	name = cmp.Or(name, hub.Last)
	if name == hub.Last {
		if newest := t.Hub.NewestIn(t.Project); newest != nil {
			return newest, nil
		}
	}
	found, err := t.Hub.Find(name)
	if errors.Is(err, api.ErrNotFound) {
		err = fmt.Errorf("%w; list_runs gives the ids", err)
	}
	return found, err
}
