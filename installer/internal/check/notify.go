package check

import (
	"errors"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/hookfwd/state"
)

// UsersStateDir returns the state folder of the servers that hooks start, unless a project chooses another.
func UsersStateDir() (string, error) {
	layers, _ := readLayers("")
	return state.DirIn(layers.environment().get)
}

// notifications tells where a server that a hook starts gets its --notify command. With none there is no finding.
// The command is neither run nor shown, as it may hold a secret.
func notifications(env environment) []Finding {
	const topic, store = "notify", "Run cwviz-install --notify COMMAND."
	variable := env.get(notifycmd.Variable)
	switch refused := notifycmd.CheckVariable(); {
	case variable != "" && refused != nil:
		return []Finding{{topic, refused.Error(), "Take it out of that file."}}
	case variable == notifycmd.Off:
		return []Finding{{Topic: topic, Fact: notifycmd.Variable + " turns notifications off"}}
	case variable != "":
		return []Finding{{Topic: topic, Fact: "a command is set in " + notifycmd.Variable}}
	}
	stateDir, dirErr := UsersStateDir()
	stored, err := notifycmd.Read(stateDir)
	switch moved := notifycmd.CheckStateFolder(); {
	case dirErr != nil || err != nil:
		return []Finding{{topic, errors.Join(dirErr, err).Error(), store}}
	case stored.Command == "":
		return nil
	case moved != nil:
		return []Finding{{topic, moved.Error(), "Choose the state folder in your shell or in your user settings."}}
	default:
		return []Finding{{Topic: topic, Fact: "a command is set in " + notifycmd.Path(stateDir)}}
	}
}
