package corpus

import (
	"fmt"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// Tokens is what models used, under the names that cwviz gives it.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

func (t *Tokens) add(more Tokens) {
	*t = Tokens{t.Input + more.Input, t.Output + more.Output, t.CacheRead + more.CacheRead, t.CacheWrite + more.CacheWrite}
}

// transcript builds the rows of one conversation. Their kinds, sizes and order of keys are the real client's,
// which matters: a row's type comes after its large fields.
type transcript struct {
	*session
	agentID string
	at      time.Time
	// parent is the last row's uuid as JSON. identity and ending are the fields that every row repeats.
	parent, identity, ending string

	rows    []byte
	written int
	turns   int
	tokens  Tokens
}

// newTranscript starts an agent's transcript, or with no agent, the session's.
func (s *session) newTranscript(agentID string, at time.Time) *transcript {
	t := &transcript{session: s, agentID: agentID, at: at, parent: "null", identity: `"isSidechain":false`}
	t.ending = fmt.Sprintf(`"userType":"external","entrypoint":"cli","cwd":%s,"sessionId":%q,"version":%q,"gitBranch":"main"`,
		encode(s.cwd), s.id, harness.ClaudeVersion)
	if agentID != "" {
		t.identity = fmt.Sprintf(`"isSidechain":true,"agentId":%q`, agentID)
		t.ending += `,"toolLimits":{"tools":["*"],"disallowedTools":["SendUserMessage","Agent","Workflow"]}`
	}
	return t
}

// take returns the rows that were added since the last call.
func (t *transcript) take() []byte {
	rows := t.rows
	t.rows, t.written = nil, t.written+len(rows)
	return rows
}

// row adds a row of the conversation's chain.
func (t *transcript) row(format string, args ...any) {
	id := t.uuid()
	t.rows = fmt.Appendf(t.rows, `{"parentUuid":%s,%s,`, t.parent, t.identity)
	t.rows = fmt.Appendf(t.rows, format, args...)
	t.rows = fmt.Appendf(t.rows, `,"uuid":%q,"timestamp":%q,%s}`+"\n", id, stamp(t.at), t.ending)
	t.parent = `"` + id + `"`
}

// apiRow adds one of the rows in which the client logs its requests.
func (t *transcript) apiRow(kind, format string, args ...any) {
	t.rows = fmt.Appendf(t.rows, `{"type":%q,"sessionId":%q,"agentId":%q,`, kind, t.id, t.agentID)
	t.rows = append(fmt.Appendf(t.rows, format, args...), "}\n"...)
}

// opening adds the prompt and the 55 KB that the client writes before the first answer.
func (t *transcript) opening(prompt string) {
	t.row(`"type":"user","message":{"role":"user","content":%s},"rowSource":"recorded"`, encode(prompt))
	for _, attachment := range []struct {
		kind string
		size int
	}{
		{"deferred_tools_delta", 400}, {"environment", 500}, {"model", 150}, {"skill_listing", 6800},
		{"session_context", 420}, {"date", 40}, {"remote_session_change", 400}, {"prompt_snapshot", 1300},
	} {
		text := t.stretch(t.prose, attachment.size)
		t.row(`"attachment":{"type":%q,"content":"%s"},"type":"attachment","rendered":[{"content":"<system-reminder>\n%s\n</system-reminder>"}]`,
			attachment.kind, text, text)
	}
	t.apiRow("api-request-shape", `"shapeHash":%q,"timestamp":%q,"shape":{"system":[{"type":"text","text":"%s"}],"tools":[%s]}`,
		t.hex(64), stamp(t.at), t.stretch(t.prose, 2500), t.tools(10))
	for _, size := range []int{1600, 7900} {
		t.apiRow("api-request-blob", `"hash":%q,"message":{"role":"user","content":[{"type":"text","text":"%s"}]}`, t.hex(64), t.stretch(t.prose, size))
	}
}

func (t *transcript) tools(n int) string {
	tools := make([]string, n)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":%q,"description":"%s","input_schema":{"type":"object","properties":{`+
			`"path":{"description":"%s","type":"string"},"limit":{"description":"%s","type":"number"}},"required":["path"],"additionalProperties":false}}`,
			t.word(), t.stretch(t.prose, 1000), t.stretch(t.prose, 250), t.stretch(t.prose, 150))
	}
	return strings.Join(tools, ",")
}

