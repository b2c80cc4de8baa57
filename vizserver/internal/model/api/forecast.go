package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Forecast is what a running run still has to go.
type Forecast struct {
	// AgentsLeft counts the agents that are at work or to come. With AtLeast, it counts those that are known of.
	AgentsLeft int `json:"agents_left"`
	// EndsAt and CostUSD, which is the cost still to come, are the middle guesses. They are null with AtLeast.
	// CostUSD is also null when some use has no price.
	EndsAt  run.Millis `json:"ends_at"`
	CostUSD *float64   `json:"cost_usd"`
	// AtLeast tells that nothing is known of some of the work ahead. Note says which, and Range leaves it out.
	AtLeast bool          `json:"at_least,omitempty"`
	Range   ForecastRange `json:"range"`
	// Text is the forecast in words, such as "about 7 to 12 minutes and $11 to $17 to go".
	Text string `json:"text"`
	Note string `json:"note,omitempty"`
}

// ForecastRange has the bounds that 8 in 10 simulated ends of the run lie within.
type ForecastRange struct {
	// EndsAt is in milliseconds since the epoch.
	EndsAt  Span  `json:"ends_at"`
	CostUSD *Span `json:"cost_usd,omitempty"`
}
