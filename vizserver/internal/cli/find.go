package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

const runHelp = `RUN is a run's id, a unique start of one, or "last", this project's newest run.`

// currentProject returns the project that holds the working folder.
func currentProject() (string, error) {
	cwd, err := realFolder(".")
	return project.Root(cwd), err
}

// findRun returns the run that a name stands for. In a project with no run, "last" is the machine's newest, with a remark.
func (a *app) findRun(runs *hub.Hub, name string, f folders) (*hub.Run, error) {
	found, elsewhere, err := lookUpRun(runs, name, f)
	if elsewhere != "" {
		a.remark(elsewhere)
	}
	return found, err
}

// readRun is findRun for a command that needs nothing but that one run.
func (a *app) readRun(name string) (*hub.Run, error) {
	runs, f, err := a.readingHub()
	if err != nil {
		return nil, err
	}
	return a.findRun(runs, name, f)
}

// findOwnRun is findRun for a command that acts on the run, or whose exit code says how it went. There, "last" must
// not fall back on another project's run.
func findOwnRun(runs *hub.Hub, name, verb string, f folders) (*hub.Run, error) {
	found, elsewhere, err := lookUpRun(runs, name, f)
	if elsewhere != "" {
		return nil, errors.New(elsewhere + "; to " + verb + " that one, give its id")
	}
	return found, err
}

// lookUpRun also returns a sentence on whose run it found, when that is not the project's that "last" stands for.
func lookUpRun(runs *hub.Hub, name string, f folders) (found *hub.Run, elsewhere string, err error) {
	if name != hub.Last {
		found, err = runs.Find(name)
		return found, "", explainNotFound(err, name)
	}
	here, err := currentProject()
	if err != nil {
		return nil, "", fmt.Errorf("find this project: %w", err)
	}
	if newest := runs.NewestIn(here); newest != nil {
		return newest, "", nil
	}
	found, err = runs.Find(hub.Last)
	if errors.Is(err, api.ErrNotFound) {
		return nil, "", errors.New(noRuns(f))
	} else if err != nil {
		return nil, "", err
	}
	shown, err := found.View()
	if err != nil {
		return nil, "", err
	}
	owner := cmp.Or(shown.Project, "an unknown project")
	return found, fmt.Sprintf("this project (%s) has no run; the newest on this machine is %s, of %s", here, shown.ID, owner), nil
}

func explainNotFound(err error, name string) error {
	switch {
	case !errors.Is(err, api.ErrNotFound):
		return err
	case strings.Contains(name, ":"):
		return fmt.Errorf("%q looks like a posted run, which only its server knows; \"cwviz-serve open\" shows those", name)
	default:
		return fmt.Errorf("no run's id starts with %q; \"cwviz-serve runs\" lists them", name)
	}
}
