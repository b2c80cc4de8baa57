package source

// AgentFiles says where one agent's transcript is. It holds only names, so it can be used outside the run's lock.
type AgentFiles struct {
	AgentID string
	// WorksFor is the agent of the journal that the work counts for: AgentID itself, or for a forked agent the one
	// that started it, directly or through others.
	WorksFor string
	// Paths has more than one entry after /clear, in the order of writing. A file may be missing.
	Paths []string
	// Sessions are the folders within which the client saves large output aside.
	Sessions []string
}

// IsForked reports whether the agent was started by another, and so is in no journal.
func (f AgentFiles) IsForked() bool { return f.AgentID != f.WorksFor }

// AgentFiles finds none.
func (InMemory) AgentFiles() []AgentFiles { return nil }
