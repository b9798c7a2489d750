package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrNoRemoteBranch means that a remote answered, and has no such branch.
var ErrNoRemoteBranch = errors.New("the remote has no such branch")

// TrackingRef is where a remote's branch is remembered.
func TrackingRef(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

// HasRemote reports whether a remote of this name is configured.
func (r *Repo) HasRemote(name string) bool { return r.ConfigValue("remote."+name+".url") != "" }

// unattended has missing credentials fail rather than ask, and a stalled transfer end.
func (r runner) unattended() runner {
	return r.configured("credential.interactive=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60").
		with("GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never")
}

// Fetch brings one branch's tracking ref up to date, and changes no other ref.
func (r *Repo) Fetch(ctx context.Context, remote, branch string) error {
	_, err := r.unattended().write(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-maintenance", "--refmap=", "--", remote, "+"+BranchRef(branch)+":"+TrackingRef(remote, branch))
	if said(err, "couldn't find remote ref") {
		return ErrNoRemoteBranch
	}
	return err
}

// Push moves a remote's branch to a commit. It must be a fast-forward, unless
// the branch is still at replacing. It runs in tree, for the user's pre-push hook.
func (r *Repo) Push(ctx context.Context, tree *Tree, remote, commit, branch, replacing string) error {
	run := r.anchored(r.unattended(), remote)
	run.dir, run.options, run.env = tree.dir, run.options[len(r.options):], append(run.env, tree.env...)
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if replacing != "" {
		args = append(args, "--force-with-lease="+BranchRef(branch)+":"+replacing)
	}
	out, err := run.writeOnce(ctx, append(args, "--", remote, commit+":"+BranchRef(branch))...)
	if failure := (*Error)(nil); errors.As(err, &failure) {
		for _, line := range fields(out, "\n") {
			if strings.HasPrefix(line, "!\t") {
				failure.Stderr += "\n" + line[strings.LastIndex(line, "\t")+1:]
			}
		}
	}
	return err
}

// anchored makes a remote's relative paths mean, in any worktree, what they mean in the main one.
func (r *Repo) anchored(run runner, remote string) runner {
	for i, url := range slices.Concat(r.ConfigValues("remote."+remote+".url"), r.ConfigValues("remote."+remote+".pushurl")) {
		path := filepath.Join(r.Main, url)
		if _, err := os.Stat(path); !filepath.IsAbs(url) && (err == nil || strings.HasPrefix(url, ".")) {
			variable := "ARBOR_REMOTE_URL_" + strconv.Itoa(i) // -c would end the key at an = in the path
			run = run.with(variable + "=" + url)
			run.options = append(slices.Clip(run.options), "--config-env=url."+path+".insteadOf="+variable)
		}
	}
	return run
}

// IsContended reports whether a push failed because another was updating the branch at that moment.
func IsContended(err error) bool {
	return said(err, "cannot lock ref", "failed to update ref", "incorrect old value", "failed to lock", refLocked)
}

// IsRejected reports whether a push reached the remote, which said no.
func IsRejected(err error) bool { return said(err, "[remote rejected]", "[rejected]") }
