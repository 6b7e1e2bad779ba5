package translate

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"askproxy/schema"
)

func TestQueueIsBoundedAndACancelledQuestionLeavesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, gate := startWorkers(1), make(chan struct{})
		defer close(w.jobs)
		var ran atomic.Int64
		ask := func(ctx context.Context) <-chan error {
			result := make(chan error, 1)
			go func() { result <- w.do(ctx, func() error { <-gate; ran.Add(1); return nil }) }()
			synctest.Wait()
			return result
		}
		var admitted []<-chan error
		for range queuePerWorker - 1 {
			admitted = append(admitted, ask(t.Context()))
		}
		ctx, cancel := context.WithCancelCause(t.Context())
		last := ask(ctx)

		err := <-ask(t.Context())
		if e, ok := errors.AsType[*schema.Error](err); !ok || e.Code != 1041 || !strings.Contains(e.Message, "ask again") {
			t.Errorf("one question too many got %v", err)
		}
		killed := errors.New("killed")
		cancel(killed)
		if err := <-last; !errors.Is(err, killed) {
			t.Errorf("the cancelled question got %v", err)
		}
		admitted = append(admitted, ask(t.Context())) // in its place

		close(gate)
		for i, result := range admitted {
			if err := <-result; err != nil {
				t.Errorf("question %d: %v", i, err)
			}
		}
		if synctest.Wait(); ran.Load() != queuePerWorker {
			t.Errorf("%d questions ran, want the %d that were admitted", ran.Load(), queuePerWorker)
		}
	})
}

func TestWorkerOutlivesAPanic(t *testing.T) {
	w := startWorkers(1)
	defer close(w.jobs)
	if err := w.do(t.Context(), func() error { panic("bad plan") }); err == nil || !strings.Contains(err.Error(), "bad plan") {
		t.Errorf("got %v", err)
	}
	if err := w.do(t.Context(), func() error { return nil }); err != nil {
		t.Errorf("the next question got %v", err)
	}
}
