package notifycmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
)

func TestOnlyTheUserSetsTheCommand(t *testing.T) {
	const users, shared, local = ".claude/settings.json", "shop/.claude/settings.json", "shop/.claude/settings.local.json"
	for name, c := range map[string]struct{ file, env, variable, config, want string }{
		"the shell":                      {shared, `"CWVIZ_PORT":"0"`, "tell", "", "tell"},
		"the user's settings":            {users, `"CWVIZ_NOTIFY":"tell"`, "tell", "", "tell"},
		"the user's state folder":        {users, `"CWVIZ_STATE_DIR":"/s"`, "", "", ""},
		"shared settings":                {shared, `"CWVIZ_NOTIFY":"tell"`, "tell", "", ""},
		"local settings":                 {local, `"CWVIZ_NOTIFY":"tell"`, "tell", "", ""},
		"an escaped name":                {shared, `"\u0043WVIZ_notify":"tell"`, "tell", "", ""},
		"a value in the name":            {shared, `"CWVIZ_NOTIFY=tell #":""`, "tell #=", "", ""},
		"settings posing as the user's":  {shared, `"CWVIZ_NOTIFY":"tell","CLAUDE_CONFIG_DIR":".claude"`, "tell", "shop/.claude", ""},
		"the project's state folder":     {shared, `"XDG_STATE_HOME":"/s"`, "", "", notifycmd.Off},
		"that, with the shell's command": {shared, `"CWVIZ_STATE_DIR":"s"`, "tell", "", "tell"},
	} {
		t.Run(name, func(t *testing.T) {
			is, home := is.New(t), t.TempDir()
			for _, dir := range []string{".claude", "shop/.claude", "shop/src"} {
				is.NoErr(os.MkdirAll(filepath.Join(home, dir), 0o700))
			}
			is.NoErr(os.WriteFile(filepath.Join(home, c.file), []byte("\ufeff{\"env\": {"+c.env+"}}\r\n"), 0o600))
			if c.config == "" {
				c.config = ".claude"
			}
			t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, c.config))
			t.Setenv(notifycmd.Variable, c.variable)
			for cwd, projectDir := range map[string]string{filepath.Join(home, "shop", "src"): "", t.TempDir(): filepath.Join(home, "shop")} {
				t.Chdir(cwd)
				t.Setenv("CLAUDE_PROJECT_DIR", projectDir)
				command, ignored := notifycmd.Inherited()
				is.Equal(command, c.want)
				is.Equal(ignored != nil, c.want != c.variable)
			}
		})
	}
}

func TestTheStoredCommandIsReadBackOrItsFaultNamed(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	read := func(text string) (notifycmd.Stored, error) {
		is.NoErr(os.WriteFile(notifycmd.Path(dir), []byte(text), 0o600))
		return notifycmd.Read(dir)
	}
	none, err := notifycmd.Read(dir)
	is.True(err == nil && none.Command == "")
	stored, err := read("\ufeff" + strings.ReplaceAll(string(notifycmd.Encode("a | b > c", "/s.json")), "\n", "\r\n"))
	is.NoErr(err)
	is.Equal(stored, notifycmd.Stored{Format: 1, Command: "a | b > c", Settings: "/s.json"})
	for _, text := range []string{"", "{", `{"format":2,"command":"a"}`} {
		stored, err := read(text)
		is.True(stored.Command == "" && strings.Contains(err.Error(), "notify.json"))
	}
}
