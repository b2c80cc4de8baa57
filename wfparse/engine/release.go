package engine

// Release frees the interpreter of a run that has ended, for a caller that keeps many runs. What the run and its calls
// tell of it stays. After that no call may be answered or asked for its key.
func (r *Run) Release() {
	for _, c := range r.calls {
		c.path, c.promise, c.entry = nil, nil, nil
	}
	*r = Run{
		options: r.options, calls: r.calls, pending: r.pending, logs: r.logs, failedJobs: r.failedJobs, assumed: r.assumed,
		ending: r.ending, readBudget: r.readBudget, capped: r.capped, steps: r.steps,
	}
}
