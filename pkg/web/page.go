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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed assets
var assets embed.FS

// These are spelt out because the system's own table may call a script text.
var assetTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

func (s *server) servePage(mux *http.ServeMux) {
	files, version := readAssets()
	// The address changes with the content, so a browser asks for each file once.
	root := "/assets/" + version
	s.page = fmt.Sprintf("%s-%.6x", version, sha256.Sum256([]byte(s.dir)))
	for name, content := range files {
		if name != "index.html" {
			mux.Handle("GET "+root+"/"+name, asset(name, content, "private, max-age=31536000, immutable"))
		}
	}
	var preloads strings.Builder
	for _, name := range importedBy("js/main.js", files) {
		fmt.Fprintf(&preloads, "<link rel=\"modulepreload\" href=\"%s/%s\">\n", root, name)
	}
	// No template package: linking one keeps every unused method in the binary, which slows every command.
	page := strings.NewReplacer(
		"{{.Repository}}", html.EscapeString(s.name), "{{.Manage}}", strconv.FormatBool(s.Manage),
		"{{.Page}}", s.page, "{{.Assets}}", root, "{{.Modules}}", preloads.String(),
	).Replace(string(files["index.html"]))
	mux.Handle("GET /{$}", asset("index.html", []byte(page), "no-cache"))
}

// readAssets joins the style sheets as page.css, since each request costs more than its bytes.
func readAssets() (files map[string][]byte, version string) {
	files = map[string][]byte{}
	sum := sha256.New()
	_ = fs.WalkDir(assets, "assets", func(name string, _ fs.DirEntry, _ error) error {
		if assetTypes[path.Ext(name)] == "" {
			return nil
		}
		content, _ := assets.ReadFile(name)
		sum.Write(content)
		if name = strings.TrimPrefix(name, "assets/"); path.Ext(name) == ".css" {
			name = "page.css"
		}
		files[name] = append(files[name], content...)
		return nil
	})
	return files, fmt.Sprintf("%.6x", sum.Sum(nil))
}

// importedBy lists a module and all that it needs in order to start.
func importedBy(module string, files map[string][]byte) []string {
	imports := regexp.MustCompile(`(?m)^import [^"]*"(.+)";`)
	modules := []string{module}
	for next := 0; next < len(modules); next++ {
		for _, match := range imports.FindAllSubmatch(files[modules[next]], -1) {
			if name := path.Join(path.Dir(modules[next]), string(match[1])); !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules
}

func asset(name string, content []byte, caching string) http.HandlerFunc {
	tag := entityTag(content)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
		w.Header().Set("Cache-Control", caching)
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func entityTag(content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf(`"%x"`, sum[:12])
}
