package api

// Diff is what one tool call does to a file.
type Diff struct {
	Hunks   []Hunk `json:"hunks"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Created tells that the call made the file.
	Created bool `json:"created,omitempty"`
	// OldUnknown tells that the call may have replaced text which the transcript does not hold. All that it wrote then
	// counts as added, and nothing as removed.
	OldUnknown bool `json:"old_unknown,omitempty"`
	// Everywhere tells that an edit was made at every match, of which the transcript does not hold the number. It counts once.
	Everywhere bool `json:"everywhere,omitempty"`
	// Cut is how many lines are left out at the end. Added and Removed count them.
	Cut int `json:"cut,omitempty"`
}

// Hunk is one stretch of a Diff.
type Hunk struct {
	// OldStart and NewStart are the numbers of its first line, before and after. Neither is given if its place is not known.
	OldStart int `json:"old_start,omitempty"`
	NewStart int `json:"new_start,omitempty"`
	// Lines each start with "+", "-" or a space, and have no line end.
	Lines []string `json:"lines"`
}
