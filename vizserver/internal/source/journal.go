package source

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// Journaled is a source whose run can be retraced. Its methods describe the run as of the last Poll or Count.
type Journaled interface {
	// Args returns the JSON of the run's arguments, which is empty if it had none, and whether they were found.
	Args() (args string, known bool)
	// Journal returns the rows so far. Prompts are left out unless they are asked for, and then are those already read.
	Journal(withPrompts bool) Journal
	// Rewound returns what the run was given from its parent, or nil if it is no rewind. That does not change.
	Rewound() *rewound.Run
}

// Journal is the rows of a run. It stays valid, and can be read, while its source is in use or closed.
type Journal struct {
	// Rows have no Value, and do not say whether they are Failing.
	Rows []retrace.Row
	// Values reads the JSON of the results from one row on. It has an entry for each of those rows.
	Values func(from int) ([]string, error)
}
