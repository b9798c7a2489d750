package testrepo

import (
	"fmt"
	"slices"
	"sync"
)

// program is the TB of a program that is not a test.
type program struct {
	mutex    sync.Mutex
	cleanups []func()
}

type failure struct{ error }

// Do runs work outside go test. Fatalf ends it, and gives the error; it must be
// called from work's own goroutine.
func Do(work func(TB)) error {
	p := &program{}
	err := catch(func() { work(p) })
	for _, cleanup := range slices.Backward(p.cleanups) {
		if failed := catch(cleanup); err == nil {
			err = failed
		}
	}
	return err
}

func catch(work func()) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case failure:
			err = recovered.error
		default:
			panic(recovered)
		}
	}()
	work()
	return nil
}

func (*program) Helper() {}

func (*program) Fatalf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func (p *program) Cleanup(cleanup func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.cleanups = append(p.cleanups, cleanup)
}
