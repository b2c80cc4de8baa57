package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestArchitectureNamesEveryPackage(t *testing.T) {
	is := is.New(t)
	page, err := os.ReadFile("../docs/architecture.md")
	is.NoErr(err)
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "work").Output()
	is.NoErr(err)
	packages := strings.Fields(string(listed))
	is.True(len(packages) > 0)
	for _, path := range packages {
		name := strings.TrimPrefix(path, "github.com/cwviz/cwviz/")
		// The page leaves out the start that all rows of a table share.
		name = strings.TrimPrefix(strings.TrimPrefix(name, "vizserver/internal/"), "wfparse/")
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	is := is.New(t)
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	pages, err := filepath.Glob("../docs/*.md")
	is.NoErr(err)
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		is.NoErr(err)
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			content, err := os.ReadFile(target)
			if _, missing := os.Stat(target); missing != nil || err == nil && anchor != "" && !slices.Contains(anchorsOf(string(content)), anchor) {
				t.Errorf("%s: broken link %s", page, found[0][1:])
			}
		}
	}
}

// anchorsOf spells a page's headings as GitHub does in addresses.
func anchorsOf(markdown string) (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\d _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(markdown, -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
