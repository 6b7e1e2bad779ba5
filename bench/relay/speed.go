package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"askproxy/bench/rig"
)

// floor is the least share of HAProxy's throughput that askproxy should reach on every workload.
const floor = 0.85

// tally is one route's results on one workload.
type tally struct {
	rates      []float64 // for each round
	count, cpu float64   // over all rounds
}

// compareSpeed takes the proxies in the order HAProxy, askproxy.
func compareSpeed(ctx context.Context, backend string, proxies []rig.Program, rounds int, only string) error {
	routes := []rig.Route{{Name: "Direct", Addr: backend}}
	for _, p := range proxies {
		r, err := p.Start(ctx)
		if err != nil {
			return err
		}
		defer r.Stop()
		routes = append(routes, r)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Medians of %d rounds\tUnit\tDirect /s\tHAProxy /s\taskproxy /s\tRatio (quartiles)\tHAProxy CPU µs\taskproxy CPU µs\n", rounds)
	for _, w := range workloads {
		if !strings.Contains(w.name, only) {
			continue
		}
		fmt.Fprintln(os.Stderr, w.name+"...")
		tallies, err := interleave(ctx, w, routes, rounds)
		if err != nil {
			return err
		}
		direct, theirs, ours := tallies[0], tallies[1], tallies[2]
		ratios := make([]float64, rounds)
		for i := range ratios {
			ratios[i] = ours.rates[i] / theirs.rates[i]
		}
		fmt.Fprintf(table, "%s\t%s\t%.0f\t%.0f\t%.0f\t%.2f (%.2f-%.2f)\t%.3g\t%.3g", w.name, w.unit,
			rig.Quantile(direct.rates, 0.5), rig.Quantile(theirs.rates, 0.5), rig.Quantile(ours.rates, 0.5),
			rig.Quantile(ratios, 0.5), rig.Quantile(ratios, 0.25), rig.Quantile(ratios, 0.75), 1e6*theirs.cpu/theirs.count, 1e6*ours.cpu/ours.count)
		if rig.Quantile(ratios, 0.5) < floor {
			fmt.Fprintf(table, "  under the floor of %v", floor)
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

// interleave runs a workload on each route in turn, forwards and backwards, so that drift favours none.
func interleave(ctx context.Context, w workload, routes []rig.Route, rounds int) ([]tally, error) {
	tallies := make([]tally, len(routes))
	for round := range rounds {
		for i := range routes {
			if round%2 == 1 {
				i = len(routes) - 1 - i
			}
			before, _, beforeErr := routes[i].Usage()
			count, seconds, runErr := w.run(ctx, routes[i].Addr)
			after, _, afterErr := routes[i].Usage()
			if err := errors.Join(beforeErr, runErr, afterErr); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", w.name, routes[i].Name, err)
			}
			t := &tallies[i]
			t.rates, t.count, t.cpu = append(t.rates, count/seconds), t.count+count, t.cpu+after-before
		}
	}
	return tallies, nil
}
