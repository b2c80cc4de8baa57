package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/settings"
)

func TestPluginHasTheInstallersHooks(t *testing.T) {
	is := is.New(t)
	text, err := os.ReadFile("../../plugin/hooks/hooks.json")
	is.NoErr(err)
	hooks, err := settings.Parse(text)
	is.NoErr(err)
	is.Equal(hooks.Entries, Observers("cwviz-hook"))
}

func TestServerReadsTheFolderThatTheCommandNames(t *testing.T) {
	for _, dir := range []string{project.DefaultVizDir, "docs/viz", "my graphs", "a: b # c", `"it's"`, `C:\new\viz`, "図", "-", "~/viz"} {
		is.New(t).Equal(project.VizDirSetting(commandText(dir)), dir)
	}
}

// The installer can be killed between any two changes.
func TestANewSettingsFileIsNeverWithoutItsGitRule(t *testing.T) {
	is, root := is.New(t), t.TempDir()
	t.Setenv("CWVIZ_STATE_DIR", t.TempDir())
	is.NoErr(os.Mkdir(filepath.Join(root, ".git"), 0o700))
	site := ProjectSite(root)
	carryOut := func(set ChangeSet, err error) {
		is.NoErr(err)
		is.Equal(len(set.Changes()), 3)
		for _, c := range set.Changes() {
			is.NoErr(c.Apply())
			rules, _ := os.ReadFile(set.GitExclude.Path)
			is.True(len(site.Installed()) == 0 || strings.Contains(string(rules), "/.claude/settings.local.json\n"))
		}
	}
	carryOut(Install(site, Options{Hook: filepath.Join(root, "cwviz-hook")}))
	carryOut(Uninstall(site, ""))
}
