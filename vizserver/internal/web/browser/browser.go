// Package browser opens a page in the user's browser, where there is one.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/proc"
)

// The reasons for which no browser is opened.
var (
	ErrSSH       = errors.New("this is an SSH session")
	ErrNoDisplay = errors.New("there is no display")
)

// Link returns the address that opens a run, or with no id the newest, in exchange for a ticket.
func Link(address, ticket, runID string) string {
	link := "http://" + address + "/?ticket=" + url.QueryEscape(ticket)
	if runID != "" {
		link += "&run=" + url.QueryEscape(runID)
	}
	return link
}

// Open starts the browser and does not wait for it. Other users can see the link, so it must hold no token.
func Open(link string) error {
	commands, err := openers(runtime.GOOS, os.Getenv)
	if err != nil {
		return err
	}
	for _, words := range commands {
		command := exec.Command(words[0], withLink(words[1:], link)...) //nolint:gosec,noctx // The user's choice, and it outlives us.
		command.SysProcAttr = proc.Detached()
		err = command.Start()
		if err == nil {
			go func() { _ = command.Wait() }()
			return nil
		}
	}
	return fmt.Errorf("start a browser: %w", err)
}

// openers lists the commands to try, each without the link.
func openers(system string, env func(string) string) (commands [][]string, err error) {
	if env("SSH_CONNECTION")+env("SSH_CLIENT")+env("SSH_TTY") != "" {
		return nil, ErrSSH
	}
	for _, choice := range filepath.SplitList(env("BROWSER")) {
		if _, err := exec.LookPath(choice); err == nil {
			commands = append(commands, []string{choice})
		} else if words := strings.Fields(choice); len(words) > 0 {
			commands = append(commands, words)
		}
	}
	// Unlike cmd.exe, this takes a link with & in it as it is.
	windows := []string{"rundll32.exe", "url.dll,FileProtocolHandler"}
	switch {
	case len(commands) > 0:
		return commands, nil
	case system == "darwin":
		return [][]string{{"open"}}, nil
	case system == "windows":
		return [][]string{windows}, nil
	case env("WSL_DISTRO_NAME")+env("WSL_INTEROP") != "":
		return [][]string{{"wslview"}, windows, {"/mnt/c/Windows/System32/" + windows[0], windows[1]}}, nil
	case env("DISPLAY")+env("WAYLAND_DISPLAY") == "":
		return nil, ErrNoDisplay
	default:
		return [][]string{{"xdg-open"}, {"x-www-browser"}}, nil
	}
}

// withLink puts the link where %s stands, as $BROWSER allows, or else last.
func withLink(args []string, link string) []string {
	args = slices.Clone(args)
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }); i >= 0 {
		args[i] = strings.Replace(args[i], "%s", link, 1)
		return args
	}
	return append(args, link)
}
