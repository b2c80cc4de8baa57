package hub_test

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestRunsOfASecondConfigFolder(t *testing.T) {
	is, stateDir := is.New(t), t.TempDir()
	var configs []string
	var runs []*claudetest.Run
	for _, id := range []string{"wf_own", "wf_hooked", "wf_opened"} {
		r := claudetest.NewRun(t, newConfig(t), id)
		r.Do("PASS")
		r.End("completed", nil)
		configs, runs = append(configs, r.Config), append(runs, r)
	}
	command := func(config string) *hub.Hub {
		return hub.New(hub.Options{Config: config, StateDir: stateDir, Graphs: coldHub(t, config).Graphs, Log: slog.New(slog.DiscardHandler)})
	}
	server := func(config string) *hub.Hub {
		h := command(config)
		h.ServeAllConfigDirs()
		return h
	}
	ids := func(h *hub.Hub) (ids []string) {
		for _, row := range list(t, h, catalog.Query{}).Runs {
			ids = append(ids, row.ID)
		}
		slices.Sort(ids)
		return ids
	}

	first := server(configs[0])
	is.Equal(ids(first), []string{"wf_own"})
	sendHook(t, first, launchHook(runs[1]), 0)
	is.NoErr(catalog.RememberConfigDir(stateDir, configs[2]))
	all := []string{"wf_hooked", "wf_opened", "wf_own"}
	is.Equal(ids(first), all)              // a running server learns of both
	is.Equal(ids(server(configs[1])), all) // and so does the next, whichever folder starts it

	is.Equal(ids(command(configs[0])), []string{"wf_own"})                     // a command lists only its own folder
	is.Equal(viewWithTokens(t, command(configs[0]), "hooked").ID, "wf_hooked") // but finds any run that the page shows

	is.NoErr(os.RemoveAll(configs[2]))
	is.Equal(ids(server(configs[0])), []string{"wf_hooked", "wf_own"})
}

func TestANewConfigFolderPushesOutTheOldest(t *testing.T) {
	is, h := is.New(t), coldHub(t, newConfig(t))
	for i := range catalog.MaxConfigDirs + 2 {
		r := claudetest.NewRun(t, newConfig(t), fmt.Sprintf("wf_%02d", i))
		r.End("completed", nil)
		is.True(h.Catalog.AddConfigDir(r.Config))
	}
	is.Equal(len(list(t, h, catalog.Query{}).Runs), catalog.MaxConfigDirs-1)
	is.Equal(viewWithTokens(t, h, "wf_17").ID, "wf_17")
}
