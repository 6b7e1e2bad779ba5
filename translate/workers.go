package translate

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"askproxy/schema"
)

// queuePerWorker is how many questions may wait for each worker: about a second's work.
const queuePerWorker = 128

// workers are threads of low priority, so that the model takes only the time that relaying SQL leaves.
type workers struct {
	count   int
	jobs    chan func()
	waiting atomic.Int64
}

func startWorkers(count int) *workers {
	w := &workers{count: count, jobs: make(chan func())}
	for range count {
		go func() {
			runtime.LockOSThread()
			lowerPriority()
			for job := range w.jobs {
				job()
			}
		}()
	}
	return w
}

// do runs a job, which must heed ctx itself once it has started. A panic is its error.
func (w *workers) do(ctx context.Context, job func() error) error {
	defer w.waiting.Add(-1)
	if w.waiting.Add(1) > int64(w.count*queuePerWorker) {
		return &schema.Error{Code: 1041, State: "HY000", Message: "Too many questions are waiting to be translated; ask again in a moment"}
	}
	done := make(chan error, 1)
	guarded := func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- job()
	}
	select {
	case w.jobs <- guarded:
		return <-done
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
