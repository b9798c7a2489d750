package arbor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/plan"
)

// PlanProgress is how far a task is through its plan.
type PlanProgress struct {
	Done          int `json:"done"`
	Total         int `json:"total"`
	OpenQuestions int `json:"openQuestions"`
	// Revision is another text whenever the plan is, and "" when there is no plan.
	Revision string `json:"revision"`
}

func progressOf(source []byte) *PlanProgress {
	if source == nil {
		return &PlanProgress{}
	}
	parsed, sum := plan.Parse(source), sha256.Sum256(source)
	return &PlanProgress{parsed.Done, parsed.Total, len(parsed.Open()), hex.EncodeToString(sum[:8])}
}

// PlanImage reads an image, by the destination that the task's plan gives it.
// A plan may name any file, so one that is no image is not read out.
func (r *Repo) PlanImage(_ context.Context, task, destination string) ([]byte, error) {
	rec, err := r.task(task)
	if err != nil {
		return nil, err
	}
	source, err := readPlan(rec)
	if err != nil {
		return nil, err
	}
	if slices.Contains(plan.Parse(source).Images, destination) {
		path := strings.TrimPrefix(destination, "file://")
		unescaped, _ := url.PathUnescape(path)
		for _, path := range []string{path, unescaped} {
			if !filepath.IsAbs(path) {
				path = filepath.Join(rec.Worktree, path)
			}
			if data := readImage(path); ImageType(data) != "" {
				return data, nil
			}
		}
	}
	return nil, Refuse(NotFound, "%s's plan names no image of up to 25 MB at %q", rec.Task, destination).For(rec.Task)
}

func readImage(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > backlog.MaxAttachment {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(file, backlog.MaxAttachment))
	return data
}

// ImageType is the media type of an image, by its content, and "" for anything else.
func ImageType(data []byte) string {
	if sniffed := http.DetectContentType(data); strings.HasPrefix(sniffed, "image/") {
		return sniffed
	}
	const svg = `^\x{feff}?\s*(?:(?:<\?xml[^>]*>|<!DOCTYPE svg[^>]*>|<!--(?s:.*?)-->)\s*)*<svg[\s>]`
	if isSVG, _ := regexp.Match(svg, data[:min(len(data), 4096)]); isSVG {
		return "image/svg+xml"
	}
	return ""
}
