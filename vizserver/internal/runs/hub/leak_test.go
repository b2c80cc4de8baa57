package hub_test

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type usage struct{ goroutines, descriptors, watches, heapKiB int }

func measure() usage {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	return usage{runtime.NumGoroutine(), len(descriptors), inotifyWatches(descriptors), int(memory.HeapAlloc >> 10)}
}

func inotifyWatches(descriptors []os.DirEntry) (count int) {
	for _, descriptor := range descriptors {
		info, _ := os.ReadFile("/proc/self/fdinfo/" + descriptor.Name())
		count += bytes.Count(info, []byte("inotify wd:"))
	}
	return count
}

func TestNothingLeaksOver500Runs(t *testing.T) {
	config := newConfig(t)
	h := liveHub(t, config)
	before := measure()
	for i := range 500 {
		r := claudetest.NewRun(t, config, fmt.Sprintf("wf_%03d", i))
		r.Own(nil)
		sendHook(t, h, launchHook(r), 0)
		p := &page{Subscription: h.Subscribe(r.ID), rows: map[string]api.Summary{}}
		r.Do("PASS", "FAIL")
		r.End("completed", nil)
		_ = os.Remove(r.ClientFile())
		viewWithTokens(t, h, r.ID)
		p.shows(t, "completed: pass fail")
		p.Close()
	}
	eventually(t, func() error {
		// The file watcher stays, with its three goroutines and its descriptor, and each run keeps its row.
		const rowKiB, fixedKiB = 2, 1024
		after := measure()
		if after.goroutines > before.goroutines+3 || after.descriptors > before.descriptors+3 || after.watches > before.watches ||
			after.heapKiB > before.heapKiB+500*rowKiB+fixedKiB {
			return fmt.Errorf("before %+v, after %+v", before, after)
		}
		return nil
	})
}
