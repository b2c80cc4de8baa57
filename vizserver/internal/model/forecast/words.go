package forecast

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// A wording has the round figures that were last said of a run.
type wording struct{ minutes, usd *api.Span }

// of gives "about 7 to 15 minutes and $10 to $20 to go", or "at least 7 minutes and $10 to go".
func (w *wording) of(f *api.Forecast, now run.Millis) string {
	const minute = 60_000
	left := api.Span{Min: (f.Range.EndsAt.Min - float64(now)) / minute, Max: (f.Range.EndsAt.Max - float64(now)) / minute}
	w.minutes, w.usd = coarse(w.minutes, left, 1), coarse(w.usd, *cmp.Or(f.Range.CostUSD, &api.Span{}), 0.01)
	if f.AtLeast {
		return lowerBound(w.minutes.Min, w.usd.Min, f.AgentsLeft)
	}
	text, usd := Minutes(w.minutes), strings.TrimPrefix(Dollars(w.usd), "about ")
	if w.minutes.Max <= 1 {
		text = "under a minute"
	}
	switch {
	case w.usd.Max == 0:
		return text + " to go"
	case w.usd.Min < w.usd.Max/10:
		usd = "up to " + dollarText(w.usd.Max)
	}
	return text + " and " + usd + " to go"
}

func lowerBound(minutes, usd float64, agents int) string {
	text := textutil.Count(agents, "agent")
	if minutes > 0 {
		text = textutil.Count(int(minutes), "minute")
	}
	if usd > 0 {
		text += " and " + dollarText(usd)
	}
	return "at least " + text + " to go"
}

// coarse widens a span to round figures, which claim no more than is known. They count down freely, and go back up
// from those last said only by a good deal, so that none flips between two values.
func coarse(said *api.Span, span api.Span, finest float64) *api.Span {
	const (
		noise      = 1e-9 // keeps 0.3/0.1 from counting as less than 3
		leastClimb = 1.3
	)
	step := func(value float64) float64 {
		// That is steps of 1 from 5 to 10, of 5 up to 50, of 10 up to 100, and so on at every scale.
		unit := math.Pow(10, math.Floor(math.Log10(value)))
		if value < 5*unit {
			unit /= 2
		}
		return max(unit, finest)
	}
	low, high := step(span.Min), step(span.Max)
	round := &api.Span{Min: math.Floor(span.Min/low+noise) * low, Max: math.Ceil(span.Max/high-noise) * high}
	if said != nil && span.Max < said.Max*leastClimb {
		round.Max = min(round.Max, said.Max)
	}
	if said != nil && span.Min < (said.Min+low)*leastClimb {
		round.Min = min(round.Min, said.Min)
	}
	round.Min = min(round.Min, round.Max)
	return round
}

func gapNote(gaps []string) string {
	const most = 4
	if len(gaps) == 0 {
		return ""
	}
	if len(gaps) > most {
		gaps = append(gaps[:most-1:most-1], fmt.Sprint(len(gaps)-most+1, " more"))
	}
	return "It leaves out what cannot be told yet: " + strings.Join(gaps, ", ") + "."
}

// Dollars gives "about $5.00 to $12".
func Dollars(span *api.Span) string { return spanText(span, dollarText) }

// Minutes gives "about 7 to 12 minutes".
func Minutes(span *api.Span) string {
	text := spanText(span, func(minutes float64) string { return fmt.Sprintf("%.0f", max(minutes, 1)) })
	switch {
	case span.Max < 1 && span.AtLeast:
		return "at least some seconds"
	case span.Max < 1:
		return "under a minute"
	case strings.HasSuffix(text, " 1"):
		return text + " minute"
	}
	return text + " minutes"
}

func spanText(span *api.Span, format func(float64) string) string {
	text := format(span.Min)
	if high := format(span.Max); high != text {
		text += " to " + high
	}
	if span.AtLeast {
		return "at least " + text
	}
	return "about " + text
}

func dollarText(usd float64) string {
	if usd >= 10 {
		return fmt.Sprintf("$%.0f", usd)
	}
	return fmt.Sprintf("$%.2f", max(usd, 0.01))
}
