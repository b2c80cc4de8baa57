package terminal

import (
	"io"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

// The alternate screen, unlike moving the cursor up, is not upset by a window that changes size.
// Wrapping is off too, for a terminal that draws some character wider than Unicode says.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	home        = "\x1b[H"
	clearLine   = "\x1b[K"
	clearBelow  = "\x1b[J"
)

// Board redraws a live run in place.
type Board struct {
	Out   io.Writer
	drawn string
	size  Screen
}

// Show draws the run, unless the screen would look the same.
func (b *Board) Show(r *api.Run, now time.Time) error {
	size := ScreenOf(b.Out)
	lines := size.Live(r, now)
	picture := home + clearLine + strings.Join(lines, "\r\n"+clearLine)
	if len(lines) < size.Height {
		picture += "\r\n" + clearBelow
	}
	if picture == b.drawn && size == b.size {
		return nil
	}
	text := picture
	if b.drawn == "" {
		text = enterScreen + picture
	}
	b.drawn, b.size = picture, size
	_, err := io.WriteString(b.Out, text)
	return err
}

// Close gives the terminal back as it was. It can be called twice.
func (b *Board) Close() {
	if b.drawn != "" {
		_, _ = io.WriteString(b.Out, leaveScreen)
		b.drawn = ""
	}
}

// Log appends a plain line for each change of a run, a step or an action.
type Log struct {
	Out    io.Writer
	status string
	steps  map[int]loggedStep
	// actions has each action's delivery.
	actions map[int]api.Delivery
	// forecast is the last that was printed, at forecastAt.
	forecast   string
	forecastAt time.Time
}

type loggedStep struct {
	agentID string
	status  run.Status
	quiet   bool
	repeats bool
}

// Show prints what has changed since the last call.
func (l *Log) Show(r *api.Run, now time.Time) error {
	var lines []string
	add := func(at time.Time, status, subject, note string) {
		const statusWidth = len(run.Interrupted)
		lines = append(lines, Screen{}.line(text(at.Format(time.TimeOnly)), gap(gutter),
			text(status), gap(max(0, statusWidth-len(status))+gutter), text(subject), gap(gutter), text(note)))
	}
	if status := digest.Status(&r.Summary); status != l.status && r.Status == run.Running {
		l.status = status
		add(now, status, digest.Join(" ", "run", r.Name, r.ID), r.Cause)
	}
	if l.steps == nil {
		l.steps, l.actions = map[int]loggedStep{}, map[int]api.Delivery{}
	}
	for i := range r.Steps {
		step := &r.Steps[i]
		if logged := (loggedStep{step.AgentID, step.Status, step.Attention == api.AttentionQuiet, step.Repeating != nil}); logged != l.steps[i] {
			l.steps[i] = logged
			add(changedAt(step, now), string(step.Status), digest.Join(" / ", step.Phase, digest.Label(step)), digest.Note(step, now))
		}
	}
	for i := range r.Actions {
		action := &r.Actions[i]
		if delivery, logged := l.actions[i]; !logged || delivery != action.Delivery {
			l.actions[i] = action.Delivery
			add(max(action.At, action.DeliveredAt).Time(), string(action.Kind), digest.Target(r, action), digest.ActionNote(action))
		}
	}
	if ahead := r.Forecast; ahead != nil && ahead.Text != l.forecast && now.Sub(l.forecastAt) >= time.Minute {
		l.forecast, l.forecastAt = ahead.Text, now
		add(now, "forecast", ahead.Text, "")
	}
	return Print(l.Out, lines)
}

// changedAt is when a step got its status, which for one that was under way before the watch is not now.
func changedAt(step *api.Step, now time.Time) time.Time {
	switch {
	case step.EndedAt != 0:
		return step.EndedAt.Time()
	case step.Status == run.Running && step.Attention == "" && step.StartedAt != 0:
		return step.StartedAt.Time()
	default:
		return now
	}
}
