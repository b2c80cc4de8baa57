package hub_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/replay"
)

func eachRecording(t *testing.T, test func(*testing.T, replay.Case, *replay.Recording)) {
	t.Helper()
	cases, err := replay.Cases("../../../testdata/recordings")
	is.New(t).NoErr(err)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			recording, err := replay.Open(c.Path)
			is.New(t).NoErr(err)
			test(t, c, recording)
		})
	}
}

func checkMoment(h *hub.Hub, moment replay.Moment, from replay.Evidence) error {
	rows, err := h.Catalog.List(catalog.Query{})
	err = errors.Join(err, moment.CheckList(encode(rows)))
	for _, want := range moment.Runs {
		shown, failure := tryViewWithTokens(h, want.ID)
		err = errors.Join(err, failure, want.Check(encode(shown), from))
	}
	return err
}

func TestRecordingsReadCold(t *testing.T) {
	eachRecording(t, func(t *testing.T, c replay.Case, recording *replay.Recording) {
		t.Helper()
		is, config := is.New(t), newConfig(t)
		player := replay.NewPlayer(recording, filepath.Dir(config), replay.Options{})
		defer player.Close()
		for _, moment := range c.Moments {
			is.NoErr(moment.Reach(t.Context(), player))
			is.NoErr(checkMoment(coldHub(t, config), moment, replay.FilesAlone))
		}
	})
}

func TestRecordingsFollowedWithHooks(t *testing.T) {
	eachRecording(t, func(t *testing.T, c replay.Case, recording *replay.Recording) {
		t.Helper()
		config := newConfig(t)
		h := liveHub(t, config)
		player := replay.NewPlayer(recording, filepath.Dir(config), replay.Options{Hook: func(payload []byte, pid int) { sendHook(t, h, payload, pid) }})
		defer player.Close()
		for _, moment := range c.Moments {
			is.New(t).NoErr(moment.Reach(t.Context(), player))
			eventually(t, func() error { return checkMoment(h, moment, replay.HooksAndFiles) })
		}
	})
}

// stormyClient delivers a recording badly: hooks are lost, repeated and late, writes are split anywhere,
// the server looks in between, and is replaced at some point.
type stormyClient struct {
	t      *testing.T
	random *rand.Rand
	config string
	ids    []string
	hub    *hub.Hub
	pages  []*page
	late   []func()
}

func (c *stormyClient) restart() {
	c.hub, c.pages = liveHub(c.t, c.config), nil
	for _, id := range c.ids {
		c.pages = append(c.pages, openPage(c.t, c.hub, id))
	}
}

func (c *stormyClient) hook(payload []byte, pid int) {
	for range c.random.IntN(3) {
		c.late = append(c.late, func() { sendHook(c.t, c.hub, payload, pid) })
	}
	c.deliver(c.random.IntN(3))
}

func (c *stormyClient) deliver(count int) {
	c.random.Shuffle(len(c.late), func(i, j int) { c.late[i], c.late[j] = c.late[j], c.late[i] })
	for ; count > 0 && len(c.late) > 0; count-- {
		c.late[0]()
		c.late = c.late[1:]
	}
}

func (c *stormyClient) write(path string, data []byte, appending bool) error {
	cut := c.random.IntN(len(data) + 1)
	err := replay.WriteFile(path, data[:cut], appending)
	if c.random.IntN(40) == 0 {
		c.restart()
	}
	for i, id := range c.ids {
		if c.random.IntN(2) == 0 {
			_, _ = tryViewWithTokens(c.hub, id)
			c.pages[i].catchUp()
		}
	}
	return errors.Join(err, replay.WriteFile(path, data[cut:], true))
}

func comparableForm(shown *api.Run) string {
	if shown == nil {
		return "gone"
	}
	copied := *shown
	// A forecast depends on when it is made, and on the one before it.
	copied.Revision, copied.Forecast = 0, nil
	return string(encode(copied))
}

func TestAnyDeliveryEndsLikeAColdRead(t *testing.T) {
	eachRecording(t, func(t *testing.T, c replay.Case, recording *replay.Recording) {
		t.Helper()
		for seed := range uint64(3) {
			client := &stormyClient{t: t, random: rand.New(rand.NewPCG(seed, uint64(recording.StartedAt))), config: newConfig(t)}
			for _, want := range c.Moments[len(c.Moments)-1].Runs {
				client.ids = append(client.ids, want.ID)
			}
			client.restart()
			player := replay.NewPlayer(recording, filepath.Dir(client.config), replay.Options{Hook: client.hook, Write: client.write})
			is.New(t).NoErr(player.End(t.Context()))
			client.deliver(len(client.late))
			for i, id := range client.ids {
				eventually(t, func() error {
					want := comparableForm(viewWithTokens(t, coldHub(t, client.config), id))
					followed, _ := tryViewWithTokens(client.hub, id)
					client.pages[i].catchUp()
					for _, got := range []string{comparableForm(followed), comparableForm(client.pages[i].run)} {
						if got != want {
							return fmt.Errorf("seed %d:\n got %s\nwant %s", seed, got, want)
						}
					}
					return nil
				})
			}
		}
	})
}
