package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// A worktree's identity is a file in its git directory, so it goes when the
// worktree does. The repository's config includes one list, which includes each
// such file for its own worktree only. Git's extensions.worktreeConfig would do
// the same, but it changes what core.bare and core.worktree mean in every worktree.
const (
	identityFile = "arbor-identity"
	identityList = "arbor/identities"
)

var configEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func configQuoted(text string) string { return `"` + configEscaper.Replace(text) + `"` }

// SetIdentity makes commits in one linked worktree carry a name and email. Callers take turns.
func (r *Repo) SetIdentity(ctx context.Context, t *Tree, name, email string) error {
	var identity strings.Builder
	// The last two outrank any user.name, wherever that is set.
	for _, section := range []string{"user", "author", "committer"} {
		identity.WriteString("[" + section + "]\n\tname = " + configQuoted(name) + "\n\temail = " + configQuoted(email) + "\n")
	}
	if key := r.impliedSigningKey(); key != "" {
		identity.WriteString("[user]\n\tsigningKey = " + configQuoted(key) + "\n")
	}
	if err := atomic.WriteFile(filepath.Join(t.GitDir, identityFile), strings.NewReader(identity.String())); err != nil {
		return err
	}

	var list strings.Builder
	for _, worktree := range r.Worktrees() {
		if _, err := os.Stat(filepath.Join(worktree.GitDir, identityFile)); err == nil {
			own := "worktrees/" + filepath.Base(worktree.GitDir)
			list.WriteString("[includeIf " + configQuoted("gitdir:**/"+own) + "]\n\tpath = " + configQuoted("../"+own+"/"+identityFile) + "\n")
		}
	}
	if err := atomic.WriteFile(filepath.Join(r.CommonDir, identityList), strings.NewReader(list.String())); err != nil {
		return err
	}
	// Git dies on an included file that it cannot read, and others may share the repository.
	for _, file := range []string{filepath.Join(t.GitDir, identityFile), filepath.Join(r.CommonDir, identityList)} {
		if err := os.Chmod(file, 0o644); err != nil {
			return err
		}
	}
	if slices.Contains(r.ConfigValues("include.path"), identityList) {
		return nil
	}
	return r.include(ctx, identityList)
}

// impliedSigningKey is the key that gpg would have found by the person's email.
func (r *Repo) impliedSigningKey() string {
	email := r.ConfigValue("user.email")
	if email == "" || r.ConfigValue("user.signingkey") != "" || r.ConfigValue("gpg.format") == "ssh" {
		return ""
	}
	return "<" + email + ">"
}

// include has a repository's own config include a file, once.
func (r runner) include(ctx context.Context, path string) error {
	_, err := r.write(ctx, "config", "--local", "--fixed-value", "--replace-all", "include.path", path, path)
	return err
}
