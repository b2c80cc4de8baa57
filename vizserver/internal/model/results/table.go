// Package results makes a table of what a node's agents returned. It is pure: no files, no clock.
//
//	{"ok": false, "findings": [{"file": "a.go"}, {"file": "b.go"}]}       agent  ok     findings[].file
//	{"ok": true, "findings": []}                                          one    false  a.go
//	                                                                      one    false  b.go
//	                                                                      two    true
package results

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

const (
	// mostColumns bounds a table whose field names are data, such as paths. Further fields share the column otherFields.
	mostColumns = 40
	otherFields = "(other fields)"
	// longestRepeated is the size of the longest value that is repeated on the row of each item under it.
	// A longer one stands on the first alone, or a summary would be copied for every finding.
	longestRepeated = 200
)

// Step is a step with what it returned.
type Step struct {
	*api.Step
	// Result is JSON, or empty if there is none. Counts are that result's.
	Result string
	Counts *tally.Counts
	// Retired tells that a later round has taken the step's place on its node.
	Retired bool
}

// uncounted says why a step is in no tally, or gives nothing.
func (s *Step) uncounted() string {
	switch {
	case s.Replaced:
		return "replaced by a resume"
	case s.Status.Open():
		return "still at work"
	case s.Superseded, s.Retired:
		return "done again later"
	case s.ByUser:
		return "stopped"
	case s.Status == run.Error:
		return "died"
	case s.Status == run.Interrupted:
		return "interrupted"
	case s.Result == "", s.Counts == nil:
		return "with no result"
	default:
		return ""
	}
}

// Of returns the tables of some steps of a run, one for each node that they are on.
func Of(shown *api.Run, steps []Step) api.Results {
	byNode := map[string][]Step{}
	for _, step := range steps {
		byNode[step.Node] = append(byNode[step.Node], step)
	}
	all := api.Results{Run: shown.ID, Tables: []api.ResultTable{}}
	for i := range shown.Graph.Nodes {
		if node := &shown.Graph.Nodes[i]; byNode[node.ID] != nil {
			all.Tables = append(all.Tables, Table(node.ID, node.Label, byNode[node.ID]))
		}
	}
	if byNode[""] != nil {
		all.Tables = append(all.Tables, Table(api.Unmapped, "Unmapped steps", byNode[""]))
	}
	return all
}

// Table returns the table of a node's steps.
func Table(node, label string, steps []Step) api.ResultTable {
	table := api.ResultTable{Node: node, Label: label, Steps: len(steps), Columns: []api.ResultColumn{}, Rows: make([]api.ResultRow, 0, len(steps))}
	b := builder{places: map[string]int{}}
	var sum tally.Sum
	for i := range steps {
		if steps[i].uncounted() == "" {
			sum.Add(steps[i].Counts)
		}
	}
	var cells [][]cell
	for i := range steps {
		step := &steps[i]
		row := api.ResultRow{Step: step.Index, Agent: step.Title(), Status: step.Status, Round: step.Round, Uncounted: step.uncounted()}
		if row.Uncounted == "" && sum.Strays() > 0 && step.Counts.IsPlain {
			row.Uncounted = tally.OnlyText
		}
		if row.Uncounted == "" {
			table.Counted++
		} else {
			table.Uncounted, row.Cause = countWord(table.Uncounted, row.Uncounted), step.Cause
		}
		rows := [][]cell{nil}
		if step.Result != "" {
			rows = b.rowsOf(tally.NewRecord(step.Result))
		}
		cells = append(cells, rows...)
		for range rows {
			table.Rows = append(table.Rows, row)
		}
	}
	places := make([]int, len(b.columns))
	for _, old := range b.order() {
		name := b.columns[old].name
		table.Columns = append(table.Columns, api.ResultColumn{Name: name, Tally: sum.Of(name)})
		places[old] = len(table.Columns)
	}
	for i := range table.Rows {
		table.Rows[i].Cells = make([]json.RawMessage, len(table.Columns))
		for _, c := range cells[i] {
			if place := places[c.column]; place > 0 {
				table.Rows[i].Cells[place-1] = c.value
			}
		}
	}
	return table
}

func countWord(counts []api.Tally, word string) []api.Tally {
	i := slices.IndexFunc(counts, func(t api.Tally) bool { return t.Word == word })
	if i < 0 {
		return append(counts, api.Tally{Word: word, Count: 1})
	}
	counts[i].Count++
	return counts
}

// A builder gathers columns as their fields turn up.
type builder struct {
	columns []column
	places  map[string]int
}

type column struct {
	name string
	// filled tells that a cell holds more than null or an empty list.
	filled bool
}

type cell struct {
	column int
	value  json.RawMessage
}

// rowsOf returns one row for a record, or one for each item of its lists.
func (b *builder) rowsOf(record tally.Record) (rows [][]cell) {
	var own []cell
	others := map[string]json.RawMessage{}
	for field := range record.Fields() {
		if field.HasRecords {
			for item := range field.Records() {
				rows = append(rows, b.rowsOf(item)...)
			}
			continue
		}
		value := json.RawMessage(field.Value.Raw)
		if _, known := b.places[field.Column]; known || len(b.columns) < mostColumns {
			own = append(own, b.cell(field.Column, value, !isEmpty(field.Value)))
		} else {
			others[field.Column] = value
		}
	}
	if len(rows) == 0 {
		rows = [][]cell{nil}
	}
	rows[0] = b.withOthers(append(rows[0], own...), others)
	own = slices.DeleteFunc(own, func(c cell) bool { return len(c.value) > longestRepeated })
	for i := 1; i < len(rows); i++ {
		rows[i] = append(rows[i], own...)
	}
	return rows
}

func (b *builder) cell(name string, value json.RawMessage, filled bool) cell {
	place, known := b.places[name]
	if !known {
		place = len(b.columns)
		b.places[name], b.columns = place, append(b.columns, column{name: name})
	}
	b.columns[place].filled = b.columns[place].filled || filled
	return cell{place, value}
}

// withOthers adds to a row the fields that have no column. The row may hold some of an item's already.
func (b *builder) withOthers(row []cell, others map[string]json.RawMessage) []cell {
	if len(others) == 0 {
		return row
	}
	added := b.cell(otherFields, nil, true)
	if i := slices.IndexFunc(row, func(c cell) bool { return c.column == added.column }); i >= 0 {
		var earlier map[string]json.RawMessage
		_ = json.Unmarshal(row[i].value, &earlier) // It was encoded here.
		maps.Copy(others, earlier)
		row = slices.Delete(row, i, i+1)
	}
	added.value, _ = json.Marshal(others) // The values are parts of valid JSON.
	return append(row, added)
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.Null || value.IsArray() && value.Get("#").Int() == 0
}

// order lists the columns to show. The fields of items come first, as they are what tells the rows apart. A list that is
// empty in some results has no column of its own beside those of its items.
func (b *builder) order() (places []int) {
	for i, c := range b.columns {
		list := strings.TrimPrefix(c.name, tally.WholeResult) + "[]"
		if c.filled || !slices.ContainsFunc(b.columns, func(other column) bool { return strings.HasPrefix(other.name, list) }) {
			places = append(places, i)
		}
	}
	rank := func(place int) int {
		switch name := b.columns[place].name; {
		case strings.Contains(name, "[]"):
			return 0
		case name == tally.WholeResult, name == otherFields:
			return 2
		default:
			return 1
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return rank(a) - rank(b) })
	return places
}
