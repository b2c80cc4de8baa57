package api

import (
	"cmp"
	"strconv"
	"strings"
)

// Title is what people see a step called.
func (s *StepState) Title() string {
	return cmp.Or(s.Name, strings.TrimSpace(s.Label), "Agent "+strconv.Itoa(s.Index+1))
}
