package cli

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/arbor"
)

func init() {
	register[installExtrasCommand](command{name: "install-extras", group: groupSetup, rank: 3, noRepo: true,
		summary: "Install the man pages and shell completions"})
}

//go:embed completions
var completionScripts embed.FS

// aliasNames are the tools that git-arbor stands in for.
var aliasNames = []string{"arbor", "agent-merge"}

type installExtrasCommand struct {
	Prefix  string `long:"prefix" value-name:"path" description:"Install under <path>/share (default ~/.local)"`
	Aliases bool   `long:"aliases" description:"Also link arbor and agent-merge to the binary, in its directory"`
}

type installedExtras struct {
	Prefix string   `json:"prefix"`
	Files  []string `json:"files"` // relative to the prefix
	Links  []string `json:"links"`
}

func (c *installExtrasCommand) run(_ context.Context, in *invocation) error {
	prefix, err := c.absolutePrefix()
	if err != nil {
		return err
	}
	files, err := c.files()
	if err != nil {
		return err
	}
	installed := installedExtras{Prefix: prefix, Files: slices.Sorted(maps.Keys(files)), Links: []string{}}
	if c.Aliases {
		if installed.Links, err = linkAliases(); err != nil {
			return err
		}
	}
	if err := writeFiles(prefix, files); err != nil {
		return arbor.Refuse(arbor.Usage, "cannot install under %s: %v", prefix, err).
			Next("git arbor install-extras --prefix <a directory that you can write to>")
	}
	return in.print(installed, func(out *printer) {
		share := filepath.Join(prefix, "share")
		out.line("%s man pages and completions under %s", out.green("installed"), share)
		for _, link := range installed.Links {
			out.line("  linked %s", link)
		}
		out.line("  new shells find them when %s is on PATH", filepath.Join(prefix, "bin"))
		out.line("  zsh also needs %s in fpath, before compinit", filepath.Join(share, "zsh", "site-functions"))
	})
}

func (c *installExtrasCommand) absolutePrefix() (string, error) {
	if c.Prefix != "" {
		return filepath.Abs(c.Prefix)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local"), err
}

// files gives what to install, by its path under the prefix.
func (c *installExtrasCommand) files() (map[string][]byte, error) {
	pages, err := allPages()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, p := range pages {
		files[fmt.Sprintf("share/man/man%d/%s", p.manSection, p.fileName())] = p.roff()
	}
	scripts := map[string]string{
		"share/bash-completion/completions/git-arbor":    "bash",
		"share/zsh/site-functions/_git-arbor":            "zsh",
		"share/fish/vendor_completions.d/git-arbor.fish": "fish",
		"share/fish/vendor_conf.d/git-arbor.fish":        "conf.fish",
	}
	if c.Aliases { // bash and fish load a script by the name of the program
		scripts["share/bash-completion/completions/arbor"] = "bash"
		scripts["share/fish/vendor_completions.d/arbor.fish"] = "fish"
	}
	for path, ending := range scripts {
		if files[path], err = completionScripts.ReadFile("completions/git-arbor." + ending); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// linkAliases makes no link unless it can make all without replacing a program.
func linkAliases() ([]string, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if binary, err = filepath.EvalSymlinks(binary); err != nil {
		return nil, err
	}
	var links, missing []string
	for _, name := range aliasNames {
		link := filepath.Join(filepath.Dir(binary), name)
		links = append(links, link)
		if _, err := os.Lstat(link); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, link)
		} else if target, _ := filepath.EvalSymlinks(link); target != binary {
			return nil, arbor.Refuse(arbor.Exists, "%s is another program, so nothing was installed", link).
				Say("Remove it first, or leave out --aliases.")
		}
	}
	for _, link := range missing {
		if err := os.Symlink(filepath.Base(binary), link); err != nil {
			return nil, err
		}
	}
	return links, nil
}

// writeFiles writes files that anyone may read, making directories as needed.
func writeFiles(root string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
