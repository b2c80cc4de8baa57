package shell_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/source/shell"
)

func effectsOf(command string) string {
	var words []string
	for _, effect := range shell.Effects(command, filepath.FromSlash("/p")) {
		words = append(words, string(effect.Action)+" "+filepath.ToSlash(effect.Path))
	}
	return strings.Join(words, ", ")
}

var commands = map[string]string{
	`echo a > out.txt 2>/dev/null`:                      "written /p/out.txt",
	`make 2>&1 | tee -a "my log"`:                       "edited /p/my log",
	"cat > a.c <<'E'\nif (a > b) rm(x);\nE":             "written /p/a.c",
	`cd src && git mv a.f old/ && cd .. && rm -rf b\ c`: "moved away /p/src/a.f, moved here /p/src/old/a.f, removed /p/b c",
	`(cd /tmp; touch a); touch b`:                       "written /tmp/a, written /p/b",
	`d=lib; for f in a b; do cp $f.h "$d/$f.hpp"; done`: "written /p/lib/a.hpp, written /p/lib/b.hpp",
	`mv a.{c,cc}`:                                         "moved away /p/a.c, moved here /p/a.cc",
	`mv a.c old`:                                          "moved away /p/a.c, moved here /p/old/a.c",
	`mv Makefile.bak Makefile`:                            "moved away /p/Makefile.bak, moved here /p/Makefile",
	`sed -i.bak 's/a/b/' x y`:                             "edited /p/x, edited /p/y",
	`sed -i '' -e s/a/b/ -e s/c/d/ x`:                     "edited /p/x",
	`perl -pi -e 's/a/b/' x`:                              "edited /p/x",
	`perl -0pi -e 's/a/b/' x`:                             "edited /p/x",
	`timeout 5 sudo rm -- -x *.o`:                         "removed /p/-x, removed /p/*.o",
	`git -C sub checkout HEAD -- a; gofmt -l -w b.go`:     "written /p/sub/a, edited /p/b.go",
	`bash -c 'cd x; echo > a'; echo >> ~/b`:               "written /p/x/a, edited ~/b",
	"python3 - <<'E'\np='a.txt'\nopen(p,'w').write(s)\nE": "written /p/a.txt",
	`python -c "Path('a').write_text(x); open('b')"`:      "written /p/a",

	`grep -n "a > b" x | sed -n 1p; echo 'rm x'`:               "",
	`[[ a > b ]] && (( a > 1 )) && ls >&2`:                     "",
	`git rm --cached a; git restore --staged b; git mv -n c d`: "",
	`command -v rm mv; gofmt -l .; perl -Mstrict x y`:          "",
	`rm $(ls) $UNSET/a "${x%.c}.o"; cd $(mktemp -d); touch a`:  "",
	`f() { rm a; }`: "",
	`ls | while read f; do rm $f; done; for g in $(ls); do >$g; done`: "",
	`echo > "unclosed`: "",
	"python3 - <<E\np='a'\np=other()\nopen(p,'w').write(s)\nE": "",
	"python3 - <<E\np='a'+b\nopen(p,'w').write(s)\nE":          "",
}

func TestEffects(t *testing.T) {
	for command, want := range commands {
		if got := effectsOf(command); got != want {
			t.Errorf("%s\n gives %q\n want %q", command, got, want)
		}
	}
}

func TestOnlyTheLastStatementNeedsSuccess(t *testing.T) {
	for command, want := range map[string]bool{"rm a; make": false, "make && rm a": true, "set -e; rm a; make": true} {
		if effects := shell.Effects(command, "/p"); effects[0].NeedsSuccess != want {
			t.Errorf("%s gives %v", command, effects)
		}
	}
}

func TestTheQuickTestMissesNoEffect(t *testing.T) {
	var words []string
	for command := range commands {
		words = append(words, strings.Split(command, " ")...)
		if effectsOf(command) != "" && !shell.MayChangeFiles(command) {
			t.Errorf("%s is passed over", command)
		}
	}
	slices.Sort(words)
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		picked := make([]string, 1+random.IntN(6))
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		command := strings.Join(picked, " ")
		if effectsOf(command) != "" && !shell.MayChangeFiles(command) {
			t.Errorf("%s is passed over", command)
		}
	}
}

func TestCommandsThatMultiplyAreCutShort(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 30) + "ls" + strings.Repeat("; done", 30),
		"a=xx; " + strings.Repeat("a=$a$a; ", 100) + "rm $a",
		`a='bash -c "$a"'; bash -c "$a"`,
		strings.Repeat("( ", 100_000),
	} {
		if got := effectsOf(command); got != "" {
			t.Errorf("%.40s gives %.40s", command, got)
		}
	}
}
