package redo

import (
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Command returns the command line for a request, for the shell of a system. It covers what the page can ask for.
func (o *Old) Command(request *api.RewindRequest, goos string) string {
	words := []string{"cwviz-serve", "rewind", textutil.ShellWord(o.ID, goos)}
	for _, name := range request.From {
		words = append(words, "--from", textutil.ShellWord(o.Plainest(name), goos))
	}
	if request.Failed {
		words = append(words, "--failed")
	}
	if o.Imported {
		words = append(words, "--dir", ".")
	}
	if request.Note != "" {
		words = append(words, "--note", textutil.ShellWord(textutil.Printable(request.Note), goos))
	}
	return strings.Join(words, " ")
}
