package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the packages from the top. One may import only those in a lower
// layer, and its own subdirectories.
var layers = [][]string{
	{"git-arbor"},
	{"pkg/cli"},
	{"pkg/web", "pkg/mcp", "pkg/runner"},
	{"pkg/internal/arbor"},
	{"pkg/internal/train"},
	{"pkg/internal/shelf"},
	{"pkg/internal/backlog"},
	{"pkg/internal/plan"},
	{"pkg/internal/review", "pkg/internal/thread"},
	{"pkg/internal/config"},
	{"pkg/internal/store"},
	{"pkg/internal/git"},
	{"pkg/internal/proc", "pkg/internal/replica", "pkg/internal/sieve", "pkg/internal/spelling"},
}

// testSupport are packages that only tests use, which may import anything.
var testSupport = []string{"pkg/testrepo", "pkg/testbrowser"}

func within(dir, root string) bool { return dir == root || strings.HasPrefix(dir, root+"/") }

func layerOf(dir string) (layer int, root string) {
	for i, roots := range layers {
		for _, root := range roots {
			if within(dir, root) {
				return i, root
			}
		}
	}
	return -1, ""
}

// productFiles parses the product's source, by path from the module's root.
func productFiles(t *testing.T) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	for _, top := range []string{"../git-arbor", "../pkg"} {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			name := strings.TrimPrefix(path, "../")
			switch {
			case err != nil:
				return err
			case entry.Name() == "node_modules" || entry.Name() == "testdata" || slices.Contains(testSupport, name):
				return fs.SkipDir
			case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				files[name], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestImportsPointDown(t *testing.T) {
	for path, file := range productFiles(t) {
		layer, root := layerOf(filepath.Dir(path))
		if layer < 0 {
			t.Errorf("%s is in no layer", path)
			continue
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if imported == "os/exec" && root != "pkg/internal/proc" {
				t.Errorf("%s imports os/exec; child processes start in pkg/internal/proc", path)
			}
			dir, ours := strings.CutPrefix(imported, "git-arbor/")
			if below, _ := layerOf(dir); ours && !within(dir, root) && below <= layer {
				t.Errorf("%s imports %s, which is not below it", path, dir)
			}
		}
	}
}

// An entry point is one function, and the types that its signature names.
func TestSurfacesExportOnlyTheirEntryPoint(t *testing.T) {
	files := productFiles(t)
	for _, surface := range slices.Concat(layers[1], layers[2]) {
		var functions, others, inSignature []string
		for path, file := range files {
			if filepath.Dir(path) != surface {
				continue
			}
			for _, declaration := range file.Decls {
				switch d := declaration.(type) {
				case *ast.FuncDecl:
					if d.Recv == nil && d.Name.IsExported() {
						functions = append(functions, d.Name.Name)
						inSignature = append(inSignature, identifiers(d.Type)...)
					}
				case *ast.GenDecl:
					others = append(others, declaredNames(d)...)
				}
			}
		}
		if len(functions) > 1 {
			t.Errorf("%s exports the functions %v", surface, functions)
		}
		for _, name := range others {
			if ast.IsExported(name) && !slices.Contains(inSignature, name) {
				t.Errorf("%s exports %s, which its entry point does not take", surface, name)
			}
		}
	}
}

func identifiers(node ast.Node) (names []string) {
	for child := range ast.Preorder(node) {
		if identifier, ok := child.(*ast.Ident); ok {
			names = append(names, identifier.Name)
		}
	}
	return names
}

func declaredNames(declaration *ast.GenDecl) (names []string) {
	for _, spec := range declaration.Specs {
		switch s := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, s.Name.Name)
		case *ast.ValueSpec:
			for _, name := range s.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}
