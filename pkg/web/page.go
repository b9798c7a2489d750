package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

//go:embed assets
var assets embed.FS

const indexFile = "assets/index.html"

// These are spelt out because the system's own table may call a script text.
var assetTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

func (s *server) servePage(mux *http.ServeMux) {
	var styles, modules strings.Builder
	_ = fs.WalkDir(assets, "assets", func(name string, _ fs.DirEntry, _ error) error {
		switch extension := path.Ext(name); {
		case assetTypes[extension] == "" || name == indexFile:
			return nil
		case extension == ".css":
			fmt.Fprintf(&styles, "<link rel=\"stylesheet\" href=\"/%s\">\n", name)
		case extension == ".js" && !strings.HasSuffix(name, "types.js"):
			fmt.Fprintf(&modules, "<link rel=\"modulepreload\" href=\"/%s\">\n", name)
		}
		content, _ := assets.ReadFile(name)
		mux.Handle("GET /"+name, asset(name, content))
		return nil
	})
	// No template package: linking one keeps every unused method in the binary, which slows every command.
	index, _ := assets.ReadFile(indexFile)
	page := strings.NewReplacer(
		"{{.Repository}}", html.EscapeString(s.name), "{{.Manage}}", strconv.FormatBool(s.Manage),
		"{{.Styles}}", styles.String(), "{{.Modules}}", modules.String(),
	).Replace(string(index))
	mux.Handle("GET /{$}", asset(indexFile, []byte(page)))
}

func asset(name string, content []byte) http.HandlerFunc {
	tag := entityTag(content)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func entityTag(content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf(`"%x"`, sum[:12])
}
