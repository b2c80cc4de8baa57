package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/project"
)

func TestGraphFiles(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	is.NoErr(os.Mkdir(filepath.Join(dir, "team"), 0o700))
	for _, name := range []string{"a.viz.yaml", "b.viz.yml", "C.VIZ.YAML", "d.yaml", "team/review.viz.yml"} {
		is.NoErr(os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	files, err := project.GraphFiles(dir)
	is.NoErr(err)
	var stems []string
	for _, file := range files {
		stems = append(stems, file.Stem)
	}
	is.Equal(stems, []string{"C", "a", "b", "team/review"})

	for _, absent := range []string{"none", "d.yaml/viz"} {
		files, err = project.GraphFiles(filepath.Join(dir, absent))
		is.True(files == nil && err == nil)
	}
}

func TestAGraphFileMayBeForAWorkflow(t *testing.T) {
	for _, test := range []struct {
		stem, workflow string
		want           bool
	}{
		{"deploy", "deploy", true}, {"Deploy", "deploy", true}, {"deploy", "", true}, {"deploy-eu", "deploy", false},
		{"team%2Freview", "team/review", true}, {"team%2Freview", "team-review", true}, {"team/review", "team/review", true},
		{"review", "team/review", true}, {"team", "team/review", false},
		{"审查", "workflow", true}, {"审查", "审查", true}, {"审查", "部署", false}, {"café", "caf", true}, {"100%", "100", true},
	} {
		if got := (project.GraphFile{Stem: test.stem}).MayBeFor(test.workflow); got != test.want {
			t.Errorf("%q for %q: got %t", test.stem, test.workflow, got)
		}
	}
}
