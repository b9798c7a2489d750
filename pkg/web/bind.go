package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

const (
	maxBody   = 4 << 20  // a 1 MB detail, with room for its escapes
	maxUpload = 64 << 20 // a body that may carry attachments
)

// fieldsOf gives a request's fields by their JSON names.
func fieldsOf(request reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(request) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

func (e *endpoint) hasBody() bool { return e.method != http.MethodGet && e.method != http.MethodDelete }

func (e *endpoint) takesFiles() bool {
	return fieldsOf(e.in)["attachments"].Type == reflect.TypeFor[[]arbor.Attachment]()
}

func (e *endpoint) inPath(name string) bool {
	return strings.Contains(e.path, "{"+name+"}") || strings.Contains(e.path, "{"+name+"...}")
}

// bind fills a request from the body, then the query, then the path.
func (e *endpoint) bind(w http.ResponseWriter, r *http.Request, in any) error {
	if e.hasBody() {
		if err := e.bindBody(w, r, in); err != nil {
			return err
		}
	}
	request, query := reflect.ValueOf(in).Elem(), r.URL.Query()
	for name, field := range fieldsOf(e.in) {
		values := query[name]
		if e.inPath(name) {
			values = []string{r.PathValue(name)}
		}
		for _, value := range values {
			if wanted := set(request.FieldByIndex(field.Index), value); wanted != "" {
				return arbor.Refuse(arbor.Usage, "%s must be %s, not %q", name, wanted, value)
			}
		}
	}
	return nil
}

// set parses text into a field, or says what the field wanted instead.
func set(field reflect.Value, text string) (wanted string) {
	switch kind := field.Kind(); {
	case kind == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return set(field.Elem(), text)
	case kind == reflect.Slice:
		field.Set(reflect.Append(field, reflect.Zero(field.Type().Elem())))
		return set(field.Index(field.Len()-1), text)
	case kind == reflect.String:
		field.SetString(text)
	case kind == reflect.Bool:
		value, err := strconv.ParseBool(text)
		if err != nil && text != "" {
			return "true or false"
		}
		field.SetBool(value || text == "")
	case field.CanInt():
		value, err := strconv.ParseInt(text, 10, field.Type().Bits())
		if err != nil {
			return "a whole number"
		}
		field.SetInt(value)
	default:
		return "in the body"
	}
	return ""
}

func (e *endpoint) bindBody(w http.ResponseWriter, r *http.Request, in any) error {
	limit := int64(maxBody)
	if e.takesFiles() {
		limit = maxUpload
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	var err error
	switch {
	case r.ContentLength > limit:
		w.Header().Set("Connection", "close") // or net/http reads on before it answers
		err = &http.MaxBytesError{Limit: limit}
	case e.takesFiles() && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/"):
		err = e.bindForm(r, in)
	default:
		err = decode(r.Body, in)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refusal := arbor.Refuse(arbor.Usage, "this request can be %d MB at most", limit>>20).Say("Nothing was changed.")
		return withStatus{refusal, http.StatusRequestEntityTooLarge}
	} else if err != nil {
		return arbor.Refuse(arbor.Usage, "the request's body is wrong: %v", err).Say("Nothing was changed.")
	}
	return nil
}

// bindForm reads a form that has the request in its part "json", and attachments in the others.
func (e *endpoint) bindForm(r *http.Request, in any) error {
	form, err := r.MultipartReader()
	if err != nil {
		return err
	}
	attachments := reflect.ValueOf(in).Elem().FieldByIndex(fieldsOf(e.in)["attachments"].Index)
	for {
		part, err := form.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped one is a form that was cut short
			return nil
		case err != nil:
		case part.FormName() == "json":
			err = decode(part, in)
		case part.FileName() == "":
			err = fmt.Errorf("its part %q is neither a file nor named json", part.FormName())
		default:
			attachment := arbor.Attachment{Name: part.FileName()}
			attachment.Data, err = io.ReadAll(part)
			attachments.Set(reflect.Append(attachments, reflect.ValueOf(attachment)))
		}
		if err != nil {
			return err
		}
	}
}

// decode refuses unknown fields: a misspelt one must not pass for done.
func decode(body io.Reader, in any) error {
	data, err := io.ReadAll(body)
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil || len(data) == 0 {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(in)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return errors.New("it must be a JSON object")
		}
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	} else if err == nil && decoder.InputOffset() < int64(len(data)) {
		return errors.New("there is more after its JSON")
	}
	return err
}
