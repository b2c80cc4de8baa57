package digest

import (
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func TestACostIsNeverShownAsZeroOrExactUnlessItIs(t *testing.T) {
	for want, row := range map[string]api.Summary{
		"":                                   {},
		"$0.00":                              {Cost: api.NewCost(0, false)},
		"<$0.01":                             {Cost: api.NewCost(0.004, false)},
		"$51.85":                             {Cost: api.NewCost(51.848, false)},
		"more than $0":                       {Cost: api.NewCost(0.004, true)},
		"at least $1.20 (no price for a, b)": {Cost: api.NewCost(1.2, true), Unpriced: []string{"a", "b"}},
		"unknown (no price for a)":           {Cost: api.NewCost(0, true), Unpriced: []string{"a"}},
	} {
		if got := RunDollars(&row); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
