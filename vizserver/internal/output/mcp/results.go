package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
)

type readResultsArgs struct {
	Run    string            `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	Node   string            `json:"node,omitempty" jsonschema:"the node whose rows to give"`
	Where  map[string]string `json:"where,omitempty" jsonschema:"keep the counted rows in which each named column has that value, ignoring case"`
	Offset int               `json:"offset,omitempty" jsonschema:"how many rows to pass over, to read on"`
}

type resultsReply struct {
	Run   string        `json:"run"`
	Nodes []resultsNode `json:"nodes"`
	// Columns name the cells of each of Rows. Both are given for one node only.
	Columns []string  `json:"columns,omitempty"`
	Rows    [][]any   `json:"rows,omitempty"`
	LeftOut omissions `json:"left_out,omitempty"`
}

type resultsNode struct {
	Node    string   `json:"node"`
	Agents  string   `json:"agents"`
	Rows    int      `json:"rows"`
	Tallies []string `json:"tallies,omitempty"`
}

func (t *Tools) readResults(_ context.Context, args readResultsArgs) (any, error) {
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	results, err := found.Results(args.Node)
	if err != nil {
		return nil, err
	}
	reply := &resultsReply{Run: line(results.Run, shortLine), Nodes: fit(results.Tables, longList, newResultsNode)}
	reply.LeftOut.note(len(results.Tables)-len(reply.Nodes), "node", "inspect_script lists them")
	if len(results.Tables) == 1 {
		err = reply.addRows(&results.Tables[0], &args)
	} else if len(results.Tables) > 1 {
		reply.LeftOut = append(reply.LeftOut, "the rows; give a node to read them")
	}
	return reply, err
}

func newResultsNode(table api.ResultTable) resultsNode {
	tallied := slices.DeleteFunc(slices.Clone(table.Columns), func(c api.ResultColumn) bool { return c.Tally == nil })
	tallies := fit(tallied, shortList, func(c api.ResultColumn) string { return line(c.Name+": "+sheet.Tally(c.Tally), longLine) })
	if len(tallies) < len(tallied) {
		tallies = append(tallies, fmt.Sprintf("and %d more", len(tallied)-len(tallies)))
	}
	return resultsNode{line(table.Node, shortLine), sheet.Counted(&table), len(table.Rows), tallies}
}

func (r *resultsReply) addRows(table *api.ResultTable, args *readResultsArgs) error {
	r.Columns = []string{"(step)", "(agent)", "(status)"}
	for _, column := range table.Columns {
		r.Columns = append(r.Columns, line(column.Name, shortLine))
	}
	rows := table.Rows
	for name, value := range args.Where {
		place := slices.IndexFunc(table.Columns, func(c api.ResultColumn) bool { return c.Name == name })
		if place < 0 {
			return fmt.Errorf("no column is named %q; there are %s", name, strings.Join(r.Columns[3:], ", "))
		}
		rows = slices.DeleteFunc(rows, func(row api.ResultRow) bool {
			return row.Uncounted != "" || !strings.EqualFold(sheet.Text(row.Cells[place]), value)
		})
	}
	start := min(max(args.Offset, 0), len(rows))
	// However wide the table is, one row has to fit, even with every character escaped.
	room, wasCut := min(longLine, longList/3/len(r.Columns)), false
	r.Rows = fit(rows[start:], longList, func(row api.ResultRow) []any {
		cells := []any{row.Step, line(row.Agent, shortLine), line(digest.Join("; not counted, ", string(row.Status), sheet.Note(&row)), shortLine)}
		for _, cell := range row.Cells {
			text := strings.ReplaceAll(sheet.Text(cell), "\n", " ⏎ ")
			cells, wasCut = append(cells, line(text, room)), wasCut || len(text) > room
		}
		return cells
	})
	if len(rows) == 0 {
		r.LeftOut = append(r.LeftOut, "all rows, as none has those values")
	}
	r.LeftOut.note(len(rows)-start-len(r.Rows), "row", fmt.Sprintf("offset %d gives the next", start+len(r.Rows)))
	if wasCut {
		r.LeftOut = append(r.LeftOut, "the ends of long cells; read_result gives a step's whole result")
	}
	return nil
}
