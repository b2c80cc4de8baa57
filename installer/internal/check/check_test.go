package check

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/installer/internal/settings"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

func layerOf(t *testing.T, path, text string) layer {
	t.Helper()
	parsed, err := settings.Parse([]byte(text))
	is.New(t).NoErr(err)
	return layer{Settings: parsed, path: path, managed: path == "managed"}
}

// summary gives findings as cwviz-install prints them, less the remedies.
func summary(findings ...Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, map[bool]string{true: "FAIL ", false: "ok "}[f.Failed()]+f.Topic+": "+f.Fact)
	}
	return strings.Join(lines, "\n")
}

func TestTheStrongestSettingDecidesWhetherHooksRun(t *testing.T) {
	const off, on, managedOnly = `{"disableAllHooks":true}`, `{"disableAllHooks":false}`, `{"allowManagedHooksOnly":true}`
	for _, c := range []struct{ managed, local, user, want string }{
		{"", "", "", ""},
		{"", "", off, "FAIL settings: disableAllHooks is true in user"},
		{"", on, off, ""},
		{off, on, "", "FAIL settings: disableAllHooks is true in managed"},
		{managedOnly, "", "", "FAIL settings: allowManagedHooksOnly is true in managed"},
		{"", managedOnly, "", ""},
	} {
		all := layers{layerOf(t, "managed", c.managed), layerOf(t, "local", c.local), layerOf(t, "user", c.user)}
		is.New(t).Equal(summary(all.blockers()...), c.want)
	}
}

func TestRegistration(t *testing.T) {
	with := func(entries []settings.Entry) layers {
		return layers{{Settings: settings.Settings{Entries: entries}, path: "local"}}
	}
	plugin := func(path, enabled string) layer {
		return layerOf(t, path, `{"enabledPlugins":{"cwviz@cwviz":`+enabled+`}}`)
	}
	all := setup.Wanted(setup.Options{Hook: "/bin/cwviz-hook", Choices: map[string]bool{"control": true}}, nil)
	for _, c := range []struct {
		layers layers
		hooks  int
		want   string
	}{
		{with(all), 1, "ok hooks: registered in local\nok controls: turned on in local"},
		{with(all[1:7]), 1, "FAIL hooks: PreToolUse is missing or altered in local\nFAIL controls: SubagentStop is missing or altered in local"},
		{layers{plugin("user", "true")}, 1, "ok hooks: the plugin is enabled in user"},
		{layers{plugin("local", "false"), plugin("user", "true")}, 0, "FAIL hooks: cwviz is not in any settings that Claude Code reads here"},
	} {
		is := is.New(t)
		hooks, findings := c.layers.registration()
		is.Equal(summary(findings...), c.want)
		is.Equal(len(hooks), c.hooks)
	}
}

func TestSettingsPassOnOnlyTheVariablesOfCwviz(t *testing.T) {
	is := is.New(t)
	env := layers{
		layerOf(t, "local", `{"env":{"CWVIZ_PORT":9000,"NODE_OPTIONS":"theirs"}}`),
		layerOf(t, "user", `{"env":{"CWVIZ_PORT":"8000"}}`),
	}.environment()
	is.Equal(env.get("CWVIZ_PORT"), "9000")
	is.Equal(env.get("NODE_OPTIONS"), os.Getenv("NODE_OPTIONS"))
}

func TestAHookThatIsNotOursIsNotRun(t *testing.T) {
	is, hook := is.New(t), filepath.Join(t.TempDir(), "cwviz-hook.exe")
	is.Equal(summary(programs(t.Context(), hook, "Again.")), "FAIL programs: "+hook+" has moved or is gone")
	is.NoErr(os.WriteFile(hook, []byte("not a program"), 0o700))
	is.Equal(summary(programs(t.Context(), hook, "Again.")), "FAIL programs: "+hook+" is not the hook beside this cwviz-install")
}

func TestStateFolder(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	found, _ := stateFolder(environment{"CWVIZ_STATE_DIR=" + dir})
	is.Equal(summary(found), "ok state: "+dir+" is writable")
	file := filepath.Join(dir, "file")
	is.NoErr(os.WriteFile(file, nil, 0o600))
	found, _ = stateFolder(environment{"CWVIZ_STATE_DIR=" + file})
	is.True(found.Failed())
}

func TestARunningServerMustTakeItsToken(t *testing.T) {
	is := is.New(t)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") != "Bearer right" || string(body) != unknownEvent {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer web.Close()
	server := state.Server{Port: web.Listener.Addr().(*net.TCPAddr).Port, Token: "right", PID: 7}
	is.Equal(summary(runningServer(t.Context(), server)), "ok server: process 7 answers on "+web.URL)
	server.Token = "wrong"
	is.Equal(summary(runningServer(t.Context(), server)), "FAIL server: process 7 does not take events: POST /hook: 401 Unauthorized")
}
