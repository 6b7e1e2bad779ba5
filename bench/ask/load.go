package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"askproxy/bench/rig"
	"askproxy/internal/shop"
)

const crowdSize = 32

// crowd is clients that take turns at one list of questions, each asking again as soon as it has its answer.
type crowd struct {
	clients   []*client
	questions []question
	asked     atomic.Int64
	stopped   atomic.Bool // also by a client's fault
}

// while has some of the clients ask for as long as during runs, and returns the questions a second.
func (w *crowd) while(clients int, during func()) float64 {
	var group sync.WaitGroup
	w.stopped.Store(false)
	before, began := w.asked.Load(), time.Now()
	for _, c := range w.clients[:clients] {
		group.Go(func() {
			for !w.stopped.Load() && c.err == nil {
				c.ask("ASK %s", w.questions[w.asked.Add(1)%int64(len(w.questions))])
			}
			w.stopped.Store(true)
		})
	}
	during()
	w.stopped.Store(true)
	group.Wait()
	return float64(w.asked.Load()-before) / time.Since(began).Seconds()
}

// timeLoad measures one proxy under more and more work.
func timeLoad(ctx context.Context, proxy rig.Program, suites []*suite, round time.Duration, soak int) (err error) {
	route, err := proxy.Start(ctx)
	if err != nil {
		return err
	}
	defer route.Stop()
	clients := make([]*client, 1+crowdSize)
	for i := range clients {
		if clients[i], err = dial(ctx, route.Addr, shop.Database); err != nil {
			return err
		}
		defer func() {
			if clients[i].close(); err == nil {
				err = clients[i].err
			}
		}()
	}
	crowds := make([]*crowd, len(suites))
	for i, s := range suites {
		crowds[i] = &crowd{clients: clients[1:], questions: s.plain}
	}
	if round > 0 {
		if err := timeLookUps(clients[0], crowds[0], round); err != nil {
			return err
		}
		table, wait := newTable(), func() { time.Sleep(round) }
		fmt.Fprintf(table, "New questions a second\t1 client\t%d clients\tRatio\n", crowdSize)
		for i, w := range crowds {
			w.while(crowdSize, wait) // until the model has read the tables
			one, many := w.while(1, wait), w.while(crowdSize, wait)
			fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.2f\n", suites[i].name, one, many, many/one)
		}
		fmt.Fprintln(table)
		table.Flush()
	}
	return watchMemory(route, clients[1:], suites, soak)
}

// timeLookUps compares a look-up by key with its own SQL, and that SQL beside questions with the same on an idle proxy.
func timeLookUps(c *client, w *crowd, round time.Duration) error {
	const lookUp = "ASK email of the customer with id 42"
	if c.run(lookUp).declined {
		return errors.New("the proxy declined: " + lookUp)
	}
	query, table := c.lastSQL(), newTable()
	repeat := func(statement string, pause time.Duration) (row sample) {
		for began := time.Now(); time.Since(began) < round/3 && c.err == nil; time.Sleep(pause) {
			row = append(row, c.run(statement))
		}
		return row
	}
	fmt.Fprintf(table, "Look-up by key\t%s\tMedian / SQL's\n", sampleHeader)
	for _, pause := range []time.Duration{0, time.Millisecond} {
		idle, asked, busy := repeat(query, pause), repeat(lookUp, pause), sample{}
		w.while(crowdSize, func() { busy = repeat(query, pause) })
		if c.err != nil {
			return c.err
		}
		fmt.Fprintf(table, "As SQL, %v apart\t%s\t\n", pause, idle)
		fmt.Fprintf(table, "  as a repeated question\t%s\t%.2f\n", asked, asked.quantile(0.5)/idle.quantile(0.5))
		fmt.Fprintf(table, "  as SQL while %d clients ask\t%s\t%.2f\n", crowdSize, busy, busy.quantile(0.5)/idle.quantile(0.5))
	}
	table.Flush()
	fmt.Printf("The SQL is %s\n\n", query)
	return nil
}

// watchMemory prints the most resident memory seen in each tenth of the questions.
func watchMemory(route rig.Route, clients []*client, suites []*suite, soak int) (err error) {
	if soak == 0 {
		return nil
	}
	w := &crowd{clients: clients}
	for i := range plainEach * len(suites) {
		w.questions = append(w.questions, suites[i%len(suites)].plain[i/len(suites)])
	}
	fmt.Printf("Peak resident MB with %d clients, in each tenth of %d new questions:", crowdSize, soak)
	w.while(crowdSize, func() {
		for tenth, peak := 1, 0.0; tenth <= 10 && err == nil && !w.stopped.Load(); {
			time.Sleep(250 * time.Millisecond)
			var resident float64
			_, resident, err = route.Usage()
			if peak = max(peak, resident); w.asked.Load() >= int64(soak*tenth/10) {
				fmt.Printf(" %.0f", peak/1e6)
				tenth, peak = tenth+1, 0
			}
		}
	})
	fmt.Println()
	return err
}
