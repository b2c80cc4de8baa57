package setup

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/installer/internal/change"
)

// changeKeep returns the change that has every run kept, or none. A nil choice changes nothing.
func changeKeep(site Site, stateDir string, on *bool) (change.Change, error) {
	if on == nil {
		return change.Change{}, nil
	}
	var choice keepall.Choice
	if *on {
		// A file that cannot be read is replaced.
		if choice, _ = keepall.Read(stateDir); !choice.IsOn() {
			choice.Since = time.Now().UTC()
		}
		if !slices.Contains(choice.Settings, site.Settings) {
			choice.Settings = append(choice.Settings, site.Settings)
		}
	}
	return storeKeep(stateDir, choice)
}

// removeKeep returns the change that withdraws the wish of the install at a site. Runs that were kept stay.
func removeKeep(site Site, stateDir string) (change.Change, error) {
	choice, _ := keepall.Read(stateDir)
	i := slices.Index(choice.Settings, site.Settings)
	if i < 0 {
		return change.Change{}, nil
	}
	choice.Settings = slices.Delete(choice.Settings, i, i+1)
	return storeKeep(stateDir, choice)
}

func storeKeep(stateDir string, choice keepall.Choice) (change.Change, error) {
	file, err := change.Read(keepall.Path(stateDir))
	file.After, file.Private = choice.Encode(), true
	return file, err
}
