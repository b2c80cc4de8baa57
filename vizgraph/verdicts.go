package vizgraph

import (
	_ "embed" // for verdicts.json
	"encoding/json"
	"strings"
	"sync"
	"unicode"
)

// VerdictRules say which fields of a result hold a verdict and what each word means.
// Fields and words are spelled as [NormalWord] gives them.
type VerdictRules struct {
	// Fields hold a verdict as text, and Booleans as true or false.
	Fields   []string `json:"fields"`
	Booleans []string `json:"booleans"`
	// Tallies are booleans that describe a finding and not the agent: counted, never coloured.
	Tallies []string `json:"tallies"`
	// Verdicts maps each known word to Pass or Fail.
	Verdicts map[string]string `json:"verdicts"`
	// Inconclusive words say that the work or its check was not carried through. They are no pass and no failure.
	Inconclusive []string `json:"inconclusive"`
	// Finished words say only that the work was done, and Findings describe what was examined. Both are neutral.
	Finished []string `json:"finished"`
	Findings []string `json:"findings"`
}

//go:embed verdicts.json
var builtinVerdicts []byte

// BuiltinVerdicts returns the rules that a graph's [Verdicts] add to. They are shared, and must not be changed.
func BuiltinVerdicts() *VerdictRules { return readBuiltinVerdicts() }

var readBuiltinVerdicts = sync.OnceValue(func() *VerdictRules {
	rules := new(VerdictRules)
	if err := json.Unmarshal(builtinVerdicts, rules); err != nil {
		panic(err)
	}
	return rules
})

// NormalWord spells a field or a verdict so that case, spaces, hyphens and the marks around it do not matter.
func NormalWord(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	words := strings.FieldsFunc(strings.ToLower(strings.Trim(text, ".!*`")), func(r rune) bool {
		return r == '-' || r == '_' || unicode.IsSpace(r)
	})
	return strings.Join(words, "_")
}
