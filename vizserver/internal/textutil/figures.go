package textutil

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration gives "850ms", "4.2s", "3m 07s", "2h 05m" or "3d 4h".
func Duration(d time.Duration) string {
	seconds := int(d / time.Second)
	switch minutes, hours := seconds/60, seconds/3600; {
	case seconds < 1:
		return fmt.Sprintf("%dms", max(0, d.Milliseconds()))
	case seconds < 10:
		return d.Truncate(time.Second / 10).String()
	case minutes < 1:
		return fmt.Sprintf("%ds", seconds)
	case hours < 1:
		return fmt.Sprintf("%dm %02ds", minutes, seconds%60)
	case hours < 48:
		return fmt.Sprintf("%dh %02dm", hours, minutes%60)
	default:
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	}
}

// Compact gives "999", "1.2k", "120k" or "3.4M".
func Compact(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	value, units := float64(n)/1000, "kMB"
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	decimals := 1
	if value >= 100 {
		decimals = 0
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', decimals, 64), ".0") + units[:1]
}
