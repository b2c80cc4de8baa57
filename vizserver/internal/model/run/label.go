package run

import "strings"

// MayBeUnlabelled is IsUnlabelled for a text that must quote no prompt. Claude Code writes a prompt's start where the script
// gave no label, so until the transcript is read, a label of several words could be either.
func (s *Step) MayBeUnlabelled() bool {
	return s.IsUnlabelled() || s.Call != "" && s.Prompt() == "" && strings.Contains(s.Label, " ")
}
