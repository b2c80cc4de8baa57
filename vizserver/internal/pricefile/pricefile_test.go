package pricefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"
	"golang.org/x/text/encoding/unicode"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestTheFileIsFollowed(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	path, file := filepath.Join(dir, Name), Open(dir)
	usd := func() float64 {
		return file.Table().Sum([]run.Usage{{Model: "claude-haiku-4-5", Tokens: run.Tokens{Input: 1e6}}}).USD
	}
	is.Equal(usd(), 1.0)

	const text = "{\"format\": 1,\r\n\t\"factor\": 2}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	is.NoErr(err)
	for _, saved := range []string{text, "\ufeff" + text, wide} {
		is.NoErr(os.WriteFile(path, []byte(saved), 0o600))
		is.Equal(usd(), 2.0)
	}
	first := file.Table()
	is.True(file.Table() == first)

	for saved, want := range map[string]string{"factor: 2": "line 1: it is not JSON", strings.Repeat(" ", mostBytes+1): "larger than"} {
		is.NoErr(os.WriteFile(path, []byte(saved), 0o600))
		_, own, problem := file.Table().Origin()
		is.True(!own && strings.HasPrefix(problem, path) && strings.Contains(problem, want))
		is.Equal(usd(), 1.0)
	}

	is.NoErr(os.Remove(path))
	is.True(file.Table() == nil)
}
