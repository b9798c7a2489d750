package arbor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"git-arbor/pkg/internal/git"
	"git-arbor/pkg/internal/proc"
)

const (
	// maxLostRaces is how often in a row another machine may land first.
	maxLostRaces = 50
	// maxContended is how often in a row the remote's branch may be locked, and not have moved.
	maxContended = 10
	// remotePatience bounds one exchange with a remote that does not answer.
	remotePatience = 5 * time.Minute
	fetchLock      = "fetch"
	// defaultRemote takes deliveries when no remote is set.
	defaultRemote = "origin"
)

// withRemotePatience is the context for one exchange with a remote.
func withRemotePatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, remotePatience, fmt.Errorf("no answer in %v", remotePatience))
}

// isRemote reports whether the truth about a base is on the remote.
func (r *Repo) isRemote(base string) bool { return r.config.Remote != "" && base == r.trunk }

// baseRef is the ref that says where a base is.
func (r *Repo) baseRef(base string) string {
	if r.isRemote(base) {
		return git.TrackingRef(r.config.Remote, base)
	}
	return git.BranchRef(base)
}

// fetchBase asks the remote where a base is, if it is the remote's.
func (r *Repo) fetchBase(ctx context.Context, base string) error {
	if !r.isRemote(base) {
		return nil
	}
	remote := r.config.Remote
	tip, err := r.fetchBranch(ctx, remote, base)
	if tip == "" && err == nil {
		return Refuse(Usage, "%s has no branch %s", remote, base).With("base", base).Next("git push " + remote + " " + base)
	}
	return err
}

// fetch is fetchBase for a landing, whose gate is the one that the remote's trunk asks for.
func (l *landing) fetch(ctx context.Context) error {
	if err := l.fetchBase(ctx, l.task.Base); err != nil {
		return err
	}
	current, err := l.withRemoteSettings(ctx, l.task.Base)
	if err == nil && current != l.Repo {
		l.Repo, l.gate = current, current.configuredGate()
	}
	return err
}

// fetchBranch asks a remote for the tip of a branch, which is "" if it has none.
func (r *Repo) fetchBranch(ctx context.Context, remote, branch string) (string, error) {
	if err := r.knownRemote(remote); err != nil {
		return "", err
	}
	step(ctx, "fetching %s from %s", branch, remote)
	err := r.locked(ctx, fetchLock, func(ctx context.Context) error {
		ctx, cancel := withRemotePatience(ctx)
		defer cancel()
		return r.git.Fetch(ctx, remote, branch)
	})
	switch {
	case errors.Is(err, git.ErrNoRemoteBranch):
		return "", nil
	case err != nil && ctx.Err() == nil && !errors.Is(err, proc.ErrFenced):
		return "", remoteFailed(branch, remote, "cannot fetch %s from %s: %v", branch, remote, err).
			Say("Nothing was changed. Check the connection and the credentials: git-arbor never prompts for them.")
	case err != nil:
		return "", err
	}
	return r.git.Resolve(ctx, git.TrackingRef(remote, branch))
}

func (r *Repo) knownRemote(remote string) error {
	if r.git.HasRemote(remote) {
		return nil
	}
	return Refuse(Usage, "this repository has no remote named %q", remote).Next("git remote add " + remote + " <url>")
}

func remoteFailed(base, remote, format string, args ...any) *Refusal {
	return Refuse(MergeFailed, format, args...).With("base", base).With("remote", remote)
}

// refuseUnpushed stops a landing that would leave the local trunk unable to follow.
func (l *landing) refuseUnpushed(ctx context.Context) error {
	base, remote := l.task.Base, l.config.Remote
	local, err := l.git.Tip(ctx, base) // first: it only ever follows the other
	if local == "" {
		return err
	}
	if pushed, err := l.baseHolds(ctx, base, local); pushed || err != nil {
		return err
	}
	return remoteFailed(base, remote, "the local %s has commits that %s does not", base, remote).
		Say("Nothing was changed. The remote's %s is the truth: push those commits, or move them to a task. If the remote has dropped them, drop them here too.", base).
		Next("git log "+remote+"/"+base+".."+base, l.again)
}

