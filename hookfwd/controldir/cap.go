package controldir

import (
	"errors"
	"strconv"
	"strings"
)

// CapFlag starts the argument of the control hook that sets a cap for all runs. The dollars follow it.
const CapFlag = "--max-usd="

// NoCap stands in the place of the dollars where there is no cap.
const NoCap = "off"

// LargestCap is in dollars.
const LargestCap = 1_000_000

// CheckCap refuses a number of dollars that is no cap.
func CheckCap(usd float64) error {
	if usd > 0 && usd <= LargestCap {
		return nil
	}
	return errors.New("a cap is a number of dollars above 0 and at most " + strconv.Itoa(LargestCap) + ", such as 20 or 7.50")
}

// ParseCap reads a cap such as 7.50 or $20. A comma is refused, since 1,500 is read in two ways.
func ParseCap(text string) (usd float64, err error) {
	if text = strings.TrimPrefix(strings.TrimSpace(text), "$"); strings.Trim(text, "0123456789.") == "" {
		usd, _ = strconv.ParseFloat(text, 64)
	}
	return usd, CheckCap(usd)
}

// CapIn returns the text of the cap among a hook's arguments.
func CapIn(args []string) (text string, found bool) {
	for _, arg := range args {
		if text, found = strings.CutPrefix(arg, CapFlag); found {
			return text, true
		}
	}
	return "", false
}
