package browser

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// Tunnel returns the command that brings a port of this machine to the one where the user's browser is.
func Tunnel(port int) string {
	host, _ := os.Hostname()
	return tunnel(port, host, os.Getenv)
}

func tunnel(port int, host string, env func(string) string) string {
	command := fmt.Sprintf("ssh -L %d:127.0.0.1:%d ", port, port)
	// SSH_CONNECTION holds the client's address and port, then this machine's as the client reached it.
	if ends := strings.Fields(env("SSH_CONNECTION")); len(ends) == 4 {
		host = ends[2]
		if ends[3] != "22" {
			command += "-p " + ends[3] + " "
		}
	}
	if user := cmp.Or(env("USER"), env("LOGNAME"), env("USERNAME")); user != "" {
		command += user + "@"
	}
	return command + cmp.Or(host, "HOST")
}
