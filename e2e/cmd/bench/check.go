package main

import (
	"encoding/json"
	"maps"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
)

// shownRun is the part of a run, or of its row in a list, that is checked.
type shownRun struct {
	ID, Status string
	Counts     map[string]int
	Tokens     *corpus.Tokens
	Retrace    struct{ State, Note string }
	Graph      shownGraph
	Steps      []struct {
		Node      string
		StartedAt int64 `json:"started_at"`
	}
}

type shownGraph struct {
	Nodes []struct {
		ID    string `json:"id"`
		Label string `json:"label"`
	} `json:"nodes"`
	Edges []struct {
		From string `json:"from"`
		To   string `json:"to"`
	} `json:"edges"`
}

func decode[V any](b *bench, answer []byte) (value V) {
	if err := json.Unmarshal(answer, &value); err != nil {
		b.Fatalf("%v in:\n%.2000s", err, answer)
	}
	return value
}

func (b *bench) checkRow(got shownRun, want *corpus.Run) {
	if got.ID != want.ID || got.Status != want.Status || !maps.Equal(got.Counts, want.Counts()) {
		b.Fatalf("got the run %s, %s with %v; want %s, %s with %v", got.ID, got.Status, got.Counts, want.ID, want.Status, want.Counts())
	}
	if got.Tokens != nil && *got.Tokens != want.Tokens {
		b.Fatalf("run %s: got the tokens %+v, want %+v", got.ID, *got.Tokens, want.Tokens)
	}
}

// checkRun checks a whole run: its status, its exact tokens, its retrace, and that each step is on a node.
func (b *bench) checkRun(answer []byte, want *corpus.Run) {
	got := decode[shownRun](b, answer)
	b.checkRow(got, want)
	if got.Tokens == nil || len(got.Steps) != len(want.Agents) {
		b.Fatalf("run %s has %d of %d steps, and the tokens %v", got.ID, len(got.Steps), len(want.Agents), got.Tokens)
	}
	if len(want.Rows) > 0 && got.Retrace.State != "full" {
		b.Fatalf("run %s: the retrace is %+v", got.ID, got.Retrace)
	}
	for i, step := range got.Steps {
		if step.Node == "" {
			b.Fatalf("run %s: step %d is on no node", got.ID, i)
		}
	}
}

// checkList checks that a list holds just these runs, in order.
func (b *bench) checkList(answer []byte, want []*corpus.Run) {
	got := decode[struct{ Runs []shownRun }](b, answer).Runs
	if len(got) != len(want) {
		b.Fatalf("the list has %d runs, want %d", len(got), len(want))
	}
	for i := range got {
		b.checkRow(got[i], want[i])
	}
}

// finished returns how many steps have ended.
func finished(counts map[string]int) (n int) {
	for status, steps := range counts {
		if status != "running" {
			n += steps
		}
	}
	return n
}
