package launch

import (
	"path/filepath"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
)

// kept lists the variables that the server, and a browser that it opens, need.
// A name that ends in * is a prefix. The server outlives the session that
// started it, so it gets nothing else: no API keys, and nothing of that session.
const kept = `
	CWVIZ_* CLAUDE_CONFIG_DIR GOMAXPROCS GOMEMLIMIT GOGC GODEBUG GOTRACEBACK GOCOVERDIR GORACE
	HOME USER LOGNAME SHELL PATH TMPDIR TZ LANG LANGUAGE LC_* XDG_* __CF_USER_TEXT_ENCODING
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_* LD_LIBRARY_PATH

	BROWSER DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS DESKTOP_SESSION PULSE_SERVER
	GNOME_* KDE_* GTK_* GDK_* QT_* MOZ_* NIXOS_* XCURSOR_* XMODIFIERS
	SSH_CONNECTION SSH_CLIENT SSH_TTY WSL* VSCODE_IPC_HOOK_CLI REMOTE_CONTAINERS* CODESPACES

	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE HOMEPATH
	APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES* PROGRAMW6432
`

// serverEnv returns the environment of a server that a process with environ starts.
func serverEnv(environ []string, stateDir string) []string {
	env := []string{"CWVIZ_ON_DEMAND=true", "CWVIZ_STATE_DIR=" + stateDir}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		switch upper := strings.ToUpper(name); {
		case upper == "CWVIZ_ON_DEMAND", upper == "CWVIZ_STATE_DIR", upper == notifycmd.Variable, !isKept(upper):
			continue
		case value != "" && (upper == "CWVIZ_GRAPH" || upper == "CLAUDE_CONFIG_DIR"):
			// The server runs in another folder.
			if path, err := filepath.Abs(value); err == nil {
				value = path
			}
		}
		env = append(env, name+"="+value)
	}
	return env
}

func isKept(name string) bool {
	for pattern := range strings.FieldsSeq(kept) {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		if name == pattern || isPrefix && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
