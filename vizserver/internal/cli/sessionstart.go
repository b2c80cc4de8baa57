package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

const sessionStartName = "session-start"

func (a *app) sessionStartCommand() *ff.Command {
	return &ff.Command{
		Name: sessionStartName, Usage: "cwviz-serve session-start", Flags: newFlags(sessionStartName),
		ShortHelp: "tell a new Claude Code session of this project's unfinished runs",
		LongHelp: `A SessionStart hook. It prints nothing when there are none, and always exits with 0.

Example:
  cwviz-install --session-start`,
		Exec: func(ctx context.Context, _ []string) error {
			a.sessionStart(ctx)
			return nil
		},
	}
}

// sessionStart has a session waiting for it, so on any trouble, a slow disk included, it says nothing.
func (a *app) sessionStart(ctx context.Context) {
	const patience = 3 * time.Second
	briefing := make(chan string, 1)
	go func() {
		defer close(briefing)
		defer func() { _ = recover() }()
		briefing <- a.briefing()
	}()
	select {
	case text := <-briefing:
		fmt.Fprint(a.stdout, text)
	case <-time.After(patience):
	case <-ctx.Done():
	}
}

func (a *app) briefing() string {
	// An interrupted run is news only while it is among the project's latest.
	const newsFor, latest = 7 * 24 * time.Hour, 50
	runs, _, err := a.readingHub()
	if err != nil {
		return ""
	}
	here, err := currentProject()
	if err != nil {
		return ""
	}
	now := time.Now()
	return digest.Briefing(runs.Catalog.RecentIn(here, now.Add(-newsFor), latest), now)
}
