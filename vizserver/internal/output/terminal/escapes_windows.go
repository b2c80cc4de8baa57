package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes has the console act on escape sequences, which it does only when asked.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
