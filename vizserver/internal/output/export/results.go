package export

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
)

// addResults adds the answers for each node's table, and for the files that the page can save of it.
func addResults(answers map[string]any, results api.Results) {
	for i, table := range results.Tables {
		route, tables := "/results?node="+table.Node, results.Tables[i:i+1]
		answers[route] = api.Results{Run: results.Run, Tables: tables}
		answers[route+"&format=csv"] = string(sheet.CSV(tables))
		answers[route+"&format=md"] = string(sheet.Markdown(tables))
	}
}
