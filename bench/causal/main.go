// Command causal times a language model's later questions on a schema beside transformers' generate, with the same
// prompts and beam width and on one thread, and measures its memory. It runs in the checkout's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"

	"askproxy/internal/dbserver"
	"askproxy/internal/shop"
	"askproxy/schema"
	"askproxy/translate"
	"askproxy/translate/causal"
	"askproxy/translate/causal/causaltest"
	"askproxy/translate/lesson"
	"askproxy/translate/pointer"
	"askproxy/translate/rank"
)

// The first fills the cache, and warms up transformers.
var questions = []string{
	"how many products are there",
	"how many customers are in France",
	"names of the 3 most expensive products",
	"number of orders for each status",
	"average price of products",
}

type flags struct {
	Dir    string        `arg:"" type:"existingdir" help:"The exported model."`
	Name   string        `arg:"" help:"The same model, as transformers names it."`
	Server dbserver.Kind `help:"mariadb or mysql."`
}

func main() {
	var f flags
	kong.Parse(&f).FatalIfErrorf(f.run(context.Background()))
}

// timing is in seconds.
type timing struct{ Wall, CPU float64 }

type request struct {
	Tokens []int32
	Beams  int
}

// recorder notes the last prompt of a model.
type recorder struct {
	*causal.Model
	prompt []int32
}

func (r *recorder) Propose(ctx context.Context, q *lesson.Question, enough func([]rank.Proposal) bool) ([]rank.Proposal, error) {
	var err error
	if r.prompt, err = r.Prompt(q); err != nil {
		return nil, err
	}
	return r.Model.Propose(ctx, q, enough)
}

func (f flags) run(ctx context.Context) error {
	requests, ours, err := f.ask(ctx)
	if err != nil {
		return err
	}
	theirs, err := causaltest.Reference[timing](ctx, ".", f.Name, requests)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nquestion\tprompt\taskproxy: s\tCPU s\ttransformers: s\tCPU s")
	var our, their timing
	for i, question := range questions {
		fmt.Fprintf(table, "%s\t%d\t%.2f\t%.2f\t%.2f\t%.2f\n", question, len(requests[i].Tokens), ours[i].Wall, ours[i].CPU, theirs[i].Wall, theirs[i].CPU)
		if i > 0 {
			our, their = timing{our.Wall + ours[i].Wall, our.CPU + ours[i].CPU}, timing{their.Wall + theirs[i].Wall, their.CPU + theirs[i].CPU}
		}
	}
	fmt.Fprintf(table, "\nAfter the first, askproxy is %.1f times as fast by the clock, and %.1f times by CPU time.\n", their.Wall/our.Wall, their.CPU/our.CPU)
	return table.Flush()
}

// ask translates the questions on the demo's shop, dry runs included.
func (f flags) ask(ctx context.Context) (requests []request, times []timing, err error) {
	server, err := dbserver.Start(ctx, dbserver.Options{Kind: f.Server})
	if err != nil {
		return nil, nil, err
	}
	defer server.Stop()
	conn, session, err := openShop(ctx, server)
	if err != nil {
		return nil, nil, err
	}
	screen, err := pointer.Load("")
	if err != nil {
		return nil, nil, err
	}
	model := &recorder{}
	if model.Model, err = causal.Load(ctx, f.Dir, causal.Options{Screen: screen}); err != nil {
		return nil, nil, err
	}
	translator := translate.New(model, translate.Options{Workers: 1})
	for _, question := range questions {
		start, before := time.Now(), cpuTime()
		answer, err := translator.Translate(ctx, conn, translate.Request{Question: question, Session: session})
		if err != nil {
			return nil, nil, err
		}
		times = append(times, timing{time.Since(start).Seconds(), cpuTime() - before})
		requests = append(requests, request{model.prompt, causal.DefaultBeams})
		if answer.Decline != "" {
			fmt.Println(answer.Decline)
		} else {
			fmt.Println(answer.Candidates[0].SQL)
		}
	}
	return requests, times, f.printMemory()
}

func openShop(ctx context.Context, server *dbserver.Server) (*schema.DB, schema.Session, error) {
	err := server.Load(ctx, "shop", shop.Script(time.Now()))
	pool, openErr := server.Open("shop")
	if err = errors.Join(err, openErr); err != nil {
		return nil, schema.Session{}, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, schema.Session{}, err
	}
	db := schema.NewDB(conn)
	session, err := db.Session(ctx)
	return db, session, err
}

func usage() (u syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // fails only for a bad argument
	return u
}

func cpuTime() float64 {
	u := usage()
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds()
}

func (f flags) printMemory() error {
	files, err := filepath.Glob(filepath.Join(f.Dir, "model.onnx*"))
	var weights int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			weights += info.Size()
		}
	}
	peak := usage().Maxrss << 10
	fmt.Printf("\nPeak memory, loading included, is %d MB: %d MB beyond the %d MB of weights.\n", peak/1e6, (peak-weights)/1e6, weights/1e6)
	return err
}
