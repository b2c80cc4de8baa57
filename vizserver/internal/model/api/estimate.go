package api

// Estimate is what a run of a script would take, going by past runs of its workflow.
type Estimate struct {
	// Runs is the number of past runs that it rests on.
	Runs int `json:"runs"`
	// USD is at API list prices. It and Minutes are left out when they are not known.
	USD     *Span `json:"usd,omitempty"`
	Minutes *Span `json:"minutes,omitempty"`
	// Text says all this in a sentence, with the reasons why a figure may be higher.
	Text string `json:"text"`
}

// Span is a range of a figure.
type Span struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	// AtLeast tells that something is missing from both ends.
	AtLeast bool `json:"at_least,omitempty"`
}
