package git

import (
	"context"
	"strconv"
)

// SetUpstream makes a branch follow the remote's branch of the same name.
func (r *Repo) SetUpstream(ctx context.Context, branch, remote string) error {
	_, err := r.write(ctx, "config", "--replace-all", "branch."+branch+".remote", remote)
	if err == nil {
		_, err = r.write(ctx, "config", "--replace-all", "branch."+branch+".merge", BranchRef(branch))
	}
	return err
}

// Unpushed counts the commits of a branch that its upstream lacked when last
// fetched. It is 0 if the branch has no upstream, or that is gone.
func (r *Repo) Unpushed(ctx context.Context, branch string) (int, error) {
	if r.ConfigValue("branch."+branch+".merge") == "" {
		return 0, nil
	}
	upstream, err := r.line(ctx, "for-each-ref", "--count=1", "--format=%(upstream)", BranchRef(branch))
	if upstream == "" || err != nil {
		return 0, err
	}
	there, err := r.Resolve(ctx, upstream)
	if there == "" || err != nil {
		return 0, err
	}
	count, err := r.line(ctx, "rev-list", "--count", BranchRef(branch), "^"+there, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}
