package web

import (
	"context"
	"path"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/plan"
)

type (
	taskListing struct {
		Files bool `json:"files,omitempty"`
	}
	shownView struct {
		arbor.Shown

		PlanHTML  string         `json:"planHtml"` // without its title and questions
		Questions []questionView `json:"questions"`
	}
	questionView struct {
		plan.Question

		TextHTML string `json:"textHtml"`
		BodyHTML string `json:"bodyHtml"`
	}
	planImage struct {
		Task string `json:"task"`
		Path string `json:"path"`
	}
)

func init() {
	route("GET /api/tasks", "List the tasks", listTasks)
	route("GET /api/tasks/{task}", "Show a task, with its plan", showTask)
	route("GET /api/tasks/{task}/image", "Read an image that the task's plan names",
		func(ctx context.Context, repo *arbor.Repo, in planImage) (file, error) {
			data, err := repo.PlanImage(ctx, in.Task, in.Path)
			return file{path.Base(in.Path), data}, err
		})

	sources = append(sources, &source{
		feeds: []string{"tasks"}, topics: arbor.TopicTasks | arbor.TopicPlans | arbor.TopicBranches | arbor.TopicClock,
		read: func(ctx context.Context, repo *arbor.Repo) ([]*edition, error) {
			tasks, err := listTasks(ctx, repo, taskListing{})
			return []*edition{itemised(tasks, "task", func(task arbor.Task) (string, any) { return "task", task.Task })}, err
		},
	})
}

func listTasks(ctx context.Context, repo *arbor.Repo, in taskListing) ([]arbor.Task, error) {
	return repo.List(ctx, arbor.ListRequest{Files: in.Files, Progress: true})
}

func showTask(ctx context.Context, repo *arbor.Repo, in taskName) (shownView, error) {
	shown, err := repo.Show(ctx, in.Task)
	view := shownView{Shown: shown, Questions: viewQuestions(shown.Task.Task, shown.Questions)}
	if shown.Plan != nil {
		view.PlanHTML = renderPlanMarkdown(shown.Task.Task, plan.Remainder([]byte(*shown.Plan)))
	}
	return view, err
}

func viewQuestions(task string, questions []plan.Question) []questionView {
	views := make([]questionView, len(questions))
	for i, question := range questions {
		views[i] = questionView{question, renderPlanMarkdown(task, question.Text), renderPlanMarkdown(task, question.Body)}
	}
	return views
}
