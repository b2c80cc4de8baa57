package digest

import (
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/changes"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// UnreadChanges says that a list of files may be incomplete.
func UnreadChanges(agents int) string {
	return fmt.Sprintf("any changes by %s whose transcript is missing or damaged are not known", textutil.Count(agents, "agent"))
}

// Overlaps says in one sentence which files agents edited at the same time, or nothing if there are none.
func Overlaps(overlaps *api.Overlaps, project string) string {
	if overlaps == nil {
		return ""
	}
	first := overlaps.Files[0]
	sentence := fmt.Sprintf("%d agents that were at work at the same time edited %s", first.Agents, changes.NameIn(project, first.Path))
	if more := overlaps.Count - 1; more > 0 {
		sentence += ", and there is overlap in " + textutil.Count(more, "more file")
	}
	return sentence
}

// Authors returns the labels of the steps that changed a file, in the order of their first change.
func Authors(file *api.ChangedFile) (labels []string) {
	seen := map[int]bool{}
	for i := range file.Changes {
		if change := &file.Changes[i]; !seen[change.Step] {
			seen[change.Step], labels = true, append(labels, change.Label)
		}
	}
	return labels
}
