package claudecode

// These let the tests ask about systems other than the one that they run on.
var (
	IsForeign = isForeign
	WatchedOn = (*Reader).watchedOn
)
