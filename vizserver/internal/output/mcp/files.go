package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

type listFilesArgs struct {
	Run    string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many files to skip"`
}

type fileRow struct {
	Path string `json:"path"`
	api.LineCounts
	// Agents counts the attempts that changed it, and By names the first of their steps.
	Agents   int      `json:"agents"`
	By       []string `json:"by"`
	Overlap  bool     `json:"overlap,omitempty"`
	Dead     bool     `json:"left_by_dead_attempt,omitempty"`
	Created  bool     `json:"created,omitempty"`
	Inferred bool     `json:"inferred,omitempty"`
	// Action is the last thing that a shell command seems to have done to it.
	Action api.FileAction `json:"action,omitempty"`
}

func newFileRow(file api.ChangedFile) fileRow {
	const roomForLabels = 400
	row := fileRow{
		Path: line(file.Name, longLine), LineCounts: file.LineCounts, Agents: len(file.Agents),
		By:      fit(digest.Authors(&file), roomForLabels, func(label string) string { return line(label, shortLine) }),
		Overlap: file.Overlap, Dead: file.Dead, Created: file.Created, Inferred: file.Inferred,
	}
	if file.Inferred {
		row.Action = file.Changes[len(file.Changes)-1].Action
	}
	return row
}

// urgency puts first the files that need a look.
func urgency(file *api.ChangedFile) int {
	return slices.Index([]bool{file.Overlap, file.Dead && !file.Inferred, true}, true)
}

func (t *Tools) listFiles(ctx context.Context, args listFilesArgs) (any, error) {
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	changed, err := found.Files(ctx, transcript.ChangesQuery{})
	files := changed.Files
	slices.SortStableFunc(files, func(a, b api.ChangedFile) int { return cmp.Compare(urgency(&a), urgency(&b)) })
	offset := min(max(0, args.Offset), len(files))
	reply := struct {
		Run     string    `json:"run"`
		Files   []fileRow `json:"files"`
		LeftOut omissions `json:"left_out,omitempty"`
	}{Run: found.ID(), Files: fit(files[offset:], longList, newFileRow)}
	next := offset + len(reply.Files)
	reply.LeftOut.note(len(files)-next, "file", fmt.Sprintf("give offset %d for them", next))
	if changed.Unread > 0 {
		reply.LeftOut = append(reply.LeftOut, digest.UnreadChanges(changed.Unread))
	}
	return reply, err
}
