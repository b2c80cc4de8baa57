package terminal

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func TestAProfileGivesNoShareOfATotalThatLacksAModel(t *testing.T) {
	is, r := is.New(t), new(api.Run)
	r.Cost = api.NewCost(2, true)
	groups := []api.ProfileGroup{{Label: "Plan", Agents: 1, Cost: api.NewCost(2, false)}, {Label: "Build", Agents: 9, Cost: api.NewCost(0, true)}}
	drawn := func() string {
		return strings.Join(strings.Fields(strings.Join(Screen{}.profileGroups("PHASE", groups, r)[1:], " ")), " ")
	}
	is.Equal(drawn(), "Plan 1 $2.00 100% Build 9 unknown")
	r.Unpriced = []string{"my-model"}
	is.Equal(drawn(), "Plan 1 $2.00 Build 9 unknown")
}
