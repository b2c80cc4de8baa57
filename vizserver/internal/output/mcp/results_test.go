package mcp

import (
	"fmt"
	"strings"
	"testing"
)

func TestResultsAreGivenAsATableWithTallies(t *testing.T) {
	s := newSession(t)
	s.Do(object{"findings": []object{{"severity": "high", "at": 1}, {"severity": "low", "at": 2}}}, object{"findings": []object{}}, nil)
	s.End("completed", nil)
	s.call("read_results", nil, "3 agents; not counted: 1 died", "findings[].severity: 1 high, 1 low", `[0,"job:0","done","2","low"]`, "not counted, died")
	s.call("read_results", object{"where": object{"findings[].severity": "HIGH"}}, `"rows":[[0,"job:0","done","1","high"]]}`)
	s.call("read_results", object{"where": object{"level": "x"}}, "no column", "findings[].at")
	s.call("read_results", object{"node": "absent"}, "not found")
}

func TestTheLargestTableIsBounded(t *testing.T) {
	s, wide := newSession(t), object{}
	for i := range 70 {
		wide[fmt.Sprint(i, strings.Repeat(`\`, 150), "status")] = strings.Repeat(`"`, 1000)
	}
	s.Do(wide, wide, wide, wide)
	s.End("completed", nil)
	s.call("read_results", nil, `"rows":[[0,`, "more rows; offset", "the ends of long cells")
	s.call("read_results", object{"offset": 3}, `"rows":[[3,`)
}
