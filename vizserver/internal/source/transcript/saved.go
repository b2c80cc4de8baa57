package transcript

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

var errNotInSession = errors.New("it is not a file within this session's folder")

// savedNotice reads the notice that stands in a result for output that was too large, and gives the file that it names
// and the start of the output that it quotes.
func savedNotice(text string) (path, preview string, ok bool) {
	notice, ok := strings.CutPrefix(text, "<persisted-output>")
	if !ok {
		return "", "", false
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(notice), "\n")
	_, path, ok = strings.Cut(first, " saved to: ")
	_, preview, _ = strings.Cut(strings.TrimSpace(rest), "\n")
	preview, _, _ = strings.Cut(preview, "</persisted-output>")
	return strings.TrimSpace(path), strings.TrimSuffix(strings.TrimRight(preview, "\r\n"), "\n..."), ok
}

// savedOutput returns up to limit bytes of the output that a result's text says was saved aside, or nil if it says no such thing.
func savedOutput(text string, sessions []string, limit int) *api.SavedOutput {
	path, preview, ok := savedNotice(text)
	if !ok {
		return nil
	}
	saved := &api.SavedOutput{Path: strings.Clone(path)}
	err := errNotInSession
	for _, session := range sessions {
		// The path goes by the session's id alone, because its folder may have moved since, even to another system.
		if _, name, within := strings.Cut(strings.ReplaceAll(path, `\`, "/"), "/"+filepath.Base(session)+"/"); within {
			if saved.Excerpt, err = readWithin(session, name, limit); err == nil {
				return saved
			}
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		saved.Fault = "the file is gone"
	case errors.Is(err, fs.ErrPermission):
		saved.Fault = "the file may not be read"
	default:
		saved.Fault = errNotInSession.Error()
	}
	saved.Excerpt = api.Excerpt{Text: excerpt(preview, limit).Text}
	return saved
}

// readWithin reads the start of a regular file in a folder. Any tool can print such a notice, so the name is not trusted:
// neither ".." nor a link leads out of the folder.
func readWithin(folder, name string, limit int) (api.Excerpt, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return api.Excerpt{}, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err != nil {
		return api.Excerpt{}, err
	}
	if !info.Mode().IsRegular() {
		return api.Excerpt{}, errNotInSession
	}
	file, err := root.Open(name)
	if err != nil {
		return api.Excerpt{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	read := api.Excerpt{Text: textutil.FirstBytes(string(data), limit)}
	if len(data) > limit {
		read.Size = max(len(data), int(info.Size()))
	}
	return read, err
}
