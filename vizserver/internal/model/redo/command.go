package redo

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Command returns the command line for a request, for the shell of a system. It covers what the page can ask for.
func (o *Old) Command(request *api.RewindRequest, goos string) string {
	command := "cwviz-serve rewind " + textutil.ShellWord(o.ID, goos)
	for _, name := range request.From {
		command += " --from " + textutil.ShellWord(o.Plainest(name), goos)
	}
	if request.Failed {
		command += " --failed"
	}
	if request.Note != "" {
		command += " --note " + textutil.ShellWord(textutil.Printable(request.Note), goos)
	}
	return command
}
