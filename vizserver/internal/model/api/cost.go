package api

import (
	"math"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Cost is what a run, phase, node, model or step cost, at API list prices or the user's own.
type Cost struct {
	// CostUSD is null until the tokens are counted. It is also null, with CostAtLeast, when no part of the cost is known.
	CostUSD *float64 `json:"cost_usd"`
	// CostAtLeast tells that some use has no price or is missing from the files, so that CostUSD is a lower bound.
	CostAtLeast bool `json:"cost_at_least,omitempty"`
}

// NewCost returns the cost of use that has been counted. "At least $0" says nothing, and so has no figure.
func NewCost(usd float64, atLeast bool) Cost {
	if usd == 0 && atLeast {
		return Cost{CostAtLeast: true}
	}
	// Rounding hides the error of the sum, which depends on the order of its parts.
	return Cost{CostUSD: new(math.Round(usd*1e9) / 1e9), CostAtLeast: atLeast}
}

// USD returns the dollars that are known to have been spent.
func (c Cost) USD() float64 {
	if c.CostUSD == nil {
		return 0
	}
	return *c.CostUSD
}

// ModelUse is what a run used of one model.
type ModelUse struct {
	Model  string     `json:"model"`
	Tokens run.Tokens `json:"tokens"`
	// TokensAtLeast tells that some use is missing from the files, and may be this model's.
	TokensAtLeast bool `json:"tokens_at_least,omitempty"`
	Cost
}

// Prices tells which prices a run's dollars were worked out with.
type Prices struct {
	// Date is that of the API list prices, as in 2027-01-31.
	Date string `json:"date"`
	// Own tells that the user's file changes them, and Problem why that file could not be used.
	Own     bool   `json:"own,omitempty"`
	Problem string `json:"problem,omitempty"`
}
