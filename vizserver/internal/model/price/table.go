package price

import (
	"cmp"
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

// A Table has the prices of models. A nil one has the list prices. It is safe for concurrent use.
type Table struct {
	date string
	// own tells that the user's file has been laid over the list, and problem why it could not be.
	own     bool
	problem string

	models                          map[string]*model
	searchUSD, usOnlyFactor, factor float64
	// found remembers what each spelling of a model has led to, since every view of a run asks for every step's.
	found sync.Map
}

// listFile is the text of the list prices, which "make prices" writes.
//
//go:embed prices.json
var listFile []byte

var list = sync.OnceValue(func() *Table {
	table, err := (&Table{usOnlyFactor: 1, factor: 1}).with(listFile)
	if err != nil {
		panic(err)
	}
	return table
})

func (t *Table) orList() *Table {
	if t == nil {
		return list()
	}
	return t
}

// Override returns the list prices with those of a user's file laid over them.
func Override(file []byte) (*Table, error) {
	table, err := list().with(file)
	if err != nil {
		return nil, err
	}
	table.date, table.own = list().date, true
	return table, nil
}

// Fallback returns the list prices, with the reason why the user's own are not used.
func Fallback(problem string) *Table {
	table := list().clone()
	table.problem = problem
	return table
}

// Origin returns the date of the list prices, whether the user's own lie over them, and if not, any reason why.
func (t *Table) Origin() (date string, own bool, problem string) {
	t = t.orList()
	return t.date, t.own, t.problem
}

// find returns the rates under a model's very id, or else under its plain name. It returns nil if there are none.
func (t *Table) find(id string) *model {
	if found, seen := t.found.Load(id); seen {
		known, _ := found.(*model)
		return known
	}
	found := t.lookUp(strings.ToLower(id))
	t.found.Store(strings.Clone(id), found)
	return found
}

func (t *Table) lookUp(id string) *model {
	if exact := t.models[id]; exact != nil {
		return exact
	}
	if len(t.models) == 0 {
		// The list itself is being read, which should not have to compile a pattern.
		return nil
	}
	id, _, _ = strings.Cut(id, "[")
	return cmp.Or(t.models[id], t.models[plainName(id)])
}

var modelID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[./])(claude(?:-[a-z]+|[-.]\d{1,2})+?)(?:-0)?(?:-v\d)?(?:[-@]\d{8}|[-@]latest)?(?:-v\d+(?::\w+)*)?$`)
})

// plainName takes a model's name out of what a cloud or a gateway puts around it: a region, a path, a date and a version,
// as in us.anthropic.claude-haiku-4-5-20251001-v1:0. It is empty for an id that is no Claude model's.
func plainName(id string) string {
	if match := modelID().FindStringSubmatch(id); match != nil {
		return strings.ReplaceAll(match[1], ".", "-")
	}
	return ""
}
