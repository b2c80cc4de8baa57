// Command cwviz-install registers cwviz with Claude Code, tests that, and undoes it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/version"
	"github.com/cwviz/cwviz/installer/internal/check"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], printer{os.Stdout})
	stop()
	if err == nil {
		return
	}
	printer{os.Stderr}.printf("cwviz-install: %v\n", err)
	if errors.As(err, new(usageError)) {
		os.Exit(2)
	}
	os.Exit(1)
}

func run(ctx context.Context, args []string, out printer) error {
	// It is not a flag like the others, because CWVIZ_VERSION is a likely name in a build script.
	if slices.Contains(args, "--version") {
		out.printf("cwviz-install %s\n", version.String())
		return nil
	}
	flags, err := parseFlags(args)
	if errors.Is(err, ff.ErrHelp) {
		out.printf("%s", help)
		return nil
	}
	if err != nil {
		return usageError{err}
	}

	site, dir, err := locate(flags.user)
	if err != nil {
		return err
	}
	// Only --notify and --keep cannot do without a state folder.
	if flags.StateDir, err = check.UsersStateDir(); err != nil && (flags.Notify != "" || flags.Keep != nil) {
		return fmt.Errorf("find the state folder: %w", err)
	}
	switch {
	case flags.check:
		return runCheck(ctx, dir, out)
	case flags.uninstall:
		return uninstall(site, flags, out)
	}
	return install(ctx, site, dir, flags, out)
}

// locate returns the site to work on, and the working folder unless the site is the user's.
func locate(user bool) (site setup.Site, dir string, err error) {
	if user {
		site, err = setup.UserSite()
		return site, "", err
	}
	dir, err = setup.WorkingDir()
	if err != nil {
		return site, "", err
	}
	return setup.ProjectSite(dir), dir, nil
}

// otherSite returns the other site whose hooks run here: the project's for the user's, and the user's for a project's.
func otherSite(site setup.Site) setup.Site {
	other, _, _ := locate(!site.User) // One that cannot be found has no hooks.
	return other
}

func install(ctx context.Context, site setup.Site, dir string, flags flags, out printer) (err error) {
	flags.Hook, err = launch.Sibling("cwviz-hook")
	if err != nil {
		return err
	}
	if err := setup.RunHook(ctx, flags.Hook, "", nil); err != nil {
		return fmt.Errorf("%w; nothing was changed (make install puts a working cwviz-hook beside cwviz-install)", err)
	}
	set, err := setup.Install(site, flags.Options)
	if err != nil {
		return err
	}
	if flags.dryRun {
		out.diff(set)
		return nil
	}
	if err := set.Apply(); err != nil {
		return err
	}
	obstacles := append(check.Blockers(dir), check.Server(flags.Hook))
	out.installed(set, flags.Options, otherSite(site), slices.DeleteFunc(obstacles, func(f check.Finding) bool { return !f.Failed() }))
	return nil
}

func uninstall(site setup.Site, flags flags, out printer) error {
	set, err := setup.Uninstall(site, flags.StateDir)
	if err != nil {
		return err
	}
	if flags.dryRun {
		out.diff(set)
		return nil
	}
	if err := set.Apply(); err != nil {
		return err
	}
	out.uninstalled(set)
	if other := otherSite(site); len(other.Installed()) > 0 {
		out.printf("\nIt is installed for %s; %s --uninstall removes that.\n", scope(other), other.Installer())
	}
	return nil
}

func runCheck(ctx context.Context, dir string, out printer) error {
	findings := check.Chain(ctx, dir)
	out.findings(findings)
	if slices.ContainsFunc(findings, check.Finding.Failed) {
		return errors.New("the check failed")
	}
	out.printf("\nEverything works.\n")
	return nil
}
