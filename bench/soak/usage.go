package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"askproxy/bench/rig"
)

// usage is what the proxy holds, by its own metrics and by the server's status.
type usage struct {
	clients, goroutines, files     float64
	backendConnections, statements float64
	// heap is the size at which Go collects next: twice what was live at its last collection.
	resident, heap float64
}

func (s *soak) measure(ctx context.Context) (u usage, err error) {
	response, err := s.web.Get("http://" + s.metrics + "/metrics")
	if err != nil {
		return u, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		return u, err
	}
	for name, value := range map[string]*float64{
		"askproxy_connections": &u.clients, "go_goroutines": &u.goroutines, "process_open_fds": &u.files,
		"process_resident_memory_bytes": &u.resident, "go_memstats_next_gc_bytes": &u.heap,
	} {
		if families[name] == nil {
			return u, fmt.Errorf("/metrics lacks %s", name)
		}
		*value = families[name].Metric[0].GetGauge().GetValue()
	}
	return u, errors.Join(
		s.direct.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'").Scan(new(string), &u.statements),
		s.direct.QueryRowContext(ctx, "SELECT COUNT(*) FROM information_schema.processlist WHERE user = ?", user).Scan(&u.backendConnections))
}

// settle waits until the proxy holds no more than its idle clients need. Those of a cut client take a moment to go.
func (s *soak) settle(ctx context.Context, clients int) (usage, error) {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		u, err := s.measure(ctx)
		if err != nil {
			return u, err
		}
		if err = u.leak(s.unused, float64(clients)); err == nil || time.Now().After(deadline) {
			return u, err
		}
	}
}

// leak compares with the usage before any client came. An idle client takes two goroutines and two sockets.
func (u usage) leak(unused usage, clients float64) error {
	for _, count := range []struct {
		what     string
		got, max float64
	}{
		{"clients", u.clients, clients},
		{"connections to the backend", u.backendConnections, clients},
		{"prepared statements", u.statements, 0},
		{"goroutines", u.goroutines, unused.goroutines + 2*clients},
		{"open files", u.files, unused.files + 2*clients},
	} {
		if count.got > count.max {
			return fmt.Errorf("a leak: the proxy has %v %s, where %v idle clients need %v", count.got, count.what, clients, count.max)
		}
	}
	return nil
}

// checkMemory compares the last quarter of the rounds with the second. In the first, the caches fill.
func checkMemory(rounds []usage) (err error) {
	quarter := len(rounds) / 4
	for _, memory := range []struct {
		name      string
		maxGrowth float64
		of        func(usage) float64
	}{
		{"Resident memory", 0.1, func(u usage) float64 { return u.resident }},
		// This shows a leak that is small beside the model's weights, but it moves by a tenth from round to round.
		{"Go's heap target", 0.2, func(u usage) float64 { return u.heap }},
	} {
		early, late := median(rounds[quarter:2*quarter], memory.of), median(rounds[len(rounds)-quarter:], memory.of)
		fmt.Printf("%s: %.1f MB in the second quarter, %.1f MB in the last\n", memory.name, early/1e6, late/1e6)
		if late > early*(1+memory.maxGrowth) {
			err = errors.Join(err, fmt.Errorf("%s grew by %.0f%%", memory.name, 100*(late/early-1)))
		}
	}
	return err
}

func median(rounds []usage, of func(usage) float64) float64 {
	values := make([]float64, len(rounds))
	for i, u := range rounds {
		values[i] = of(u)
	}
	return rig.Quantile(values, 0.5)
}
