package arbor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"git-arbor/pkg/internal/review"
)

const (
	// notifyLimit is shorter than other hooks' limit: an agent waits on it for nothing of its own.
	notifyLimit = 30 * time.Second
	// maxNotified keeps each detail well within what an environment can hold.
	maxNotified = 4000
)

// announceAfter announces after the actions that can hand a task to a person.
func (r *Repo) announceAfter(ctx context.Context, action, name string) {
	if slices.Contains([]string{"escalate", "merge", "submit", "deliver"}, action) {
		r.announce(ctx, name)
	}
}

// announce runs the notify hook, once, if anything of the task has entered the
// inbox since it last looked. Nothing that goes wrong here fails the caller.
func (r *Repo) announce(ctx context.Context, name string) {
	rec, err := r.readRecord(name)
	if err != nil || ctx.Err() != nil {
		return
	}
	if reviewed, _ := r.readReview(rec); len(reviewed.Announced)+len(r.inboxOf(rec, reviewed)) == 0 {
		return
	}
	var news []InboxItem
	if err := r.updateReview(ctx, rec, "", func(reviewed *review.Record) error {
		waiting := map[string]time.Time{}
		for _, item := range r.inboxOf(rec, reviewed) {
			waiting[item.key] = item.Since
			if _, known := reviewed.Announced[item.key]; !known {
				news = append(news, item)
			}
		}
		reviewed.Announced = waiting
		return nil
	}); err != nil {
		warn(ctx, "could not note what is new in the inbox: %v", err)
	}
	if len(news) == 0 {
		return
	}

	limited, cancel := context.WithTimeoutCause(ctx, notifyLimit, fmt.Errorf("it ran for more than %v", notifyLimit))
	defer cancel()
	failure, err := r.runHook(limited, hook{
		name: "notify", commands: r.config.Notify, dir: r.git.Main,
		env: slices.Concat(r.hookEnv(rec), notifyEnv(news)), output: r.outputFile(rec.Task, "notify"),
	})
	if failure != nil {
		warn(ctx, "%s", failure.refusal(HookFailed, "notify failed").Message)
	} else if err != nil {
		warn(ctx, "notify failed: %v", err)
	}
}

// forgetSettled drops what has left the inbox from the announced items, so that
// it is news again if the agent asks it again.
func (r *Repo) forgetSettled(ctx context.Context, rec *record) {
	forget := func(reviewed *review.Record) (changed bool) {
		known, waiting := len(reviewed.Announced), r.inboxOf(rec, reviewed)
		maps.DeleteFunc(reviewed.Announced, func(key string, _ time.Time) bool {
			return !slices.ContainsFunc(waiting, func(item InboxItem) bool { return item.key == key })
		})
		return len(reviewed.Announced) < known
	}
	if reviewed, _ := r.readReview(rec); !forget(reviewed) {
		return
	}
	// An agent that was just approved may have landed by now, and its record is gone.
	if err := r.updateReview(ctx, rec, "", func(reviewed *review.Record) error { forget(reviewed); return nil }); err != nil && exists(rec.Worktree) {
		warn(ctx, "could not note what has left the inbox: %v", err)
	}
}

// notifyEnv describes the first new item, and lists the new questions.
func notifyEnv(news []InboxItem) []string {
	var questions []string
	for _, item := range news {
		if item.Kind == InboxQuestion {
			questions = append(questions, fmt.Sprintf("%d. %s", item.Question.Number, item.Summary))
		}
	}
	fit := func(text string) string {
		return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), maxNotified)], ""), "\x00", "")
	}
	return []string{
		"ARBOR_KIND=" + string(news[0].Kind), "ARBOR_SUMMARY=" + fit(news[0].Summary),
		"ARBOR_COMMAND=" + news[0].Command, "ARBOR_QUESTIONS=" + fit(strings.Join(questions, "\n")),
	}
}
