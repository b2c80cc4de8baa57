package setup

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/change"
)

// changeExclude keeps a settings file that cwviz creates out of git, since it holds
// this machine's paths. The rule goes in info/exclude, which is never committed,
// and goes only with the file: one that stays holds the user's own settings.
func changeExclude(file change.Change) (change.Change, error) {
	repo, inGit := project.FindRepo(filepath.Dir(filepath.Dir(file.Path)))
	creates, removes := file.Before == nil && file.After != nil, file.After == nil
	if !inGit || !creates && !removes {
		return change.Change{}, nil
	}
	relative, err := filepath.Rel(repo.Checkout, file.Path)
	if err != nil {
		return change.Change{}, err
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	rule := []byte("\n# Added by cwviz-install\n/" + literal.Replace(filepath.ToSlash(relative)) + "\n")

	exclude, err := change.Read(filepath.Join(repo.GitDir, "info", "exclude"))
	switch hasRule := bytes.Contains(exclude.Before, rule); {
	case creates && !hasRule:
		exclude.After = slices.Concat(exclude.Before, rule)
	case removes && hasRule:
		before, after, _ := bytes.Cut(exclude.Before, rule)
		if len(before) > 0 && len(after) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
			before = slices.Concat(before, []byte("\n"))
		}
		exclude.After = slices.Concat(before, after) // nil, and so no file, when both are empty
	}
	return exclude, err
}
