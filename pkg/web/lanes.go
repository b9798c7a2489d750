package web

import (
	"context"

	"git-arbor/pkg/internal/arbor"
)

type (
	laneName struct {
		Lane string `json:"lane"`
	}
	newLane struct {
		Name string `json:"name"`
	}
)

func init() {
	route("GET /api/lanes", "List the lanes, in the order of the board",
		func(ctx context.Context, repo *arbor.Repo, _ nothing) ([]arbor.Lane, error) {
			return repo.LaneList(ctx)
		})
	route("POST /api/lanes", "Start an empty lane",
		func(ctx context.Context, repo *arbor.Repo, in newLane) (arbor.Lane, error) {
			return repo.LaneAdd(ctx, in.Name)
		}).creates()
	route("GET /api/lanes/{lane}", "Show a lane, by its number or name",
		func(ctx context.Context, repo *arbor.Repo, in laneName) (arbor.LaneDetails, error) {
			return repo.LaneShow(ctx, in.Lane)
		})
	route("PATCH /api/lanes/{lane}", "Rename a lane, or move its todos to the end of another",
		func(ctx context.Context, repo *arbor.Repo, in arbor.LaneUpdateRequest) (arbor.Lane, error) {
			return repo.LaneUpdate(ctx, in)
		})
	route("DELETE /api/lanes/{lane}", "Remove a lane, keeping its todos",
		func(ctx context.Context, repo *arbor.Repo, in laneName) (arbor.Lane, error) {
			return repo.LaneRemove(ctx, in.Lane)
		})
}