// push lands on the remote, as a plain fast-forward. It looks first, because
// that alone would also succeed on a trunk that was reset backwards.
func (l *landing) push(ctx context.Context, from, to string) error {
	base, remote := l.task.Base, l.config.Remote
	if err := l.fetchBase(ctx, base); err != nil {
		return err
	}
	if tip, err := l.tipOf(ctx, base); err != nil {
		return err
	} else if tip != from {
		l.contended = 0
		return errMoved
	} else if from == to {
		return nil
	}
	step(ctx, "pushing %s to %s", git.Short(to), remote)
	limited, cancel := withRemotePatience(ctx)
	defer cancel()
	pushErr := l.git.Push(limited, l.task.tree, remote, to, base, "")
	if landed, _ := l.baseHolds(ctx, base, to); landed && pushErr == nil {
		return nil
	}

	// A failed push may have gone through, so ask.
	interrupted := context.Cause(ctx)
	ctx = context.WithoutCancel(ctx)
	if err := l.fetchBase(ctx, base); err != nil {
		l.unsure = true
		return remoteFailed(base, remote, "it is not known whether the push to %s went through: %v", remote, cmp.Or(pushErr, err)).
			Say("The task is kept as it was pushed. The next run asks the remote, and lands it once at most.").Next(l.again)
	}
	tip, err := l.tipOf(ctx, base)
	if landed, _ := l.git.IsAncestor(ctx, to, tip); landed || err != nil {
		return err
	} else if interrupted != nil {
		return interrupted
	} else if tip != from {
		l.contended = 0
		return errMoved
	} else if git.IsContended(pushErr) && l.contended < maxContended {
		l.contended++
		return errMoved
	}
	refusal := l.pushFailed(base, pushErr).Say("Nothing landed, and no attempt was spent.")
	if !git.IsRejected(pushErr) || git.IsContended(pushErr) {
		return refusal.Next(l.again)
	} else if refusal.Say("A protected trunk takes pull requests."); l.task.isGuest() {
		return refusal.Next("git arbor adopt", "git arbor deliver")
	}
	return refusal.Next("git arbor deliver " + l.task.Task)
}

// pushFailed tells a remote that said no from one that was never asked.
func (l *landing) pushFailed(branch string, err error) *Refusal {
	base, remote := l.task.Base, l.config.Remote
	if git.IsRejected(err) {
		return remoteFailed(base, remote, "%s refused the push to %s: %v", remote, branch, err)
	}
	return remoteFailed(base, remote, "cannot push %s to %s: %v", branch, remote, err).
		Say("Check the connection, any pre-push hook, and the credentials: git-arbor never prompts for them.")
}

// backOff spreads out machines that keep racing for the remote.
func (l *landing) backOff(ctx context.Context) {
	if !l.isRemote(l.task.Base) {
		return
	}
	l.lostRaces++
	select {
	case <-ctx.Done():
	case <-time.After(rand.N(25 * time.Millisecond << min(l.lostRaces, 6))):
	}
}

// followRemote brings the local trunk up to the remote's. The landing stands even if it cannot.
func (r *Repo) followRemote(ctx context.Context, base string) {
	if !r.isRemote(base) {
		return
	}
	err := r.locked(ctx, branchLock(base), func(ctx context.Context) error {
		local, localErr := r.git.Tip(ctx, base)
		remote, remoteErr := r.tipOf(ctx, base)
		if behind, err := r.git.IsAncestor(ctx, local, remote); !behind && local != "" {
			return cmp.Or(localErr, remoteErr, err, errors.New("it has commits of its own"))
		}
		return r.fastForward(ctx, base, local, remote, "arbor: follow "+r.config.Remote)
	})
	if err != nil {
		warn(ctx, "landed on %s, but the local %s could not follow: %s", r.config.Remote, base, firstLine(err.Error()))
	}
}
