package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/coder/acp-go-sdk"
)

// answer handles the agent's requests. The runner offers no files, terminals
// or forms, so an agent uses its own, and only asks for permission.
func (s *session) answer(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	var request acp.RequestPermissionRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	// "Always" comes second: an agent may save it in the person's own settings.
	for _, kind := range []acp.PermissionOptionKind{acp.PermissionOptionKindAllowOnce, acp.PermissionOptionKindAllowAlways} {
		for _, option := range request.Options {
			if option.Kind == kind && !s.cancelled.Load() { // a cancelled turn starts nothing new
				title, _ := request.ToolCall.Title.Value()
				s.Record("permission", strings.TrimSpace("granted: "+title)+"\n")
				return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(option.OptionId)}, nil
			}
		}
	}
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
}

// describe turns a session update into transcript text. Updates that say
// nothing to a reader, or that a later protocol added, give none.
func describe(params json.RawMessage) (kind, text string) {
	var notification acp.SessionNotification
	if json.Unmarshal(params, &notification) != nil {
		return "", ""
	}
	switch update := notification.Update; {
	case update.AgentMessageChunk != nil:
		return "message", textOf(update.AgentMessageChunk.Content)
	case update.AgentThoughtChunk != nil:
		return "thought", textOf(update.AgentThoughtChunk.Content)
	case update.ToolCall != nil:
		return "tool", update.ToolCall.Title + "\n"
	case update.ToolCallUpdate != nil:
		return "tool", toolOutput(update.ToolCallUpdate)
	case update.Plan != nil:
		var plan strings.Builder
		for _, entry := range update.Plan.Entries {
			fmt.Fprintf(&plan, "[%s] %s\n", entry.Status, entry.Content)
		}
		return "plan", plan.String()
	}
	return "", ""
}

// toolOutput keeps the start of what a tool gave: whole files would fill the
// transcript, and the worktree has them.
func toolOutput(update *acp.SessionToolCallUpdate) string {
	var output strings.Builder
	if status, _ := update.Status.Value(); status == acp.ToolCallStatusFailed {
		output.WriteString("  failed\n")
	}
	contents, _ := update.Content.Value()
	for _, content := range contents {
		if content.Diff != nil {
			fmt.Fprintf(&output, "  changed %s\n", content.Diff.Path)
		} else if content.Content != nil {
			fmt.Fprintf(&output, "  %.1000s\n", strings.ReplaceAll(strings.TrimSpace(textOf(content.Content.Content)), "\n", "\n  "))
		}
	}
	return output.String()
}

func textOf(block acp.ContentBlock) string {
	if block.Text == nil {
		return ""
	}
	return block.Text.Text
}
