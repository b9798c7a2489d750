package web

import (
	"context"
	"net/http"
	"reflect"
	"runtime/debug"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

// An endpoint is one row of the API. /api/openapi.json is made from the rows.
type endpoint struct {
	method, path, summary string
	manage                bool
	status                int
	in, out               reflect.Type
	serve                 func(*server, http.ResponseWriter, *http.Request) error
}

var endpoints []*endpoint

type (
	nothing  struct{}
	taskName struct {
		Task string `json:"task"`
	}
)

// route adds an endpoint, such as "GET /api/todos/{id}". The body fills In, and
// so do the path's and the query's parameters, by the JSON names of its fields.
// Out is sent as JSON, unless it is a file.
func route[In, Out any](pattern, summary string, verb func(context.Context, *arbor.Repo, In) (Out, error)) *endpoint {
	e := rawRoute[Out](pattern, summary, nil)
	e.in = reflect.TypeFor[In]()
	e.serve = func(s *server, w http.ResponseWriter, r *http.Request) error {
		var in In
		if err := e.bind(w, r, &in); err != nil {
			return err
		}
		ctx, cancel := s.contextFor(e, r)
		defer cancel()
		// Opened afresh, as by any command, so that no verb acts on an old configuration.
		repo, err := arbor.Open(ctx, s.dir)
		if err != nil {
			return err
		}
		out, err := verb(ctx, repo, in)
		if err != nil {
			return err
		}
		return respond(w, r, e.status, out)
	}
	return e
}

// manageRoute is route for a write that needs --manage and the token.
func manageRoute[In, Out any](pattern, summary string, verb func(context.Context, *arbor.Repo, In) (Out, error)) *endpoint {
	e := route(pattern, summary, verb)
	e.manage = true
	return e
}

// rawRoute adds an endpoint that calls no verb, and writes its own answer.
func rawRoute[Out any](pattern, summary string, serve func(*server, http.ResponseWriter, *http.Request) error) *endpoint {
	method, path, _ := strings.Cut(pattern, " ")
	e := &endpoint{
		method: method, path: path, summary: summary, status: http.StatusOK,
		in: reflect.TypeFor[nothing](), out: reflect.TypeFor[Out](), serve: serve,
	}
	endpoints = append(endpoints, e)
	return e
}

// creates makes the endpoint answer 201.
func (e *endpoint) creates() { e.status = http.StatusCreated }

// contextFor lets a write finish when its client has gone. One that manages
// tasks may run hooks, which have a time limit of their own.
func (s *server) contextFor(e *endpoint, r *http.Request) (context.Context, context.CancelFunc) {
	switch {
	case e.manage:
		return context.WithCancel(s.stopping)
	case e.method == http.MethodGet:
		return context.WithTimeout(r.Context(), verbPatience)
	}
	return context.WithTimeout(s.stopping, verbPatience)
}

func (s *server) mux() http.Handler {
	mux := http.NewServeMux()
	s.servePage(mux)
	for _, e := range endpoints {
		mux.HandleFunc(e.method+" "+e.path, func(w http.ResponseWriter, r *http.Request) {
			if err := s.call(e, w, r); err != nil {
				refuse(w, err)
			}
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { refuseUnknown(mux, w, r) })
	return mux
}

func (s *server) call(e *endpoint, w http.ResponseWriter, r *http.Request) (err error) {
	defer asBug(&err)
	if e.manage {
		if err := s.mayManage(r); err != nil {
			return err
		}
	}
	return e.serve(s, w, r)
}

// asBug, when deferred, turns a panic into a refusal.
func asBug(err *error) {
	if fault := recover(); fault != nil {
		*err = withStatus{arbor.Refuse(arbor.Usage, "git-arbor has a bug: %v\n%s", fault, debug.Stack()), http.StatusInternalServerError}
	}
}

// refuseUnknown stands in for the mux's 404 and 405, which are not JSON.
func refuseUnknown(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		other := *r
		other.Method = method
		if _, pattern := mux.Handler(&other); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		refuse(w, arbor.Refuse(arbor.NotFound, "there is nothing at %s; /api/openapi.json lists what there is", r.URL.Path))
		return
	}
	methods := strings.Join(allowed, ", ")
	w.Header().Set("Allow", methods)
	refuse(w, withStatus{arbor.Refuse(arbor.Usage, "%s takes %s, not %s", r.URL.Path, methods, r.Method), http.StatusMethodNotAllowed})
}
