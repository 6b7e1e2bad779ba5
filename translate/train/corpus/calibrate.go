package main

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"askproxy/internal/eval"
	"askproxy/internal/questions"
	"askproxy/schema"
	"askproxy/translate"
	"askproxy/translate/lesson"
	"askproxy/translate/plan"
	"askproxy/translate/pointer"
	"askproxy/translate/rank"
)

// trialsFrom is the most held-out questions to take from each source. BIRD has no rows to judge an answer by.
// Nor have the applications, where an answer is right only if it has the meaning of the plan.
var trialsFrom = map[string]int{"business": 2500, "apps": 1500, "spider": 800, "spider-syn": 400, "sparc": 300, "gretel": 200, "wikisql": 150}

type calibrateCommand struct {
	inputs
	Model  string `required:"" type:"existingdir" help:"Folder of the exported model, whose ranker.json is replaced."`
	Misses string `type:"path" help:"Write the held-out questions that the model gets wrong to this file."`
}

func (c calibrateCommand) Run(ctx context.Context) error {
	model, err := pointer.Load(c.Model)
	if err != nil {
		return err
	}
	l, err := c.open(ctx, true)
	if err != nil {
		return err
	}
	defer l.server.Stop()
	sources, err := l.sources(ctx, fewestGenerated)
	if err != nil {
		return err
	}
	pool, err := l.server.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = pool.Close() }()
	j, trials := &judge{model: model, pool: pool}, map[string][]rank.Trial{}
	for _, s := range sources {
		count := min(trialsFrom[s.name], len(s.examples))
		bar := progressbar.Default(int64(max(count, 1)), s.name)
		for i := range count {
			trial, err := j.try(ctx, s.examples[i*len(s.examples)/count])
			if err != nil && !errors.Is(err, errNoVerdict) {
				return err
			}
			if _ = bar.Add(1); err == nil {
				trials[s.name] = append(trials[s.name], trial)
			}
		}
	}
	var all []rank.Trial
	for _, name := range slices.Sorted(maps.Keys(trials)) {
		all = append(all, trials[name]...)
	}
	weights := rank.Fit(all)
	for _, name := range slices.Sorted(maps.Keys(trials)) {
		fmt.Printf("%-12s %s\n", name, weights.Summary(trials[name]))
	}
	text, err := json.MarshalIndent(weights, "", " ")
	if err != nil {
		return err
	}
	if c.Misses != "" {
		err = os.WriteFile(c.Misses, []byte(j.misses.String()), 0o644)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(c.Model, "ranker.json"), append(text, '\n'), 0o644))
}

var errNoVerdict = errors.New("the example cannot tell right from wrong")

type judge struct {
	model  *pointer.Model
	pool   *sql.DB
	misses strings.Builder
}

// try has the model answer an example, and judges each candidate by its rows.
func (j *judge) try(ctx context.Context, e example) (rank.Trial, error) {
	q, root, err := e.target()
	if q == nil || err != nil && e.sql == "" {
		return rank.Trial{}, errNoVerdict
	}
	gold := &plan.Rendering{}
	if err == nil && !root.Word.Refusal() {
		gold, _ = plan.Render(root, q, "") // target has rendered it
	}
	proposals, err := j.model.Propose(ctx, &lesson.Question{Question: q}, nil)
	if err != nil {
		return rank.Trial{}, err
	}
	var trial rank.Trial
	candidates := rank.Weights{"score": 1}.Weigh(q, proposals)
	for _, c := range candidates {
		right := c.Meaning == gold.Meaning
		if !right && e.sql+gold.SQL != "" && e.db.name != "" {
			if right, err = j.sameRows(ctx, e, c.SQL, gold.SQL); err != nil {
				return trial, err
			}
		}
		trial.Candidates, trial.Right = append(trial.Candidates, c.Features), append(trial.Right, right)
	}
	if len(candidates) > 0 && !trial.Right[0] && root != nil {
		fmt.Fprintf(&j.misses, "%s\n  want %s\n  got  %s\n", q.Text, root.Format(q), candidates[0].Plan.Format(q))
	}
	return trial, nil
}

// sameRows counts agreement on an empty result as none: nearly any wrong query finds nothing too.
func (j *judge) sameRows(ctx context.Context, e example, candidate, rendered string) (bool, error) {
	question := questions.Question{Text: candidate, SQL: cmp.Or(e.sql, rendered), DB: e.db.name}
	options := eval.Options{ExtraColumns: e.sql == "", Timeout: 5 * time.Second, MaxRows: 100_000}
	results, err := eval.Run(ctx, j.pool, echo{}, []questions.Question{question}, options)
	switch {
	case err != nil:
		return false, err
	case results[0].Verdict == eval.Unscored, results[0].EmptyReference && rendered == "":
		return false, errNoVerdict
	}
	return results[0].Verdict == eval.Right && !results[0].EmptyReference, nil
}

// echo answers with the SQL that it is given as a question.
type echo struct{}

func (echo) Translate(_ context.Context, _ schema.Conn, request translate.Request) (*translate.Answer, error) {
	return &translate.Answer{Candidates: []translate.Candidate{{SQL: request.Question}}}, nil
}
