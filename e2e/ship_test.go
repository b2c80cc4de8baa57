package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

const (
	shipVersion    = "v0.99.0"
	pluginManifest = "plugin/.claude-plugin/plugin.json"
)

func TestArchiveRunsTheMainJob(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	tar := harness.Need(t, "tar")
	source := copyCheckout(t)
	source.must("make", "dist", "VERSION="+shipVersion, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	folder := fmt.Sprintf("cwviz_%s_%s_%s", shipVersion, runtime.GOOS, runtime.GOARCH)
	archive := source.world.ReadFile("cwviz/dist/" + folder + ".tar.gz")
	is.Equal(source.world.ReadFile("cwviz/dist/SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(archive)), folder))
	is.NoErr(os.RemoveAll(source.dir)) // The binaries must need nothing of their sources.

	w := harness.NewEmptyWorld(t)
	w.MustRun(tar, "-xzf", w.WriteFile("download.tar.gz", archive), "-C", w.Home)
	for _, name := range []string{
		"README.md", "docs/development.md", "plugin/.mcp.json", "plugin/hooks/hooks.json", "licenses/go/LICENSE",
		"licenses/gopkg.in/yaml.v3/LICENSE", "licenses/github.com/dop251/goja/LICENSE", "licenses/page/preact.LICENSE.txt",
	} {
		is.True(w.ReadFile(folder+"/"+name) != "")
	}
	is.True(strings.Contains(w.ReadFile(folder+"/"+pluginManifest), `"version": "`+shipVersion[1:]+`"`))
	w.AddToPath(w.Path(folder))
	checkShipVersion(t, w)
	t.Run("main job", func(t *testing.T) {
		job := harness.NewEmptyWorld(t)
		job.AddToPath(w.Path(folder))
		runMainJob(t, job)
	})
}

func TestReleaseCanBeInstalled(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	source := copyCheckout(t)
	source.must("git", "init", "--quiet", "--initial-branch=main")
	source.commit()
	source.refusesRelease("installer: requires hookfwd v0.", "VERSION="+shipVersion)
	source.requireSiblingsAt(shipVersion)
	source.refusesRelease("not committed", "VERSION="+shipVersion)
	source.commit()
	source.refusesRelease("the plugin's version is", "VERSION="+shipVersion)
	manifest := "cwviz/installer/" + pluginManifest
	source.world.WriteFile(manifest, regexp.MustCompile(`\d+\.\d+\.\d+`).ReplaceAllString(source.world.ReadFile(manifest), shipVersion[1:]))
	source.commit()
	source.refusesRelease("is not a version", "VERSION=0.99")
	source.refusesRelease("hookfwd/"+shipVersion+", which is not tagged", "VERSION="+shipVersion, "ONLY=installer")

	said := source.must("make", "release", "VERSION="+shipVersion, "ONLY=vizserver installer wfparse webassets vizgraph hookfwd")
	position := func(module string) int { return strings.Index(said, "tagged "+module+"/"+shipVersion) }
	for module, needs := range map[string][]string{
		"installer": {"hookfwd"}, "wfparse": {"vizgraph"}, "vizserver": {"hookfwd", "vizgraph", "wfparse", "webassets"},
	} {
		for _, sibling := range needs {
			is.True(0 <= position(sibling) && position(sibling) < position(module)) // a module is tagged after what it requires
		}
	}
	source.refusesRelease("exists", "VERSION="+shipVersion)
	source.world.WriteFile("cwviz/hookfwd/NOTES", "later\n")
	source.commit()
	source.refusesRelease("hookfwd has changed since", "VERSION=v0.99.1", "ONLY=installer")

	user := source.outsider()
	for _, command := range []string{"hookfwd/cmd/cwviz-hook", "installer/cmd/cwviz-install", "vizserver/cmd/cwviz-serve"} {
		user.must("go", "install", harness.ModulePrefix+command+"@"+shipVersion)
	}
	user.world.AddToPath(user.world.Path("bin"))
	checkShipVersion(t, user.world)
	user.world.MustRun("cwviz-install") // It proves the hook beside it.

	user.world.WriteFile("shop/main.go", `package main

import _ "`+harness.ModulePrefix+`vizgraph"

func main() {}
`)
	user.must("go", "mod", "init", "example.com/shop")
	user.must("go", "get", harness.ModulePrefix+"vizgraph@"+shipVersion)
	user.must("go", "build", ".")
	modules := strings.Fields(user.must("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "."))
	is.Equal(slices.Compact(slices.Sorted(slices.Values(modules))), []string{"example.com/shop", harness.ModulePrefix + "vizgraph", "gopkg.in/yaml.v3"})
}

func checkShipVersion(t *testing.T, w *harness.World) {
	t.Helper()
	for _, binary := range []string{"cwviz-install", "cwviz-serve"} {
		if said := w.MustRun(binary, "--version"); !strings.Contains(said, shipVersion) {
			t.Errorf("%s --version says %q, want %s", binary, said, shipVersion)
		}
	}
}

// workshop is a folder in which make, git and go run. They get this machine's Go settings and caches, but not its git's.
type workshop struct {
	t     *testing.T
	world *harness.World
	dir   string
	env   []string
}

func newWorkshop(t *testing.T, folder string) *workshop {
	t.Helper()
	w := harness.NewEmptyWorld(t)
	// Variables of an outer make or git could point them at the real checkout.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return regexp.MustCompile(`^(GIT_|MAKE|MFLAGS=|GOWORK=|VERSION=|ONLY=|PLATFORMS=)`).MatchString(entry)
	})
	for _, entry := range w.Env {
		if strings.HasPrefix(entry, "GIT_") {
			env = append(env, entry)
		}
	}
	return &workshop{t, w, w.Path(folder), append(env, "GIT_CONFIG_GLOBAL="+w.WriteFile(".gitconfig", ""))}
}

// copyCheckout copies the sources, with no git history.
func copyCheckout(t *testing.T) *workshop {
	t.Helper()
	s := newWorkshop(t, "cwviz")
	tree := os.DirFS(harness.Checkout(t, "."))
	harness.Must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		isSource := !slices.Contains([]string{".git", ".tools", "bin", "dist"}, name) && filepath.Base(name) != "node_modules"
		switch {
		case err != nil:
			return err
		case !isSource && entry.IsDir():
			return fs.SkipDir
		case !isSource || !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(tree, name)
		s.world.WriteFile("cwviz/"+name, string(data))
		return err
	}))
	return s
}

// outsider returns a user's project, for which cwviz's import path leads to this copy.
func (s *workshop) outsider() *workshop {
	s.t.Helper()
	user := newWorkshop(s.t, "shop")
	user.must("git", "config", "--global", "url.file://"+filepath.ToSlash(s.dir)+".insteadOf", "https://"+strings.TrimSuffix(harness.ModulePrefix, "/"))
	goEnv := func(name string) string { return strings.TrimSpace(user.must("go", "env", name)) }
	// A module cache of its own keeps this made-up release out of the machine's, which serves the other modules.
	user.env = append(user.env, "GOPROXY=file://"+filepath.ToSlash(goEnv("GOMODCACHE"))+"/cache/download,"+goEnv("GOPROXY"),
		"GOMODCACHE="+user.world.Path("modules"), "GOBIN="+user.world.Path("bin"), "GOFLAGS=-modcacherw -trimpath",
		"GOPRIVATE=github.com/cwviz", "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0")
	return user
}

func (s *workshop) run(program string, args ...string) harness.Result {
	s.t.Helper()
	cmd := exec.Command(harness.Need(s.t, program), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return s.world.StartCommand(cmd).WaitFor(15 * time.Minute)
}

func (s *workshop) must(program string, args ...string) string {
	s.t.Helper()
	result := s.run(program, args...)
	if result.Code != 0 {
		s.t.Fatalf("%s %q: %+v", program, args, result)
	}
	return result.Stdout
}

func (s *workshop) commit() {
	s.t.Helper()
	s.must("git", "add", "--all")
	s.must("git", "commit", "--quiet", "--message=Change")
}

func (s *workshop) requireSiblingsAt(version string) {
	s.t.Helper()
	sibling := regexp.MustCompile(`(` + regexp.QuoteMeta(harness.ModulePrefix) + `\w+) v\S+`)
	files, _ := fs.Glob(os.DirFS(s.world.Home), "cwviz/*/go.mod")
	for _, name := range append(files, "cwviz/go.work") {
		s.world.WriteFile(name, sibling.ReplaceAllString(s.world.ReadFile(name), "$1 "+version))
	}
}

func (s *workshop) refusesRelease(reason string, args ...string) {
	s.t.Helper()
	tags := s.must("git", "tag")
	if result := s.run("make", append([]string{"release"}, args...)...); result.Code == 0 || !strings.Contains(result.Stderr, reason) {
		s.t.Fatalf("make release %q: %+v, want a refusal with %q", args, result, reason)
	}
	is.New(s.t).Equal(s.must("git", "tag"), tags) // a refusal tags nothing
}
