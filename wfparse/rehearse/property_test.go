package rehearse_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// Each form starts an agent, and then uses its answer either carelessly or with care.
var forms = []struct{ call, careless, careful string }{
	{"const x = await agent('Go.')", "x.trim()", "x?.trim()"},
	{"const x = await agent('Go.', { schema: BUGS })", "x.bugs.length", "(x ?? { bugs: [] }).bugs.length"},
	{"const x = await parallel([1, 2].map(n => () => agent('Go.', { schema: VERDICT })))", "x.map(v => v.ok)", "x.filter(Boolean).map(v => v.ok)"},
	{"const x = await pipeline([1, 2], n => agent('Go.'), text => text.length)", "x.map(n => n.toFixed())", "x.map(n => n ?? 0)"},
	{"const [x] = await Promise.all([agent('Go.', { schema: VERDICT })])", "x.reason", "x && x.reason"},
}

// Each opening is that of a block which stand-ins can get into.
var openings = []string{
	"{",
	"for (let round = 0; round < 2; round++) {",
	"if ((await agent('Gate.', { schema: VERDICT }))?.ok === false) {",
	"if ((await agent('Gate.'))?.includes('RETRY')) {",
	"for (const bug of (await agent('Find.', { schema: BUGS }))?.bugs ?? []) {",
	"if ((await agent('Find.', { schema: BUGS }))?.bugs.length === 0) {",
}

func TestExactlyTheCarelessCallsAreFoundAndAlwaysAlike(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		lines, careless := []string{strings.TrimSpace(head)}, []int{}
		for range 1 + random.IntN(3) {
			depth, form := 1+random.IntN(2), forms[random.IntN(len(forms))]
			for range depth {
				lines = append(lines, openings[random.IntN(len(openings))])
			}
			lines = append(lines, form.call)
			use := form.careful
			if random.IntN(2) == 0 {
				use, careless = form.careless, append(careless, len(lines))
			}
			lines = append(lines, "log("+use+")", strings.Repeat("}", depth))
		}
		source := strings.Join(lines, "\n")
		report, found := rehearse.Script(source, rehearse.Options{}), []int{}
		for _, f := range report.Findings {
			found = append(found, f.Line)
		}
		if !slices.Equal(found, careless) {
			t.Errorf("seed %d: findings %+v, want lines %v of\n%s", seed, report.Findings, careless, source)
		}
		first, _ := json.Marshal(report)
		second, _ := json.Marshal(rehearse.Script(strings.ReplaceAll(source, "\n", "\r\n"), rehearse.Options{}))
		if string(first) != string(second) {
			t.Errorf("seed %d: a second rehearsal, with CRLF, differs:\n%s\n%s", seed, first, second)
		}
	}
}

var leaves = []string{
	`{"type": "boolean"}`, `{"enum": ["fail", 3, null]}`, `{"const": "x"}`, `{"type": ["string", "null"], "minLength": 30}`, `{}`,
	`{"type": "string", "maxLength": 3}`, `{"type": "string", "pattern": "^[A-Z]{2,4}-\\d+(\\.md|\\.txt)$"}`,
	`{"type": "string", "pattern": "^(?!x)[0-9a-f]+$", "minLength": 7}`, `{"type": "string", "format": "date-time"}`,
	`{"type": "integer", "minimum": 10, "maximum": 12}`, `{"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}`,
	`{"type": "integer", "multipleOf": 5, "exclusiveMinimum": 5}`, `{"type": "number", "maximum": -3}`, `{"$ref": "#/$defs/tree"}`,
	`{"type": "array", "uniqueItems": true, "minItems": 3, "items": {"type": "integer"}}`,
	`{"type": "array", "uniqueItems": true, "items": {"enum": ["a", "b", "c"]}}`,
	`{"allOf": [{"$ref": "#/$defs/tree"}, {"required": ["c"], "properties": {"c": {"type": "integer"}}}]}`,
}

func randomSchema(random *rand.Rand, depth int) string {
	inner := func() string { return randomSchema(random, depth-1) }
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	switch random.IntN(4) {
	case 0:
		return fmt.Sprintf(`{"type": "array", "minItems": %d, "maxItems": %d, "items": %s}`, random.IntN(2), 1+random.IntN(3), inner())
	case 1:
		return fmt.Sprintf(`{"anyOf": [%s, %s]}`, inner(), inner())
	case 2:
		return fmt.Sprintf(`{"type": "object", "required": ["a"], "additionalProperties": false, "properties": {"a": %s, "b": %s}}`, inner(), inner())
	}
	return inner()
}

// validating checks its own answer on every route, and reads a name that does not exist if that is invalid.
const validating = `const root = { type: 'object', required: ['a', 'b'], properties: { a: %s, b: %s },
  $defs: { tree: { type: 'object', required: ['b'], properties: { a: { $ref: '#/$defs/tree' }, b: { type: 'array', items: { $ref: '#/$defs/tree' } } } } } }
const typeOf = v => v === null ? 'null' : Array.isArray(v) ? 'array' : typeof v
const rules = {
  type: (v, t) => [t].flat().some(name => name === typeOf(v) || name === 'integer' && Number.isInteger(v)),
  enum: (v, all) => all.includes(v), const: (v, c) => v === c, format: v => !Number.isNaN(Date.parse(v)),
  pattern: (v, p) => new RegExp(p).test(v), multipleOf: (v, n) => v %% n === 0,
  minLength: (v, n) => v === null || v.length >= n, maxLength: (v, n) => v.length <= n, minItems: (v, n) => v.length >= n, maxItems: (v, n) => v.length <= n,
  minimum: (v, n) => v >= n, maximum: (v, n) => v <= n, exclusiveMinimum: (v, n) => v > n, exclusiveMaximum: (v, n) => v < n,
  uniqueItems: v => new Set(v).size === v.length, items: (v, s) => v.every(one => valid(one, s)),
  required: (v, names) => names.every(name => name in v), additionalProperties: v => Object.keys(v).every(key => 'ab'.includes(key)),
  properties: (v, all) => Object.entries(all).every(([key, s]) => !(key in v) || valid(v[key], s)),
  anyOf: (v, all) => all.some(s => valid(v, s)), allOf: (v, all) => all.every(s => valid(v, s)), $ref: v => valid(v, root.$defs.tree), $defs: () => true,
}
const valid = (v, s) => Object.entries(s).every(([keyword, operand]) => rules[keyword](v, operand))
const answer = await agent('Go.', { schema: root })
const readsEveryPart = v => [v.a, v.b].flat().map(readsEveryPart)
if (answer && !valid(answer, root)) invalidAnswer`

func TestStandInsSatisfyTheirSchemas(t *testing.T) {
	for seed := range uint64(2 * len(leaves)) {
		random := rand.New(rand.NewPCG(seed, 0))
		a, b := randomSchema(random, 3), leaves[int(seed)%len(leaves)]
		if report := rehearse.Script(head+fmt.Sprintf(validating, a, b), rehearse.Options{}); len(report.Findings) > 0 || report.Routes < 2 {
			t.Errorf("seed %d: %d routes and %+v for\n%s\n%s", seed, report.Routes, report.Findings, a, b)
		}
	}
}
