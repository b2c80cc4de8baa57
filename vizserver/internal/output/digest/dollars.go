package digest

import (
	"fmt"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// ListPrices is what an output that shows dollars says of them, once.
const ListPrices = "Dollars are API list prices, which a subscription does not bill."

// Prices names the prices that a run's dollars rest on.
func Prices(prices *api.Prices) string {
	if prices != nil && prices.Own {
		return "your own prices"
	}
	return "API list prices, which a subscription does not bill"
}

// USD gives "$51.85", or "<$0.01" for a sum that would round to nothing.
func USD(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Dollars gives "$51.85", or "≥$51.85" for a lower bound. It is empty when nothing is known.
func Dollars(cost api.Cost) string {
	switch usd := cost.USD(); {
	case cost.CostUSD == nil:
		return ""
	case !cost.CostAtLeast:
		return USD(usd)
	case usd < 0.005:
		return ">$0"
	default:
		return "≥" + USD(usd)
	}
}

// RunDollars spells a run's cost out: "at least $1.20 (no price for my-model)". It is empty until the run is counted.
func RunDollars(row *api.Summary) string {
	text := strings.NewReplacer("≥", "at least ", ">", "more than ").Replace(Dollars(row.Cost))
	if text == "" && row.CostAtLeast {
		text = "unknown"
	}
	if len(row.Unpriced) > 0 {
		text += " (no price for " + strings.Join(row.Unpriced, ", ") + ")"
	}
	return text
}
