package wfparse_test

import (
	"fmt"

	"github.com/cwviz/cwviz/wfparse"
)

func ExampleParse() {
	result := wfparse.Parse(`
export const meta = { name: 'fix', description: 'Fix until the review passes' }
const ask = (label, task) => agent(task, { label })
let approved = false
for (let round = 1; round <= 3; round++) {
  await ask('fix', 'Fix the bug.')
  const review = await ask('review', 'Review the fix.')
  if (review.verdict === 'PASS') { approved = true; break }
}
if (!approved) return { status: 'BLOCKED' }
return { status: 'DONE' }`, wfparse.Options{})

	for _, edge := range result.Graph.Edges() {
		fmt.Printf("%s → %s %q\n", edge.From, edge.To, edge.On)
	}
	fmt.Println(result.Graph.MaxRounds, result.Graph.OnRoundsExhausted)
	// Output:
	// fix → review ""
	// review → done "pass"
	// review → fix "fail"
	// review → blocked ""
	// 3 blocked
}
