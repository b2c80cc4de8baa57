package vizgraph

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// mostPieces is how many rows and folds a sequence can have before it is cut into parts.
	mostPieces = 6
	// partLength is fixed, so that the parts of a graph that grows at its end stay as they are.
	partLength = 4
	// crowdedRow is the number of calls from which a row can be folded by itself.
	crowdedRow = 4
)

// A piece is one row, or a fold with the pieces in it.
type piece struct {
	Fold
	inner []piece
	// first and last name the phases or calls that the piece begins and ends with.
	first, last string
	calls       int
	// junction marks a row of forks and joins, which takes next to no room; closing one that has a join.
	junction, closing bool
}

// A folder makes the folds of a graph's rows.
type folder struct {
	*flow
	rows   []row
	groups map[string]Group
	// chains has, for each row, the groups around it, the outermost first.
	chains [][]Group
	used   map[string]bool
	folds  []Fold
}

func (f *flow) folds(rows []row) []Fold {
	d := folder{flow: f, rows: rows, groups: map[string]Group{}, used: map[string]bool{}}
	for _, group := range f.graph.Groups {
		d.groups[group.ID] = group
	}
	for _, r := range rows {
		d.chains = append(d.chains, d.chainOf(r.groups))
	}
	d.list(d.pieces(0, len(rows), 0), "")
	return d.folds
}

// chainOf returns the groups around a section. Phases that run side by side count as one, with all their labels.
func (d *folder) chainOf(ids []string) (chain []Group) {
	var labels []string
	for _, id := range ids {
		group, ok := d.groups[id]
		if !ok {
			continue
		}
		labels = append(labels, group.Label)
		for isFirst := len(labels) == 1; isFirst && ok && len(chain) < len(d.groups); group, ok = d.groups[group.Parent] {
			chain = slices.Insert(chain, 0, group)
		}
	}
	if len(labels) > 1 {
		chain[len(chain)-1].Label = strings.Join(labels, " · ")
	}
	return chain
}

// pieces returns what the rows from one to another consist of, within so many groups.
func (d *folder) pieces(from, to, depth int) (pieces []piece) {
	for r := from; r < to; r = pieces[len(pieces)-1].To {
		if len(d.chains[r]) <= depth {
			pieces = append(pieces, d.rowPiece(r, to-from > 1 || depth == 0))
			continue
		}
		group, end := d.chains[r][depth], r
		for end < to && len(d.chains[end]) > depth && d.chains[end][depth] == group {
			end++
		}
		p := gather(d.pieces(r, end, depth+1))
		p.ID, p.Label, p.Group, p.first, p.last = group.ID, group.Label, group.ID, group.Label, group.Label
		pieces = append(pieces, p)
	}
	for length(pieces) > mostPieces {
		parts := inParts(pieces)
		if len(parts) == len(pieces) {
			break
		}
		pieces = parts
	}
	return pieces
}

func (d *folder) rowPiece(r int, mayFold bool) piece {
	p := piece{Fold: Fold{From: r, To: r + 1}, junction: true}
	for _, node := range d.rows[r].nodes {
		n := &d.graph.Nodes[node]
		p.junction = p.junction && (n.Kind == KindFork || n.Kind == KindJoin)
		p.closing = p.closing || n.Kind == KindJoin
		if !n.HasSteps() {
			continue
		}
		if p.calls++; p.calls == 1 {
			p.first = n.Label
		}
		p.last = n.Label
	}
	if p.calls >= crowdedRow && mayFold {
		return part([]piece{p})
	}
	return p
}

func length(pieces []piece) (n int) {
	for _, p := range pieces {
		if !p.junction {
			n++
		}
	}
	return n
}

// inParts gathers pieces into parts. A part ends after a call, or after the join that follows it.
func inParts(pieces []piece) (parts []piece) {
	for len(pieces) > 0 {
		end := 1
		for end < len(pieces) && (length(pieces[:end]) < partLength || pieces[end-1].calls == 0 && !pieces[end-1].closing || pieces[end].closing) {
			end++
		}
		if length(pieces[:end]) > 1 && gather(pieces[:end]).calls > 0 {
			parts = append(parts, part(pieces[:end]))
		} else {
			parts = append(parts, pieces[:end]...)
		}
		pieces = pieces[end:]
	}
	return parts
}

// gather returns the piece that holds others.
func gather(inner []piece) piece {
	p := piece{Fold: Fold{From: inner[0].From, To: inner[len(inner)-1].To}, inner: inner}
	for _, each := range inner {
		if each.calls == 0 {
			continue
		}
		if p.calls == 0 {
			p.first = each.first
		}
		p.last, p.calls = each.last, p.calls+each.calls
	}
	return p
}

// part returns a fold that is named after what it begins and ends with.
func part(inner []piece) piece {
	p := gather(inner)
	p.ID, p.Label = "row-"+strconv.Itoa(p.From), p.first
	if p.last != p.first {
		p.Label += " … " + p.last
	}
	return p
}

// list adds the folds among pieces to d.folds, each before those in it.
func (d *folder) list(pieces []piece, parent string) {
	for _, p := range pieces {
		if p.inner == nil {
			continue
		}
		p.ID, p.Parent = d.freeID("fold:"+p.ID), parent
		d.folds = append(d.folds, p.Fold)
		d.list(p.inner, p.ID)
	}
}

func (d *folder) freeID(wanted string) string {
	for id, n := wanted, 2; ; id, n = wanted+":"+strconv.Itoa(n), n+1 {
		if _, isNode := d.index[id]; !isNode && !d.used[id] {
			d.used[id] = true
			return id
		}
	}
}
