// Command apitypes prints the TypeScript declarations of the server's JSON, from the Go types of its api package.
// "make types" saves them as webassets/types/api.d.ts, against which the page is type-checked.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"os"

	"golang.org/x/tools/go/packages"
)

const (
	apiPackage = "github.com/cwviz/cwviz/vizserver/internal/model/api"
	runPackage = "github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func main() {
	text, err := generate()
	if err != nil {
		fmt.Fprintln(os.Stderr, "apitypes:", err)
		os.Exit(1)
	}
	fmt.Print(text)
}

func generate() (string, error) {
	// Package run is loaded by name too, because a package that is only imported may come without its constants.
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, apiPackage, runPackage)
	if err != nil {
		return "", err
	}
	if packages.PrintErrors(loaded) > 0 {
		return "", errors.New("the api package does not compile")
	}
	var all, roots []types.Object
	for _, pkg := range loaded {
		for _, name := range pkg.Types.Scope().Names() {
			object := pkg.Types.Scope().Lookup(name)
			all = append(all, object)
			if pkg.PkgPath == apiPackage {
				roots = append(roots, object)
			}
		}
	}
	return declare(roots, all)
}
