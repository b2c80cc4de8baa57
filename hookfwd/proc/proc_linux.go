package proc

import (
	"os"
	"strconv"
	"strings"
)

// Domain names the space in which this process's pids have a meaning, as Claude
// Code writes pidDomain. It is empty where unknown.
func Domain() string {
	namespace, err := os.Readlink("/proc/self/ns/pid")
	if err != nil {
		return ""
	}
	machine, _ := os.ReadFile("/etc/machine-id") // many containers have none
	return "linux:" + strings.TrimSpace(string(machine)) + ":" + namespace
}

func inspect(pid int) (start string, alive bool) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		// /proc can be missing, or hide other users' processes.
		return "", exists(pid)
	}
	// Field 2 is the command's name, which can hold spaces and brackets. See proc_pid_stat(5).
	stat := string(data)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	const stateField, startField = 0, 19 // fields 3 and 22
	if len(fields) <= startField {
		return "", exists(pid)
	}
	return fields[startField], fields[stateField] != "Z" && fields[stateField] != "X"
}