// work adds turns, each of which reads a file, until the transcript has about size bytes.
func (t *transcript) work(size int, until time.Time) {
	const bytesPerTurn = 9000
	pace := until.Sub(t.at) / time.Duration(size/bytesPerTurn+1)
	for t.written+len(t.rows) < size-bytesPerTurn {
		t.at = t.at.Add(pace)
		if t.at.After(until) {
			t.at = until
		}
		call := "toolu_" + t.hex(24)
		t.message(
			fmt.Sprintf(`{"text":"%s","type":"text"}`, t.stretch(t.prose, 60+t.rng.IntN(400))),
			fmt.Sprintf(`{"id":%q,"input":{"file_path":"src/%s/%s.js"},"name":"Read","type":"tool_use"}`, call, t.word(), t.word()))
		t.row(`"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":"%s"}]}`,
			call, t.stretch(t.code, 200+min(int(t.rng.ExpFloat64()*4000), 40_000)))
		if t.turns == 1 {
			t.row(`"attachment":{"type":"prompt_snapshot","tools":[%s]},"type":"attachment"`, t.tools(17))
		}
	}
	t.at = until
}

// message adds a request and its answer: one row for each block, all with the message's id and its usage so far.
func (t *transcript) message(blocks ...string) {
	request, id := t.uuid(), "msg_"+t.hex(24)
	t.apiRow("api-request", `"id":%q,"timestamp":%q,"querySource":"agent:builtin:workflow-subagent","shapeHash":%q,`+
		`"params":{"model":%q,"betas":["%s"],"max_tokens":128000,"thinking":{"type":"adaptive"}},"tail":[%q,%q],"requestDigest":%q`,
		request, stamp(t.at), t.hex(64), modelName, t.stretch(t.prose, 600), t.hex(64), t.hex(64), t.hex(64))
	used := Tokens{Input: 3 + t.rng.Int64N(40), CacheRead: int64(min(t.turns, 80)) * 2100, CacheWrite: 500 + t.rng.Int64N(3000)}
	for i, block := range blocks {
		used.Output += 20 + t.rng.Int64N(300)
		t.row(`"message":{"content":[%s],"id":%q,"model":%q,"role":"assistant","type":"message","usage":{"input_tokens":%d,`+
			`"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"output_tokens_details":{"thinking_tokens":0},`+
			`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard",`+
			`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard"},`+
			`"stop_reason":"tool_use","stop_details":null},"apiBlockIndex":%d,"requestRef":%q,"requestedModel":%[3]q,`+
			`"promptCacheRequested":"5m","attributionAgent":"workflow-subagent","type":"assistant","effort":"medium","madeBy":"model"`,
			block, id, modelName, used.Input, used.CacheWrite, used.CacheRead, used.Output, i, request)
	}
	t.tokens.add(used)
	t.turns++
}

// LastWords is the last entry of every transcript whose agent finished.
const LastWords = "That is all that I found."

func (t *transcript) finish() { t.message(fmt.Sprintf(`{"text":%q,"type":"text"}`, LastWords)) }

func (t *transcript) die() {
	t.row(`"type":"assistant","message":{"id":%q,"model":"<synthetic>","role":"assistant","type":"message",`+
		`"usage":{"input_tokens":0,"output_tokens":0},"content":[{"type":"text","text":%q}]},"isApiErrorMessage":true`, t.uuid(), deathCause)
}
