package run

import (
	"encoding/json"
	"strings"
)

// PromptTier is the step in which the size of a prompt is kept. A price for long prompts begins at a multiple of it.
const PromptTier = 100_000

// Usage is what was used of one model on the same terms, by one message or by many.
// It holds no dollars, so that prices can change after the transcripts have been read.
type Usage struct {
	Model  string `json:"model"`
	Terms  Terms  `json:"terms,omitzero"`
	Tokens Tokens `json:"tokens"`
	// Searches counts web searches, which are billed by the piece.
	Searches int64 `json:"searches,omitempty"`
}

// storedUsage adds the one figure that the API's form of Tokens leaves out.
type storedUsage struct {
	plainUsage
	CacheWrite1h int64 `json:"cache_write_1h,omitempty"`
}

type plainUsage Usage

// MarshalJSON writes all that a price depends on.
func (u Usage) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedUsage{plainUsage(u), u.Tokens.CacheWrite1h})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (u *Usage) UnmarshalJSON(data []byte) error {
	var stored storedUsage
	err := json.Unmarshal(data, &stored)
	*u = Usage(stored.plainUsage)
	u.Tokens.CacheWrite1h = stored.CacheWrite1h
	return err
}

// Terms are what decides the rates of a request, besides its model.
type Terms struct {
	Fast bool `json:"fast,omitempty"`
	// USOnly tells that the request had to be served in the United States.
	USOnly bool `json:"us_only,omitempty"`
	// PromptOver is the greatest multiple of PromptTier that the prompt, with its cached part, was longer than.
	PromptOver int64 `json:"prompt_over,omitempty"`
}

// PromptOver returns Terms.PromptOver for the tokens of one request.
func PromptOver(request Tokens) int64 {
	return max(0, request.Input+request.CacheRead+request.CacheWrite-1) / PromptTier * PromptTier
}

// IsEmpty reports whether nothing was used.
func (u Usage) IsEmpty() bool { return u.Tokens.Total() == 0 && u.Searches == 0 }

// Largest joins what two rows say of the same message, of which the earlier may lack the final figures.
// The model is that of u.
func (u Usage) Largest(other Usage) Usage {
	a, b := u.Tokens, other.Tokens
	u.Tokens = Tokens{max(a.Input, b.Input), max(a.Output, b.Output), max(a.CacheRead, b.CacheRead), max(a.CacheWrite, b.CacheWrite), max(a.CacheWrite1h, b.CacheWrite1h)}
	u.Searches = max(u.Searches, other.Searches)
	u.Terms = Terms{Fast: u.Terms.Fast || other.Terms.Fast, USOnly: u.Terms.USOnly || other.Terms.USOnly, PromptOver: PromptOver(u.Tokens)}
	return u
}

// AddUsage adds to the entry with the same model and terms, or appends one.
func AddUsage(usages []Usage, more Usage) []Usage {
	for i := range usages {
		if same := &usages[i]; same.Model == more.Model && same.Terms == more.Terms {
			same.Tokens, same.Searches = same.Tokens.Plus(more.Tokens), same.Searches+more.Searches
			return usages
		}
	}
	more.Model = strings.Clone(more.Model)
	return append(usages, more)
}
