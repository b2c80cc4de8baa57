package digest

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// TokensAreKnown tells a count from the lack of one. "At least 0" says nothing, and a reader would take it for 0.
func TokensAreKnown(tokens *run.Tokens, atLeast bool) bool {
	return tokens != nil && (!atLeast || tokens.Total() > 0)
}
