package view

import (
	"reflect"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Diff returns what turns one view of a run into another. The patch is nil when they show the same.
// It is not ok when no patch can say the change, and the whole run must be sent.
func Diff(from, to *api.Run) (patch *api.Patch, ok bool) {
	old, now := &from.Graph, &to.Graph
	if old.Shape != now.Shape || len(old.Nodes) != len(now.Nodes) || len(old.Edges) != len(now.Edges) || len(from.Steps) > len(to.Steps) || len(from.Actions) > len(to.Actions) ||
		len(old.Slices) > len(now.Slices) || !slices.Equal(old.Slices, now.Slices[:len(old.Slices)]) {
		return nil, false
	}
	patch = &api.Patch{
		Head:    to.Head,
		Steps:   changed(from.Steps, to.Steps, sameStep),
		Actions: changed(from.Actions, to.Actions, samePointee),
		Nodes:   changed(old.Nodes, now.Nodes, func(a, b *api.Node) bool { return reflect.DeepEqual(a, b) }),
		Edges:   changed(old.Edges, now.Edges, samePointee),
		Slices:  now.Slices[len(old.Slices):],
	}
	oldHead := from.Head
	if to.Status != api.Preview {
		// For a preview it is the only sign of an edit that leaves the graph as it was.
		oldHead.Revision = to.Revision
	}
	if len(patch.Steps)+len(patch.Actions)+len(patch.Nodes)+len(patch.Edges)+len(patch.Slices) == 0 && reflect.DeepEqual(oldHead, to.Head) {
		return nil, true
	}
	return patch, true
}

func changed[T any](from, to []T, same func(a, b *T) bool) (items []T) {
	for i := range to {
		if i >= len(from) || !same(&from[i], &to[i]) {
			items = append(items, to[i])
		}
	}
	return items
}

func sameStep(a, b *api.Step) bool {
	return a.StepState == b.StepState && samePointee(a.LastAction, b.LastAction) && samePointee(a.Repeating, b.Repeating) &&
		samePointee(a.Tokens, b.Tokens) && samePointee(a.CostUSD, b.CostUSD) && a.CostAtLeast == b.CostAtLeast &&
		samePointee(a.Tool, b.Tool) && slices.Equal(a.Earlier, b.Earlier) && (a.Hold == b.Hold || reflect.DeepEqual(a.Hold, b.Hold))
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
