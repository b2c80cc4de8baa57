package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// lastRowsDelay is how long after a run's end its last rows may still be flushed.
const lastRowsDelay = time.Second

// ErrNotKept tells that cwviz has no copy of a run.
var ErrNotKept = errors.New("is not kept")

// Stored tells of a kept run's file.
type Stored struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Unchanged tells that the file was there already.
	Unchanged bool `json:"unchanged,omitempty"`
}

func (h *Hub) stored(runID string, unchanged bool) Stored {
	path := kept.Path(h.StateDir, runID)
	return Stored{runID, path, kept.StampOf(path).Size, unchanged}
}

func refusal(code, format string, values ...any) error {
	return &api.Fault{Status: http.StatusConflict, Code: code, Message: fmt.Sprintf(format, values...)}
}

// Keep copies the run into the state folder. A copy that is whole and current stays as it is, since its child scripts
// and graph file are closer to the launch than today's.
func (r *Run) Keep(ctx context.Context) (Stored, error) {
	h := r.hub
	unlock, err := h.lockKept()
	if err != nil {
		return Stored{}, err
	}
	defer unlock()
	earlier, err := kept.Open(kept.Path(h.StateDir, r.ID()))
	if errors.Is(err, kept.ErrNewer) {
		return Stored{}, refusal("newer_copy", "the kept copy of %s was %v", r.ID(), err)
	}
	write, isCopy, err := r.packed(ctx, earlier)
	if err == nil && !isCopy {
		err = h.store(r.ID(), write)
	}
	return h.stored(r.ID(), isCopy), err
}

// WriteKept writes the file that Keep would store, and stores nothing.
func (r *Run) WriteKept(ctx context.Context, to io.Writer) error {
	write, _, err := r.packed(ctx, nil)
	if err != nil {
		return err
	}
	return write(to)
}

// packed returns what writes the run as one file, and whether that is the copy which the state folder has already.
// replaced is the copy that the file will take the place of, or nil.
func (r *Run) packed(ctx context.Context, replaced *kept.Archive) (write func(io.Writer) error, isCopy bool, err error) {
	var row api.Summary
	var keeping source.Keeping
	if _, ok := r.source.(*claudecode.Keepable); !ok || !kept.IsRunID(r.ID()) {
		return nil, false, refusal("not_keepable", "%s is not a run of Claude Code's, and has no files to keep", r.ID())
	}
	if err := r.read(func(m *model) { row, keeping = m.summary(), m.keeping() }); err != nil {
		return nil, false, err
	}
	if row.Status == run.Running {
		return nil, false, r.stillRunning()
	}
	if row.Kept {
		archive, err := kept.Open(kept.Path(r.hub.StateDir, r.ID()))
		if err == nil {
			write = func(to io.Writer) error { return archive.Copy(ctx, to, archive.Header) }
			err = write(io.Discard)
		}
		switch {
		case err == nil:
			return write, true, nil
		case keeping.Graph != nil:
			return nil, false, fmt.Errorf("the kept copy of %s: %w", r.ID(), err)
		}
		// The copy is damaged, and Claude Code still has all that it takes to make another.
	}
	if wait := lastRowsDelay - time.Since(row.EndedAt.Time()); wait <= lastRowsDelay {
		time.Sleep(wait)
	}
	packing, err := r.pack()
	if err == nil && replaced != nil {
		if lost := packing.TranscriptsOnlyIn(replaced); lost > 0 {
			err = refusal("would_lose", "the kept copy of %s has %s that Claude Code has since deleted, so it stays; "+
				"--output writes the run as it is now, and forget removes that copy", r.ID(), textutil.Count(lost, "transcript"))
		}
	}
	return func(to io.Writer) error { return packing.Write(ctx, to) }, false, err
}

func (r *Run) stillRunning() error {
	return refusal("still_running", "%s is still running; keep it when it has ended, or have cwviz-install --keep do that for every run", r.ID())
}

func (r *Run) pack() (packing *claudecode.Packing, err error) {
	controlLog, err := os.ReadFile(controldir.In(r.hub.StateDir).Log(r.ID()))
	if err != nil && !controldir.IsAbsent(err) {
		return nil, err
	}
	prepare := func(m *model) (needsTrace bool) {
		if m.source.(*claudecode.Keepable).MayHaveForks() {
			m.source.Recount()
			r.countAll(m)
		}
		// A child whose name the script works out is found only by running it.
		return m.chosen().Children != nil
	}
	var refused error
	err = r.readRetraced(fullPatience, prepare, func(m *model) {
		switch {
		case m.run.Status() == run.Running:
			refused = r.stillRunning()
		case m.keeping().Graph != nil:
			refused = refusal("deleted", "Claude Code has just deleted %s; its earlier copy stays", r.ID())
		default:
			packing = m.source.(*claudecode.Keepable).Pack(m.graphs.Keep(m.subject(), m.chosen().Children), controlLog)
		}
	})
	return packing, errors.Join(err, refused)
}

// lockKept lets one program at a time look at a copy and then change it.
func (h *Hub) lockKept() (unlock func(), err error) {
	const patience = 2 * time.Minute
	if h.StateDir == "" {
		return nil, errors.New("there is no state folder to keep runs in")
	}
	return state.Lock(h.StateDir, "kept", patience)
}

// store replaces a run's copy in one step. The caller holds the lock.
func (h *Hub) store(runID string, write func(io.Writer) error) error {
	path := kept.Path(h.StateDir, runID)
	if err := os.MkdirAll(keepall.Folder(h.StateDir), 0o700); err != nil {
		return err
	}
	atomicfile.RemoveLeftovers(path)
	if err := atomicfile.Stream(path, 0o600, write); err != nil {
		return err
	}
	h.keptChanged(runID)
	return nil
}

// keptChanged tells pages that a run's copy has come or gone.
func (h *Hub) keptChanged(runID string) {
	if entry := h.Catalog.Get(runID); entry != nil && h.followers.started() {
		h.changed(entry)
		h.followers.wake(h.runOf(entry))
	}
}

// Forget removes the run's copy. remains tells that Claude Code still has files of the run, which are never touched.
func (r *Run) Forget() (remains bool, err error) {
	h := r.hub
	unlock, err := h.lockKept()
	if err != nil {
		return false, err
	}
	defer unlock()
	err = fs.ErrNotExist
	if path := kept.Path(h.StateDir, r.ID()); kept.IsRunID(r.ID()) {
		atomicfile.RemoveLeftovers(path)
		err = atomicfile.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return true, fmt.Errorf("%s %w", r.ID(), ErrNotKept)
	}
	h.keptChanged(r.ID())
	return r.read(func(*model) {}) == nil, err
}

// MayHave is false only for a run that is gone, from Claude Code's files and from those kept.
func (h *Hub) MayHave(runID string) bool {
	_, err := h.Find(runID)
	return !errors.Is(err, api.ErrNotFound)
}
