//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/matryer/is"
)

func describe(t *testing.T, path string) string {
	t.Helper()
	info, err := os.Lstat(path)
	is.New(t).NoErr(err)
	data, _ := os.ReadFile(path)
	return info.Mode().String() + " " + string(data)
}

func TestWriteReplacesALinkAndEditFollowsIt(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	is.NoErr(os.Symlink("file", link))
	is.NoErr(Edit(link, []byte("made"))) // the link leads nowhere yet
	is.NoErr(os.Chmod(file, 0o664))
	is.NoErr(Edit(link, []byte("edited")))
	is.Equal(describe(t, file), "-rw-rw-r-- edited")

	is.NoErr(Write(link, []byte("private"), 0o600))
	is.Equal(describe(t, link), "-rw------- private")
	is.Equal(describe(t, file), "-rw-rw-r-- edited")
	entries, _ := os.ReadDir(dir)
	is.Equal(len(entries), 2)
}

func TestTargetResolvesDotsFromWhereTheLinkIs(t *testing.T) {
	is := is.New(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	is.NoErr(err)
	t.Chdir(dir)
	is.NoErr(os.MkdirAll("dotfiles/claude", 0o700))
	is.NoErr(os.Symlink("dotfiles/claude", "config"))
	is.NoErr(os.Symlink("../real", "config/settings"))
	is.Equal(Target(filepath.Join(dir, "config/settings")), filepath.Join(dir, "dotfiles/real"))
	is.Equal(Target("plain"), "plain")
	is.NoErr(os.Symlink("loop", "loop"))
	is.True(Edit("loop", nil) != nil)
}

func TestAFailureNamesTheFileAndLeavesNothing(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	path, broken := filepath.Join(dir, "file"), errors.New("disk full")
	is.NoErr(Write(path, []byte("old"), 0o600))
	is.Equal(replace(path, []byte("new"), 0o600, func(*os.File) error { return broken }).Error(), "write "+path+": disk full")
	is.Equal(describe(t, path), "-rw------- old")
	entries, _ := os.ReadDir(dir)
	is.Equal(len(entries), 1)
	is.True(errors.Is(Write(filepath.Join(dir, "missing", "file"), nil, 0o600), fs.ErrNotExist))
}

func TestGitIgnoresWhatAKilledProcessLeaves(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	is, dir := is.New(t), t.TempDir()
	git := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := cmd.CombinedOutput()
		is.NoErr(err)
		return string(output)
	}
	git("init", "-q")
	left, err := newStaging(dir)
	is.NoErr(err)
	is.NoErr(left.write([]byte("secret"), 0o600, (*os.File).Sync))
	is.Equal(git("status", "--porcelain", "--untracked-files=all"), "")

	RemoveLeftovers(filepath.Join(dir, "file"))
	is.Equal(describe(t, left.content()), "-rw------- secret") // it may be in use
	is.NoErr(os.Chtimes(string(left), time.Time{}, time.Now().Add(-time.Hour)))
	RemoveLeftovers(filepath.Join(dir, "file"))
	_, err = os.Stat(string(left))
	is.True(errors.Is(err, fs.ErrNotExist))
}
