package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"reflect"
	"time"

	"git-arbor/pkg/internal/arbor"
)

// A file is an answer that is not JSON. Its content is a user's, so it is shown
// only if it is an image, and never runs as a page.
type file struct {
	name string
	data []byte
}

// withStatus is a refusal whose reason does not tell its HTTP status.
type withStatus struct {
	*arbor.Refusal

	status int
}

func (e withStatus) Unwrap() error { return e.Refusal }

// Every other reason says that the repository's state is in the way: 409.
var statuses = map[arbor.Reason]int{
	arbor.Usage:          http.StatusBadRequest,
	unauthorized:         http.StatusUnauthorized,
	forbidden:            http.StatusForbidden,
	arbor.NotFound:       http.StatusNotFound,
	arbor.AlreadyRemoved: http.StatusNotFound,
	arbor.Interrupted:    http.StatusServiceUnavailable,
	arbor.Timeout:        http.StatusServiceUnavailable,
}

func refuse(w http.ResponseWriter, err error) {
	refusal := arbor.AsRefusal(err)
	status := cmp.Or(statuses[refusal.Reason], http.StatusConflict)
	if special, ok := errors.AsType[withStatus](err); ok {
		status = special.status
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = sendJSON(w, status, refusal)
}

func respond(w http.ResponseWriter, r *http.Request, status int, out any) error {
	if content, ok := out.(file); ok {
		sendFile(w, r, content)
		return nil
	}
	return sendJSON(w, status, out)
}

func sendJSON(w http.ResponseWriter, status int, value any) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	allowWriting(w, writePatience)
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has left needs no answer
	return nil
}

func sendFile(w http.ResponseWriter, r *http.Request, content file) {
	mediaType, disposition := arbor.ImageType(content.data), "inline"
	if mediaType == "" || mediaType == "image/svg+xml" { // an <img> shows an SVG all the same
		mediaType, disposition = cmp.Or(mediaType, "application/octet-stream"), "attachment"
	}
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": content.name}))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	header.Set("Cache-Control", "private, no-cache")
	header.Set("ETag", entityTag(content.data))
	allowWriting(w, writePatience)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content.data))
}

// allowWriting starts the client's time now, however long the verb took.
func allowWriting(w http.ResponseWriter, limit time.Duration) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(limit))
}

// encode writes one line of JSON, in which an empty list is [].
func encode(value any) ([]byte, error) {
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice && list.IsNil() {
		value = []any{}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}
