// Package project finds the folders that cwviz shares with Claude Code and git.
package project

import (
	"os"
	"path/filepath"
	"strings"
)

// ConfigDir returns Claude Code's config folder: $CLAUDE_CONFIG_DIR, else ~/.claude.
func ConfigDir() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".claude"), nil
}

// Root returns the root of the repository that holds dir, which is the main
// checkout's from inside a linked worktree. Outside git it returns dir.
func Root(dir string) string {
	if repo, ok := FindRepo(dir); ok {
		return repo.Root
	}
	return dir
}

// Repo is a git repository, as seen from one of its checkouts.
type Repo struct {
	// Checkout is the top folder of that checkout.
	Checkout string
	// Root is the top folder of the main checkout, or Checkout when Bare.
	Root string
	// Bare is set for a linked worktree whose repository has no main checkout.
	Bare bool
	// GitDir is the git folder that all checkouts share.
	GitDir string
}

// FindRepo finds the repository that holds the absolute path dir. It does not run git.
func FindRepo(dir string) (Repo, bool) {
	if !filepath.IsAbs(dir) {
		return Repo{}, false
	}
	dir = filepath.Clean(dir)
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return repoAt(dir), true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

// repoAt follows the links described in gitrepository-layout(5).
func repoAt(checkout string) Repo {
	repo := Repo{Checkout: checkout, Root: checkout, GitDir: filepath.Join(checkout, ".git")}
	if linked, ok := readLink(repo.GitDir, "gitdir:"); ok {
		repo.GitDir = linked
	}
	if shared, ok := readLink(filepath.Join(repo.GitDir, "commondir"), ""); ok {
		repo.GitDir = shared
		repo.Bare = filepath.Base(shared) != ".git"
		if !repo.Bare {
			repo.Root = filepath.Dir(shared)
		}
	}
	return repo
}

// readLink reads a file that holds prefix and then a path.
func readLink(file, prefix string) (string, bool) {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return "", false
	}
	return resolve(filepath.Dir(file), strings.TrimSpace(path)), true
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
