package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func envOf(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestEachSystemHasItsOpener(t *testing.T) {
	for _, c := range []struct {
		system string
		env    []string
		want   string
	}{
		{"linux", []string{"DISPLAY=:0"}, "xdg-open URL"},
		{"linux", []string{"WAYLAND_DISPLAY=w"}, "xdg-open URL"},
		{"linux", nil, ErrNoDisplay.Error()},
		{"linux", []string{"WSL_DISTRO_NAME=Debian", "DISPLAY=:0"}, "wslview URL"},
		{"linux", []string{"BROWSER=fox --tab=%s --new"}, "fox --tab=URL --new"},
		{"darwin", nil, "open URL"},
		{"darwin", []string{"SSH_TTY=/dev/ttys0", "BROWSER=fox"}, ErrSSH.Error()},
		{"windows", nil, "rundll32.exe url.dll,FileProtocolHandler URL"},
	} {
		commands, err := openers(c.system, envOf(c.env...))
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(withLink(commands[0], "URL"), " ")
		}
		is.New(t).Equal(got, c.want)
	}
}

func TestTunnelNamesThisMachineAsTheClientReachedIt(t *testing.T) {
	is := is.New(t)
	is.Equal(tunnel(80, "box", envOf()), "ssh -L 80:127.0.0.1:80 box")
	is.Equal(tunnel(80, "box", envOf("USER=dev", "SSH_CONNECTION=192.0.2.1 5000 192.0.2.2 22")), "ssh -L 80:127.0.0.1:80 dev@192.0.2.2")
	is.Equal(tunnel(80, "box", envOf("SSH_CONNECTION=192.0.2.1 5000 192.0.2.2 2222")), "ssh -L 80:127.0.0.1:80 -p 2222 192.0.2.2")
}
