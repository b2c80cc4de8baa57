package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

const (
	// settling is how long after a run's end its last rows can still come.
	settling = 2 * time.Second
	// redrawPause is how often the clock moves and the window's size is looked at.
	redrawPause = 200 * time.Millisecond
	// shortestGap gathers a burst of changes into one redraw.
	shortestGap = 40 * time.Millisecond
)

type watchEvent struct {
	Event string `json:"event"`
	Data  any    `json:"data"`
}

// watcher shows one run as it changes.
type watcher struct {
	*app
	id      string
	options showOptions
	// board is nil in a pipe.
	board *terminal.Board
	log   terminal.Log
}

func (a *app) watch(ctx context.Context, runs *hub.Hub, found *hub.Run, options showOptions) error {
	w := &watcher{app: a, id: found.ID(), options: options, log: terminal.Log{Out: a.stdout}}
	if !options.json && !terminal.ScreenOf(a.stdout).IsPipe() {
		w.board = &terminal.Board{Out: a.stdout}
	}
	shown, err := found.ViewWithTokens()
	if err == nil && (shown.Status == run.Running || time.Since(shown.EndedAt.Time()) < settling) {
		if err = w.follow(ctx, runs); err == nil {
			shown, err = found.ViewWithTokens()
		}
	}
	if err != nil {
		return err
	}
	if err := w.finish(found, shown); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return exitError(exitCancelled)
	}
	if shown.Has(api.UnknownVerdict) {
		details, _ := found.Details()
		a.remark(howToTeach(&shown.Head, details))
	}
	if shown.Has(api.GraphNotLoaded) {
		a.remark(shown.GraphNote)
	}
	return exitError(exitCodeOf(&shown.Head))
}

// follow returns once the run has been over for long enough, is lost from sight or has no client left, or the context is done.
func (w *watcher) follow(ctx context.Context, runs *hub.Hub) error {
	defer runs.Start()()
	subscription := runs.Subscribe(w.id)
	defer subscription.Close()
	if w.board != nil {
		defer w.board.Close()
	}
	for liveAt := time.Now(); ; time.Sleep(shortestGap) {
		messages, shown := subscription.Next(), subscription.LastSent(w.id)
		if shown != nil && shown.Status == run.Running {
			liveAt = time.Now()
		}
		if err := w.show(shown, messages); err != nil {
			return err
		}
		if time.Since(liveAt) > settling || shown != nil && w.isLost(shown, time.Now()) {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-w.options.over:
			return nil
		case <-subscription.Ready():
		case <-time.After(redrawPause):
		}
	}
}

func (w *watcher) show(shown *api.Run, messages []hub.Message) error {
	switch {
	case shown == nil:
		return nil
	case w.board != nil:
		return w.board.Show(shown, time.Now())
	case shown.Status != run.Running && !w.options.json:
		// A line cannot be taken back, and a step that now looks interrupted may have its result on the way.
		return nil
	case !w.options.json:
		return w.log.Show(shown, time.Now())
	}
	for _, message := range messages {
		if message.Event == "run" || message.Event == "patch" {
			if err := w.printJSONLine(watchEvent(message)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *watcher) finish(found *hub.Run, shown *api.Run) error {
	if w.options.json {
		return w.printJSONLine(watchEvent{"end", shown})
	}
	if w.board == nil {
		if err := w.log.Show(shown, time.Now()); err != nil {
			return err
		}
		fmt.Fprintln(w.stdout)
	}
	return w.printRun(found, shown, w.options)
}

// isLost reports whether to give up on a run whose Claude Code cannot be seen, and which may thus never leave a record.
func (w *watcher) isLost(shown *api.Run, now time.Time) bool {
	if shown.Status != run.Running || shown.UnseenSince == 0 || w.options.unseenTimeout == 0 {
		return false
	}
	// A run is silent for good reason until its usage limit resets.
	silentSince := shown.UnseenSince
	for i := range shown.Steps {
		silentSince = max(silentSince, shown.Steps[i].WaitsUntil)
	}
	return now.Sub(silentSince.Time()) > w.options.unseenTimeout
}
