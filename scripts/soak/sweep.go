package main

import (
	"syscall"

	"git-arbor/pkg/testrepo"
)

// sweepCase is one command to strike at, with what an agent then does.
type sweepCase struct {
	name    string
	command []string
	prepare func(*trial)
	// recover reruns the command. A victim that was stopped still is.
	recover func(*trial)
	// verify runs once the victim has ended.
	verify func(*trial)
}

// trial is one run of a case.
type trial struct {
	*world
	stopped bool
	victim  testrepo.Result
	other   *testrepo.Process // a bystander that the case started
}

// try strikes one step. It sets reached as soon as it knows, so that a sweep
// can go on past a failure.
func (c sweepCase) try(t testrepo.TB, f fault, step int, reached *bool) {
	megabytes := 0
	if f == fullDisk {
		megabytes = 4
	}
	r := &trial{world: newWorld(t, megabytes)}
	r.Config("mergeRetryCount", "9")
	if f == stop { // first, since a bystander may come to wait for the victim
		r.Config("leaseStalenessMs", "300")
	}
	c.prepare(r)

	v := r.startVictim(f, step, c.command...)
	free := func() {}
	if *reached = v.reach(); *reached {
		if f == fullDisk {
			free = r.fillDisk()
		}
		r.tell(f.name + " at " + v.strike())
		r.stopped = f == stop
	}
	r.Write(r.home("struck"), "")
	if !r.stopped {
		r.victim = v.Wait()
		r.tell(r.victim)
	}
	free()

	c.recover(r)
	if r.stopped {
		v.Signal(syscall.SIGCONT)
		r.victim = v.Wait()
		r.tell(r.victim)
	}
	c.verify(r)
}

// rerun waits out the lease of a stopped victim. A dead one's must be free at once.
func (r *trial) rerun(args ...string) (result testrepo.Result) {
	testrepo.Eventually(func() bool {
		result = r.arbor(args...)
		return !r.stopped || result.Code != leaseHeld
	})
	return result
}

// remerge lands a task, unless the victim had got that far.
func (r *trial) remerge(task string) {
	if !r.stopped && r.victim.Code == 0 && !testrepo.Exists(r.Path(task+"1")) {
		r.fail("merge exited 0, but %s has not landed", task)
	}
	r.expect(r.rerun("merge", task), 0, notFound)
}

func (r *trial) task(name string, files ...string) {
	r.Arbor("add", name)
	r.work(name, files...)
}
