package runner

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// mostReplies is how many replies of the model are paid for while it does not call the tool.
	mostReplies = 4
	// mostUnanswered is how often the client may try an API that gives no answer at all.
	mostUnanswered = 4
	mostComplaints = 10
	longestQuote   = 600

	signIn = `run "claude auth login", or set ANTHROPIC_API_KEY`
)

// budgetSpent is the only sign that the client stopped a run for its budget. It is a line of its standard error.
var budgetSpent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Budget limit reached \(\S+ of (\$[\d.,]+)\)`) })

// attempt is what the client has said on its way to the launch.
type attempt struct {
	// replies are the ids of the model's messages.
	replies []string
	// turns counts the times that the model was asked.
	turns      int
	lastWords  string
	complaints []string
	// endedTasks are those that ended before their launch was reported, as a script that awaits nothing does.
	endedTasks []string
}

func (a *attempt) withComplaints(text string) string {
	if len(a.complaints) == 0 {
		return text
	}
	return text + ":\n  " + strings.Join(a.complaints, "\n  ")
}

func (a *attempt) describeNoCall() string {
	text := fmt.Sprintf("nothing was launched, as the model made no valid call of the Workflow tool in %d tries", mostReplies)
	if a.lastWords != "" {
		text += "; it said: " + quote(a.lastWords)
	}
	return text
}

func quote(text string) string { return textutil.OneLine(text, longestQuote) }

func (s *supervisor) handleComplaint(line string) {
	if spent := budgetSpent().FindStringSubmatch(line); spent != nil {
		s.setCause("its budget of " + spent[1] + " (--max-usd) was spent")
	}
	if len(s.attempt.complaints) < mostComplaints {
		s.attempt.complaints = append(s.attempt.complaints, quote(line))
	}
}

func (s *supervisor) handle(line string) {
	message := gjson.Parse(line)
	kind := message.Get("type").Str
	if kind == "system" {
		kind = message.Get("subtype").Str
	}
	switch {
	case kind == "control_request":
		s.handleRequest(message.Get("request_id").Str, message.Get("request"))
	case s.runID != "":
		s.handleInRun(kind, message)
	case !s.ending:
		s.handleBeforeLaunch(kind, message)
	}
}

// handleRequest answers every request, since the client waits for that.
func (s *supervisor) handleRequest(id string, request gjson.Result) {
	input := request.Get("input")
	switch hook := request.Get("callback_id").Str; {
	case hook == beforeTool && s.ending:
		s.client.answer(id, refusal("The session is ending."))
	case hook == beforeTool:
		s.client.answer(id, s.pin.decide(input))
	case hook == afterWorkflow && input.Get("tool_use_id").Str == s.pin.callID:
		s.handleLaunch(input)
		// The model has nothing more to do, and is not asked again.
		s.client.answer(id, object{"continue": false})
	case hook == afterWorkflow:
		s.client.answer(id, object{})
	default:
		s.client.decline(id)
	}
}

// handleLaunch stores the launch while the client waits, so that it is there before the main transcript names the run.
func (s *supervisor) handleLaunch(payload gjson.Result) {
	hook, err := claudecode.ParseHook([]byte(payload.Raw), 0)
	if err != nil || hook.Kind != claudecode.HookLaunch {
		response := payload.Get("tool_response")
		s.fail("Claude Code launched no run on this machine: " + quote(cmp.Or(response.Get("error").String(), response.Raw)))
		return
	}
	if !s.pin.held(payload.Get("tool_input")) {
		s.fail("another hook changed the call of the Workflow tool, so the run " + hook.RunID + " was ended at once")
		return
	}
	s.stored.TaskID, s.stored.Session = hook.TaskID, string(hook.Session)
	s.stored.Supervisor, s.stored.Client = launches.ProcessOf(os.Getpid()), launches.ProcessOf(s.client.process.Pid)
	if err := s.store.Create(hook.RunID, &s.stored, s.Args); err != nil {
		s.fail("the run " + hook.RunID + " was ended at once, as it could not be noted in the state folder: " + err.Error())
	}
	if s.ending {
		return
	}
	s.runID = hook.RunID
	s.deadline.Stop()
	s.tell(report{RunID: s.runID})
	if slices.Contains(s.attempt.endedTasks, hook.TaskID) {
		s.handleRunEnd()
	}
}

func (s *supervisor) handleInRun(kind string, message gjson.Result) {
	switch {
	case kind == "task_notification" && message.Get("task_id").Str == s.stored.TaskID:
		s.handleRunEnd()
	case kind == "permission_denied" && message.Get("agent_id").Str != "":
		if s.stored.Denied == nil {
			s.stored.Denied = map[string]int{}
		}
		s.stored.Denied[message.Get("tool_name").Str]++
		s.save()
	}
}

func (s *supervisor) handleRunEnd() {
	s.recorded = true
	s.end()
}

func (s *supervisor) handleBeforeLaunch(kind string, message gjson.Result) {
	switch kind {
	case "control_response":
		s.handleGreeting(message.Get("response"))
	case "init":
		if tools := message.Get("tools"); tools.IsArray() && !tools.Get(`#(=="Workflow")`).Exists() {
			s.fail("this Claude Code offers no Workflow tool: it is too old, or a setting, a flag or your plan turns workflows off")
		}
	case "api_retry":
		s.handleRetry(message)
	case "assistant":
		s.handleReply(message)
	case "user":
		for _, block := range message.Get("message.content").Array() {
			if s.pin.callID != "" && block.Get("tool_use_id").Str == s.pin.callID {
				s.fail("Claude Code refused the launch: " + quote(toolErrorTags.Replace(textOf(block.Get("content")))))
			}
		}
	case "task_notification":
		s.attempt.endedTasks = append(s.attempt.endedTasks, message.Get("task_id").Str)
	case "result":
		s.handleTurnEnd(message)
	}
}

var toolErrorTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

// textOf reads content that is one text or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, cmp.Or(block.Str, block.Get("text").Str))
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

// handleGreeting asks the model only once the client has taken the hooks, and knows the workflow.
func (s *supervisor) handleGreeting(response gjson.Result) {
	isNamed := func(command gjson.Result) bool { return command.Get("name").Str == s.Name }
	switch {
	case response.Get("request_id").Str != "initialize":
	case response.Get("subtype").Str != "success":
		s.fail("Claude Code did not take cwviz's hooks: " + quote(response.Get("error").Str))
	case s.Name != "" && !slices.ContainsFunc(response.Get("response.commands").Array(), isNamed):
		s.fail(fmt.Sprintf("no file or saved workflow has the name %q", s.Name))
	default:
		s.ask()
	}
}

func (s *supervisor) ask() {
	s.attempt.turns++
	s.client.say(prompt)
}

func (s *supervisor) handleRetry(retry gjson.Result) {
	switch status := retry.Get("error_status").Int(); {
	case retry.Get("error").Str == "authentication_failed":
		s.fail(fmt.Sprintf("Claude Code is not signed in: its API answered with status %d; %s", status, signIn))
	case status == 0 && retry.Get("attempt").Int() >= mostUnanswered:
		s.fail("Claude Code cannot reach its API; check the network, your proxy and ANTHROPIC_BASE_URL")
	case status == 0:
		s.tell(report{Remark: "Claude Code got no answer from its API, and tries again."})
	default:
		s.tell(report{Remark: fmt.Sprintf("Claude Code got status %d from its API, and tries again.", status)})
	}
}

func (s *supervisor) handleReply(reply gjson.Result) {
	text := textOf(reply.Get("message.content"))
	if reply.Get("error").Str == "authentication_failed" {
		s.fail("Claude Code is not signed in (" + quote(text) + "); " + signIn)
	}
	a := &s.attempt
	a.lastWords = cmp.Or(text, a.lastWords)
	if id := reply.Get("message.id").Str; !slices.Contains(a.replies, id) {
		a.replies = append(a.replies, id)
	}
	if len(a.replies) > mostReplies {
		s.fail(a.describeNoCall())
	}
}

// handleTurnEnd is called for a turn that launched nothing.
func (s *supervisor) handleTurnEnd(result gjson.Result) {
	reason := result.Get("subtype").Str
	if reason == "success" {
		reason = "its turn ended with no reply from the model"
	}
	said := quote(cmp.Or(textOf(result.Get("errors")), result.Get("result").Str, reason))
	switch a := &s.attempt; {
	case result.Get("is_error").Bool(), len(a.replies) == 0:
		s.fail("Claude Code launched nothing: " + said)
	case max(a.turns, len(a.replies)) >= mostReplies:
		s.fail(a.describeNoCall())
	default:
		s.ask()
	}
}
