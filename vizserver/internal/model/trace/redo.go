package trace

import "slices"

// The retrace proves which failed calls were redone. When a loop goes back for one, the rest of that trip is done
// again too:
//
//	trip 1: develop, gate FAIL
//	trip 2: develop, gate PASS
//
// The second gate redid the first, and so the second develop redid the first develop, though that had not failed.

// A pass is one trip of one execution of a loop.
type pass struct{ group, index int }

// A task is the work of a call within a pass. Where a fan-out lies inside the loop, only the label tells its item.
type task struct {
	pass
	site int
	item string
}

func (c *Call) taskIn(depth int) task {
	t := task{pass: pass{c.Trips[depth].Group, c.Trips[depth].Index}, site: c.Site}
	if slices.ContainsFunc(c.Trips[depth+1:], Trip.IsItem) {
		t.item, _ = SplitRound(c.Label)
	}
	return t
}

// followRedos extends the proved redos to the other calls of their passes, and marks the calls that repeat work.
func (t *Trace) followRedos() {
	// redoneIn has the trip in which a pass's failure was redone.
	redoneIn := map[pass]int{}
	for i := range t.Calls {
		call := &t.Calls[i]
		if call.RedoneBy == None {
			continue
		}
		redo := &t.Calls[call.RedoneBy]
		redo.Repeats = true
		for _, trip := range call.Trips {
			if later, ok := redo.tripOf(trip.Group); ok && later.Index > trip.Index {
				redoneIn[pass{trip.Group, trip.Index}] = later.Index
			}
		}
	}
	if len(redoneIn) == 0 {
		return
	}
	callsOf := t.callsByTask()
	for i := range t.Calls {
		call := &t.Calls[i]
		if call.Key == "" || call.Failed || call.Open {
			continue
		}
		for depth := range slices.Backward(call.Trips) {
			again := call.taskIn(depth)
			index, redone := redoneIn[again.pass]
			again.index = index
			if redos := callsOf[again]; redone && len(redos) > 0 {
				call.RedoneBy, callsOf[again] = redos[0], redos[1:]
				t.Calls[call.RedoneBy].Repeats = true
				break
			}
		}
	}
}

// callsByTask lists the started calls of each task in order.
func (t *Trace) callsByTask() map[task][]int {
	calls := map[task][]int{}
	for i := range t.Calls {
		call := &t.Calls[i]
		if call.Key == "" {
			continue
		}
		for depth := range call.Trips {
			calls[call.taskIn(depth)] = append(calls[call.taskIn(depth)], i)
		}
	}
	return calls
}
