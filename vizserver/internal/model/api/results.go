package api

import (
	"encoding/json"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

// Unmapped stands for a node's id in the table of the steps that are on no node.
const Unmapped = "(unmapped)"

// Results are what a run's agents returned.
type Results struct {
	Run string `json:"run"`
	// Tables has one for each node that has steps, in the graph's order.
	Tables []ResultTable `json:"tables"`
}

// ResultTable holds the results of one node. Every step has at least one row.
type ResultTable struct {
	Node  string `json:"node"`
	Label string `json:"label"`
	Steps int    `json:"steps"`
	// Counted is how many of the steps are in the tallies. Uncounted says why the others are not.
	Counted   int            `json:"counted"`
	Uncounted []Tally        `json:"uncounted,omitempty"`
	Columns   []ResultColumn `json:"columns"`
	Rows      []ResultRow    `json:"rows"`
}

// ResultColumn is one field of a node's results.
type ResultColumn struct {
	// Name is the field's path, such as "verdict" or "findings[].severity".
	Name string `json:"name"`
	// Tally is given if the values are a choice among a few words. It counts each result or item once, however many rows it has.
	Tally *tally.Breakdown `json:"tally,omitempty"`
}

// ResultRow is a step, or one item of a list in its result.
type ResultRow struct {
	// Step is the step's index, and Agent its name.
	Step   int        `json:"step"`
	Agent  string     `json:"agent"`
	Status run.Status `json:"status"`
	Round  int        `json:"round"`
	// Uncounted says why the row is in no tally, such as "died" or "done again later". Cause is the step's.
	Uncounted string `json:"uncounted,omitempty"`
	Cause     string `json:"cause,omitempty"`
	// Cells has a value or null for each column.
	Cells []json.RawMessage `json:"cells"`
}
