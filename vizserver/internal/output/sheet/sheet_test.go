package sheet_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
)

func tableOf(node, column, cell string) api.ResultTable {
	return api.ResultTable{
		Node: node, Label: node, Steps: 1, Columns: []api.ResultColumn{{Name: column}},
		Rows: []api.ResultRow{{Agent: "@one", Status: run.Done, Cells: []json.RawMessage{json.RawMessage(cell)}}},
	}
}

func readCSV(t *testing.T, tables ...api.ResultTable) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(sheet.CSV(tables))).ReadAll()
	is.New(t).NoErr(err)
	return rows
}

func TestNoCSVCellIsAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		`"=1+1"`: "'=1+1", `"+1"`: "'+1", `"-x"`: "'-x", `" =1"`: "' =1", `"\n@x"`: "'\n@x", `"\u0000=1"`: "'=1", `"＝1"`: "'＝1", `["=1","b"]`: "'=1\nb",
		`-1.50`: "-1.50", `12345678901234567890`: "12345678901234567890", `"a,\"b\"\nc"`: "a,\"b\"\nc", `[{"a": 1}]`: `[{"a":1}]`, `null`: "", `true`: "true",
	} {
		is.New(t).Equal(readCSV(t, tableOf("n", "=x", cell)), [][]string{{"agent", "status", "'=x"}, {"'@one", "done", want}})
	}
}

func TestSeveralNodesShareOneSheet(t *testing.T) {
	is.New(t).Equal(readCSV(t, tableOf("a", "status", `"new"`), tableOf("b", "node", `2`), tableOf("c", "status", `"old"`)), [][]string{
		{"(node)", "agent", "(status)", "status", "node"},
		{"a", "'@one", "done", "new", ""}, {"b", "'@one", "done", "", "2"}, {"c", "'@one", "done", "old", ""},
	})
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	got := sheet.Markdown([]api.ResultTable{tableOf("<n>", "a|b", `"![x](y) <b>\n\\| _a_b_ \u001b"`)})
	is.New(t).Equal(string(got), `## \<n\>

- 1 agent

| agent | status | a\|b |
|---|---|---|
| `+"`@one`"+` | done | !\[x\](y) \<b\><br>\\\| \_a_b\_ |
`)
}

func TestMarkdownMentionsNobodyAndLinksNowhere(t *testing.T) {
	got := sheet.Markdown([]api.ResultTable{tableOf("n", "a", "\"ask @ada|#12 at https://a.example/`<b> or WWW.b.example # 1\"")})
	is.New(t).True(strings.Contains(string(got), "| ask `@ada`\\|`#12` at `` https://a.example/`<b> `` or `WWW.b.example` \\# 1 |"))
}
