package graphs

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/wfparse"
)

// A scriptKey is all that a script's graph depends on. For a script with no child workflows that is its text alone.
type scriptKey struct {
	text           string
	cwd, configDir string
	launchedAt     int64
	// children is the childrenSum of a kept or rewound run.
	children [sha256.Size]byte
}

type parsedScript struct {
	choice      Choice
	hasChildren bool
}

func (c *Chooser) scripted(s Subject, script string) Choice {
	parsed := c.parseOnce(scriptKey{text: script}, s.Name, nil)
	if parsed.hasChildren {
		// Children are read once for each launch, so that editing one does not change a picture that is on screen.
		key := scriptKey{script, s.Cwd, s.ConfigDir, s.LaunchedAt.UnixMilli(), childrenSum(s)}
		parsed = c.parseOnce(key, s.Name, newChildren(s))
	}
	return parsed.choice
}

func (c *Chooser) parseOnce(key scriptKey, name string, children *Children) parsedScript {
	if parse, ok := c.scripts.get(key); ok {
		return parse()
	}
	parse := sync.OnceValue(func() parsedScript {
		parsed := parseScript(key.text, children)
		// A script with children is parsed a second time, with them, and only that result counts.
		isFinal := children != nil || !parsed.hasChildren
		if isFinal && parsed.choice.Graph == nil {
			c.log.Warn("script not drawn", "workflow", name, "why", parsed.choice.Note)
		}
		return parsed
	})
	return c.scripts.put(key, parse, len(key.text), func(func() parsedScript) bool { return true })()
}

// parseScript draws a script. With nil for its children, they are not looked for.
func parseScript(text string, children *Children) parsedScript {
	parsed := parsedScript{choice: noGraph("")}
	result := wfparse.Parse(text, wfparse.Options{Resolve: func(ref wfparse.Ref) (string, bool) {
		parsed.hasChildren = true
		return children.find(ref)
	}})
	choice := &parsed.choice
	choice.Description, choice.Locator, choice.Children = result.Meta.Description, result.Locator, children
	for _, phase := range result.Meta.Phases {
		choice.Phases = append(choice.Phases, phase.Title)
	}
	choice.Findings = apiFindings(result.Findings)
	if result.Graph == nil {
		choice.Note = whyNotDrawn(result.Findings)
		return parsed
	}
	choice.Graph, choice.Source = result.Graph, SourceScript
	if children != nil && len(children.finder.edited) > 0 {
		choice.Note = fmt.Sprintf("%s changed after this run was launched, so the run may have taken another way through it.",
			strings.Join(children.finder.edited, " and "))
	}
	return parsed
}

func whyNotDrawn(findings []wfparse.Finding) string {
	i := slices.IndexFunc(findings, func(f wfparse.Finding) bool { return f.Fatal })
	if i < 0 {
		return "The script could not be drawn."
	}
	return "The script could not be drawn: " + asSentence(findings[i])
}

func asSentence(finding wfparse.Finding) string {
	return fmt.Sprintf("line %d: %s.", finding.Line, strings.TrimSuffix(finding.Message, "."))
}

func apiFindings(findings []wfparse.Finding) (converted []api.Finding) {
	for _, finding := range findings {
		converted = append(converted, api.Finding{Code: string(finding.Code), Line: finding.Line, Message: finding.Message})
	}
	return converted
}
