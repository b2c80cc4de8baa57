package replay

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const sessionsDir = ".claude/sessions"

// Options say how a recording is played.
type Options struct {
	// Speed is 1 for the recorded pace and 2 for twice that. 0 plays at once.
	Speed float64
	// Start is the time that the recording's start is given. By default it is now, or, with no Speed, so long ago
	// that the recording ends now.
	Start time.Time
	// Hook gets each hook payload, with the value of CLAUDE_PID. The player waits for it. Nil drops the hooks.
	Hook func(payload []byte, clientPID int)
	// Write replaces [WriteFile], so that a test can split writes. The file's folder exists.
	Write func(path string, data []byte, appending bool) error
}

// Player plays one recording into a home folder. Several may share a home. It is not safe for concurrent use.
//
// A real process stands in for the recorded client, so that the client can be seen to live and to die.
type Player struct {
	opts   Options
	home   string
	clock  clock
	ops    []Op
	played int64
	client *fakeClient
	// sessionFile is the recorded session file of the client that now runs.
	sessionFile string
}

// NewPlayer returns a player at the start of rec. Close it when done.
func NewPlayer(rec *Recording, home string, opts Options) *Player {
	if opts.Write == nil {
		opts.Write = WriteFile
	}
	return &Player{opts: opts, home: home, clock: newClock(rec, opts), ops: rec.Ops}
}

// To plays every op up to ms milliseconds into the recording, and leaves the client as it was then.
func (p *Player) To(ctx context.Context, ms int64) error {
	began, from := time.Now(), p.played
	for len(p.ops) > 0 && p.ops[0].T <= ms {
		op := p.ops[0]
		if p.opts.Speed > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(time.Until(began.Add(p.clock.scale(op.T - from)))):
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.apply(op); err != nil {
			return fmt.Errorf("%s at %d ms: %w", op.Op, op.T, err)
		}
		p.ops, p.played = p.ops[1:], op.T
	}
	return nil
}

// End plays the rest of the recording. The client is then dead.
func (p *Player) End(ctx context.Context) error {
	defer p.Close()
	return p.To(ctx, math.MaxInt64)
}

// Close kills the client, which leaves its session file behind as a real one does. It may be called again.
func (p *Player) Close() {
	if p.client != nil {
		p.client.kill()
	}
}

func (p *Player) apply(op Op) error {
	if op.Op == OpMove {
		return move(p.local(op.Path), p.local(op.Data))
	}
	isSession := path.Dir(op.Path) == sessionsDir
	if isSession {
		// A recording's clients follow one another: a new session file means that the last client died.
		if p.sessionFile != "" && p.sessionFile != op.Path {
			p.Close()
			p.client = nil
		}
		p.sessionFile = op.Path
	}
	if p.client == nil {
		client, err := startFakeClient()
		if err != nil {
			return err
		}
		p.client = client
	}
	data := p.clock.shift(localizeHome(op.Data, p.home))
	if op.Op == OpHook {
		if p.opts.Hook != nil {
			p.opts.Hook([]byte(data), p.client.pid)
		}
		return nil
	}
	file := p.local(op.Path)
	if isSession {
		file = p.local(path.Join(sessionsDir, strconv.Itoa(p.client.pid)+".json"))
		data = p.client.rewriteSessionFile(data)
	}
	if op.Op == OpRemove {
		return os.RemoveAll(file)
	}
	return p.write(file, data, op)
}

func (p *Player) write(file, data string, op Op) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if err := p.opts.Write(file, []byte(data), op.Op == OpAppend); err != nil {
		return err
	}
	at := p.clock.at(op.T)
	return os.Chtimes(file, at, at)
}

func (p *Player) local(recorded string) string {
	return filepath.Join(p.home, filepath.FromSlash(recorded))
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// WriteFile adds data to a file, or replaces the file with it, creating it if need be.
func WriteFile(path string, data []byte, appending bool) error {
	if !appending {
		return os.WriteFile(path, data, 0o600)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func localizeHome(data, home string) string {
	// Forward slashes need no escaping at any depth of JSON, and Windows takes them too.
	return strings.ReplaceAll(data, Home, filepath.ToSlash(home))
}
