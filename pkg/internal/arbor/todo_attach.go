package arbor

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"git-arbor/pkg/internal/backlog"
	"git-arbor/pkg/internal/shelf"
)

// Attachment is a file to attach, given by its content.
type Attachment struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// gatherAttachments reads and checks files before the backlog is locked.
func (r *Repo) gatherAttachments(given []Attachment, paths []string) ([]Attachment, error) {
	attachments := slices.Clone(given)
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.dir, path)
		}
		data, err := readAttachment(path)
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, Attachment{Name: path, Data: data})
	}
	for _, attachment := range attachments {
		if err := backlog.CheckAttachment(attachment.Name, int64(len(attachment.Data))); err != nil {
			return nil, backlogRefusal(err)
		}
	}
	return attachments, nil
}

func readAttachment(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, Refuse(Usage, "cannot attach %s: %v", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return nil, Refuse(Usage, "cannot attach %s: it is not a regular file", path)
	}
	if err := backlog.CheckAttachment(path, info.Size()); err != nil {
		return nil, backlogRefusal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, backlog.MaxAttachment+1))
}

// reattach adds and removes a text's attachments. A new one never takes the
// name of one that is going, which must outlast a change that dies halfway.
func reattach(draft *shelf.Draft, text *backlog.Text, add []Attachment, remove []string) error {
	var going []backlog.File
	for _, name := range remove {
		file, err := text.File(name)
		if err != nil {
			return err
		}
		going = append(going, file)
	}
	for _, attachment := range add {
		name, err := backlog.FileName(attachment.Name, text.Files)
		if err != nil {
			return err
		}
		text.Files = append(text.Files, backlog.File{Name: name, Size: len(attachment.Data)})
		draft.Attach(text.ID, name, attachment.Data)
	}
	text.Files = slices.DeleteFunc(text.Files, func(file backlog.File) bool { return slices.Contains(going, file) })
	return nil
}
