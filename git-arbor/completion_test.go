package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-arbor/pkg/testrepo"
)

// Each driver has a real shell complete the line in $1, with the installed
// scripts found under $PREFIX as the manual describes, and prints the offers.
var completionDrivers = map[string][]string{
	"bash": {"bash", "--norc", "-c", `
		. /usr/share/bash-completion/bash_completion
		COMP_LINE=$1 COMP_POINT=${#1}
		read -ra COMP_WORDS <<<"${1//=/ = }"
		[[ $1 == *" " ]] && COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_completion_loader "$COMP_WORDS"
		function=$(complete -p "$COMP_WORDS" | sed 's/.*-F \([^ ]*\).*/\1/')
		"$function" "$COMP_WORDS" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		printf '%s\n' "${COMPREPLY[@]}"`, "bash"},
	"fish": {"fish", "-c", `complete -C $argv[1] | string replace -r '\t.*' ''`},
	"zsh": {"zsh", "-f", "-c", `
		cat >$HOME/.zshrc <<-'END'
			fpath=($PREFIX/share/zsh/site-functions $fpath)
			autoload -U compinit && compinit -u
			compadd() {
				[[ " $* " == *" -"[OAD]" "* ]] && { builtin compadd "$@"; return }
				local -a matches; builtin compadd -O matches "$@"; print -rl -- $matches >>$HOME/offers
				builtin compadd "$@"
			}
			finish() { zle complete-word; BUFFER=exit; zle accept-line }
			zle -N finish && bindkey '^T' finish
			PS1='ready> '
		END
		: >$HOME/offers
		zmodload zsh/zpty && zpty shell zsh -d -i
		zpty -r shell output '*ready> *'
		zpty -w -n shell "$1"$'\C-t'
		while zpty -r shell output; do :; done
		cat $HOME/offers`, "zsh"},
}

func TestCompletionInRealShells(t *testing.T) {
	for shell, driver := range completionDrivers {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			r := testrepo.New(t)
			if testrepo.LookPath(r.Env, shell) == shell || shell == "bash" && !testrepo.Exists("/usr/share/bash-completion/bash_completion") {
				if os.Getenv("CI") != "" {
					t.Fatalf("%s or its completion is not installed", shell)
				}
				t.Skipf("%s or its completion is not installed", shell)
			}
			prefix := filepath.Join(r.Scratch, "prefix")
			r.WriteProgram(prefix+"/bin/git-arbor", r.Read(testrepo.Binary(t)))
			r = r.WithPath(prefix+"/bin").With("PREFIX="+prefix, "XDG_DATA_HOME="+prefix+"/share")
			r.Arbor("install-extras", "--prefix", prefix, "--aliases")
			// Fish would otherwise start converting every man page, in the background.
			r.Write(prefix+"/share/fish/generated_completions/none", "")
			r.Task("upload")
			r.Task("login")

			for line, want := range map[string][]string{
				"git arbor esc":               {"escalate"},
				"git arbor merge ":            {"login", "upload"},
				"git -C . arbor show up":      {"upload"},
				"git arbor merge --ti":        {"--timeout-secs"},
				"git arbor escalate --task l": {"login"},
				"git arbor show upload ":      {},
				"git-arbor path l":            {"login"},
				"arbor add x --base ma":       {"main"},
				"arbor escalate --task=l":     {"login"},
			} {
				result := r.Run(driver[0], slices.Concat(driver[1:], []string{line})...)
				offers := strings.Fields(strings.ReplaceAll(result.Stdout, "--task=", ""))
				slices.Sort(offers)
				if !slices.Equal(slices.Compact(offers), want) {
					t.Errorf("%q: got %q, want %q\n%s", line, offers, want, result.Stderr)
				}
			}
		})
	}
}
