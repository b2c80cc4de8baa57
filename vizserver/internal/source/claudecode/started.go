package claudecode

// This file adds what cwviz stored of a run that it started itself. None of it holds for a later resume of that run.

// asPinned replaces the input that the model typed, which is all that the main transcript has, by the one that ran.
func (r *Reader) asPinned(found launch) launch {
	if stored, err := r.started.Read(r.id); err == nil && stored.TaskID == found.taskID {
		// The script is then read from the session's copy.
		found.script = ""
		found.args, found.hasInput = r.started.Args(r.id, &stored)
	}
	return found
}

// storedCause says why a launch ended early, if cwviz knows.
func (r *Reader) storedCause(taskID string) string {
	if stored, err := r.started.Read(r.id); err == nil && stored.TaskID == taskID {
		return stored.Cause
	}
	return ""
}

// deniedTools counts, by tool, the agents' calls that lacked a permission.
func (r *Reader) deniedTools() map[string]int {
	taskID := r.currentLaunch().taskID
	if r.state.recordIsCurrent {
		taskID = r.record.taskID
	}
	if stored, err := r.started.Read(r.id); err == nil && stored.TaskID == taskID {
		return stored.Denied
	}
	return nil
}
