package check

import (
	"os"

	"github.com/cwviz/cwviz/hookfwd/keepall"
)

// keeping tells whether the server of a state folder keeps every run. If nobody asked for that, there is no finding.
func keeping(stateDir string) []Finding {
	const topic = "keep"
	choice, err := keepall.Read(stateDir)
	if err != nil {
		return []Finding{{topic, err.Error(), "Run cwviz-install --keep, or --keep=false."}}
	}
	if !choice.IsOn() {
		usual, _ := UsersStateDir()
		if elsewhere, _ := keepall.Read(usual); elsewhere.IsOn() {
			return []Finding{{topic, "this project's settings choose another state folder, whose server keeps no runs", "Choose the state folder in your shell or in your user settings."}}
		}
		return nil
	}
	folder := keepall.Folder(stateDir)
	if _, err := os.Stat(folder); err == nil {
		probe, err := os.CreateTemp(folder, ".probe-")
		if err != nil {
			return []Finding{{topic, "no run can be kept: " + err.Error(), "Make " + folder + " a folder that you can write to."}}
		}
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return []Finding{{Topic: topic, Fact: "every run is kept as it ends, in " + folder}}
}
