package engine_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/cwviz/cwviz/wfparse/engine"
)

func Example() {
	script, err := engine.Compile(`export const meta = { name: 'port', description: 'Port each file' }
const { files } = await agent('List the files', { schema: { type: 'object' } })
const ported = await parallel(files.map(file => () => agent('Port ' + file)))
return ported.filter(Boolean).length`)
	if err != nil {
		log.Fatal(err)
	}
	run := script.Start(engine.Options{})
	run.Answer(run.Pending()[0], engine.Answer{Value: json.RawMessage(`{"files": ["a.go", "b.go"]}`)})
	for _, call := range run.Pending() {
		trip := call.Trips[0]
		fmt.Printf("%s: line %d, %d of %d, after %v\n", call.Label, call.Site.Last().Line, trip.Index+1, trip.Size, call.WaitedFor)
	}
	run.Answer(run.Pending()[0], engine.Answer{Value: json.RawMessage(`"Ported."`)})
	run.Answer(run.Pending()[0], engine.Answer{}) // this agent dies
	fmt.Println("read", run.Calls()[0].Reads[0].Field, "and returned", string(run.Ending().Result))
	// Output:
	// Port a.go: line 3, 1 of 2, after [0]
	// Port b.go: line 3, 2 of 2, after [0]
	// read files and returned 1
}
