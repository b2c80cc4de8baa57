package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func declareSource(t *testing.T, source string) (string, error) {
	t.Helper()
	is := is.New(t)
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "api.go", "package api\n"+strings.ReplaceAll(source, "'", "`"), 0)
	is.NoErr(err)
	pkg, err := new(types.Config).Check("api", files, []*ast.File{file}, nil)
	is.NoErr(err)
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		objects = append(objects, pkg.Scope().Lookup(name))
	}
	return declare(objects, objects)
}

func TestDeclarationsFollowTheJSON(t *testing.T) {
	is := is.New(t)
	text, err := declareSource(t, `
		type Kind string
		const (Big Kind = "big"; Small Kind = "small")
		type base struct { ID int 'json:"id"' }
		type Node struct {
			base
			Next   *Node        'json:"next"'
			Parent *Node        'json:"parent,omitempty"'
			Counts map[Kind]int 'json:"counts"'
			Flags  []bool
			Secret string       'json:"-"'
			hidden string
		}`)
	is.NoErr(err)
	is.Equal(strings.TrimPrefix(text, heading), `
type GraphNode = {
  id: number;
  next: GraphNode | null;
  parent?: GraphNode;
  counts: Partial<Record<Kind, number>>;
  Flags: Array<boolean>;
};

type Kind = 'big' | 'small';
`)
}

func TestUnknownEncodingIsRefused(t *testing.T) {
	_, err := declareSource(t, `type Day int; func (Day) MarshalJSON() ([]byte, error) { return nil, nil }`)
	is.New(t).True(err != nil)
}
