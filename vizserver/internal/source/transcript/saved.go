package transcript

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/runfs"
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
		if name, within := NameInSession(path, session); within {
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

// NameInSession returns the name within a session's folder that a notice's path stands for. It goes by the session's
// id alone, because its folder may have moved since, even to another system.
func NameInSession(savedPath, session string) (name string, within bool) {
	_, name, within = strings.Cut(strings.ReplaceAll(savedPath, `\`, "/"), "/"+filepath.Base(session)+"/")
	return path.Clean(name), within
}

// SavedPaths returns the paths that a transcript's notices name. They are not to be trusted.
func SavedPaths(r *Reading) (paths []string) {
	for row := range r.Rows() {
		if !strings.Contains(row.Text, "persisted-output") {
			continue
		}
		message := Decode(row)
		for block := range message.Blocks() {
			if block.Kind != ToolResult {
				continue
			}
			if named, _, ok := savedNotice(block.Text()); ok {
				paths = append(paths, strings.Clone(named))
			}
		}
	}
	return paths
}

// readWithin reads the start of a regular file in a folder. Any tool can print such a notice, so the name is not trusted.
func readWithin(folder, name string, limit int) (api.Excerpt, error) {
	file, info, err := runfs.OpenWithin(folder, name)
	if err != nil {
		return api.Excerpt{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, 0, int64(limit)+1))
	read := api.Excerpt{Text: textutil.FirstBytes(string(data), limit)}
	if len(data) > limit {
		read.Size = max(len(data), int(info.Size()))
	}
	return read, err
}
