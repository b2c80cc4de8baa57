// Command release tags modules at HEAD, each after those that it requires. It checks everything before it tags anything,
// and pushes nothing. "make release" runs it at the top of the checkout.
//
//	release VERSION MODULE…
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// From v2 on, Go wants the major version in the module's path.
var versionForm = regexp.MustCompile(`^v[01](\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?$`)

// release is the modules, by folder, that get one version.
type release struct {
	version string
	modules []string

	visited map[string]bool
	// tags are in the order in which they are to be made.
	tags   []string
	faults []error
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: release VERSION MODULE…")
	}
	r := &release{version: os.Args[1], modules: os.Args[2:], visited: map[string]bool{}}
	if err := r.run(); err != nil {
		log.Fatal("release: ", err)
	}
}

func (r *release) run() error {
	if !versionForm.MatchString(r.version) {
		return fmt.Errorf("%q is not a version such as v0.1.0", r.version)
	}
	changes, err := output("git", "status", "--porcelain")
	if err != nil {
		return err
	}
	if changes != "" {
		return fmt.Errorf("the tree has changes that are not committed:\n%s", changes)
	}
	for _, module := range r.modules {
		r.addTag(module)
	}
	if err := errors.Join(r.faults...); err != nil {
		return fmt.Errorf("nothing was tagged:\n%w", err)
	}
	for _, tag := range r.tags {
		if _, err := output("git", "tag", "--annotate", "--message", tag, tag); err != nil {
			return err
		}
		fmt.Println("tagged", tag)
	}
	fmt.Println("To publish: git push --atomic origin", strings.Join(r.tags, " "))
	return nil
}

// addTag adds a module's tag after those of the siblings that it requires, and notes what stands in its way.
func (r *release) addTag(module string) {
	if r.visited[module] {
		return
	}
	r.visited[module] = true
	fault := func(format string, args ...any) {
		r.faults = append(r.faults, fmt.Errorf(module+": "+format, args...))
	}
	mod, err := readGoMod(module)
	if err != nil {
		fault("%w", err)
	}
	if len(mod.Replace) > 0 {
		fault("go.mod has a replace, which go install refuses")
	}
	for _, required := range mod.Require {
		sibling, isSibling := strings.CutPrefix(required.Path, path.Dir(mod.Module.Path)+"/")
		switch tag := sibling + "/" + required.Version; {
		case !isSibling:
		case slices.Contains(r.modules, sibling):
			if required.Version != r.version {
				fault("requires %s %s, not %s; change that in go.mod and go.work", sibling, required.Version, r.version)
			}
			r.addTag(sibling)
		case !tagExists(tag):
			fault("requires %s, which is not tagged", tag)
		case exec.Command("git", "diff", "--quiet", tag, "HEAD", "--", sibling).Run() != nil:
			// The tests ran against the workspace's copy, so that is the only one known to work.
			fault("requires %s, but %s has changed since; release it too", tag, sibling)
		}
	}
	if module == "installer" {
		if err := r.checkPlugin(); err != nil {
			fault("%w", err)
		}
	}
	tag := module + "/" + r.version
	if tagExists(tag) {
		fault("%s exists", tag)
	}
	r.tags = append(r.tags, tag)
}

// checkPlugin keeps the plugin's version in step, since Claude Code updates a plugin only when that changes.
func (r *release) checkPlugin() error {
	const manifest = "installer/plugin/.claude-plugin/plugin.json"
	var plugin struct{ Version string }
	text, err := os.ReadFile(manifest)
	if err == nil {
		err = json.Unmarshal(text, &plugin)
	}
	if err == nil && "v"+plugin.Version != r.version {
		err = fmt.Errorf("the plugin's version is %s, not %s; change that in %s", plugin.Version, r.version[1:], manifest)
	}
	return err
}

type goMod struct {
	Module  struct{ Path string }
	Require []struct{ Path, Version string }
	Replace []json.RawMessage
}

func readGoMod(module string) (mod goMod, err error) {
	text, err := output("go", "mod", "edit", "-json", path.Join(module, "go.mod"))
	if err == nil {
		err = json.Unmarshal([]byte(text), &mod)
	}
	return mod, err
}

func tagExists(tag string) bool {
	return exec.Command("git", "show-ref", "--quiet", "--verify", "refs/tags/"+tag).Run() == nil
}

func output(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimRight(string(out), "\n"), nil
}
