package main

import (
	"context"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/schollz/progressbar/v3"

	"askproxy/translate/plan"
	"askproxy/translate/train/apps"
	"askproxy/translate/train/business"
)

// source is a set of examples, and its weight in the mix.
type source struct {
	name     string
	weight   float64
	examples []example
}

var (
	// Copies of well-known sample databases, which are what people try a product on, and of a Spider dev database.
	famous = []string{
		"sakila_1", "chinook_1", "store_1",
		"world", "retail_world", "car_retails", "works_cycles", "retails", "book_publishing_company", "superstore",
	}
	// Spider's older sets repeat a few questions of an odd style, on databases without rows.
	older = []string{"academic", "geo", "imdb", "restaurants", "scholar", "yelp"}

	heldOutDomains = []string{
		"airline_bookings", "dental_practice", "museum", "online_courses", "print_shop", "wine_club",
		"bridge_inventory", "chess_federation", "parish_census",
	}
)

const (
	fewestGenerated = 1000 // databases
	questionsEach   = 180
	appVariations   = 6
	appsWeight      = 30
)

func (l *loader) sources(ctx context.Context, generatedDatabases int) ([]source, error) {
	usual := func(r record) bool {
		return l.takes(r.DB) && !slices.Contains(famous, r.DB) && !slices.Contains(older, r.DB)
	}
	// Loading a database takes longer than its three questions are worth.
	some := func(r record) bool { return usual(r) && crc32.ChecksumIEEE([]byte(r.DB))>>8%3 == 0 }
	files := []struct {
		name, path string
		weight     float64
		keep       func(record) bool
	}{
		{"spider", "spider/train.jsonl", 14, usual},
		{"spider-syn", "spider/syn_train.jsonl", 5, usual},
		{"spider-older", "spider/train.jsonl", 0.6, func(r record) bool { return !l.heldOut && slices.Contains(older, r.DB) }},
		{"sparc", "spider/sparc_train.jsonl", 5, usual},
		{"cosql", "spider/cosql_train.jsonl", 2, usual},
		{"bird", "bird-train/train.jsonl.gz", 4, usual},
		{"gretel", "gretel/train.jsonl.gz", 3, usual},
		{"wikisql", "wikisql/train.jsonl.gz", 5, some},
	}
	bar := progressbar.Default(int64(len(files)+1), "loading databases")
	generated, err := l.generated(ctx, generatedDatabases)
	if err != nil {
		return nil, err
	}
	sources, named := []source{{"business", 57, generated}, {"apps", appsWeight, l.applications(appVariations)}}, map[string][]example{}
	for _, file := range files {
		_ = bar.Add(1) // fails only past its end
		if named[file.name], err = l.read(ctx, filepath.Join(l.Data, file.path), file.keep); err != nil {
			return nil, err
		}
		sources = append(sources, source{file.name, file.weight, named[file.name]})
	}
	if l.Own != "" && !l.heldOut {
		own, err := l.read(ctx, l.Own, func(record) bool { return true })
		if err != nil {
			return nil, err
		}
		sources = append(sources, source{"own", 20, own})
	}
	if err := l.loading.Wait(); err != nil {
		return nil, err
	}
	_ = bar.Finish()
	writes, err := l.writes(named["gretel"])
	if err != nil {
		return nil, err
	}
	return append(sources, source{"writes", 0.4, writes},
		source{"turns alone", 1.4, alone(slices.Concat(named["sparc"], named["cosql"]), leansBack)},
		source{"follow-ups alone", 2, alone(generated, func(example) bool { return true })}), nil
}

func (l *loader) generated(ctx context.Context, count int) ([]example, error) {
	databases, err := business.Generate(l.Seed, count, questionsEach)
	if err != nil {
		return nil, err
	}
	var examples []example
	for _, d := range databases {
		if slices.Contains(heldOutDomains, d.Domain) != l.heldOut {
			continue
		}
		db := l.database(ctx, d.Name, func() (string, error) { return d.Script, nil })
		for _, e := range d.Examples {
			// Composed questions are worded like those of other domains, so they would flatter the model.
			if e.Written || !l.heldOut {
				examples = append(examples, db.ask(example{question: e.Question, earlier: e.Earlier, plan: e.Plan}))
			}
		}
	}
	return examples, nil
}

// applications returns the questions about several variations of each application, which need no server.
func (l *loader) applications(variations int) (examples []example) {
	dice := rand.New(rand.NewPCG(l.Seed, 0))
	for _, app := range apps.All() {
		for i := 0; i < variations && l.takes(app.Name); i++ {
			db := &database{index: l.reader.Index(app.Vary(dice))}
			for _, e := range app.Examples {
				examples = append(examples, db.ask(example{question: e.Question, plan: e.Plan}))
			}
		}
	}
	return examples
}

// writes pairs Gretel's requests to change data, which come without schemas, with those of its questions.
func (l *loader) writes(questions []example) ([]example, error) {
	records, err := readRecords(filepath.Join(l.Data, "gretel/writes.jsonl.gz"))
	if err != nil || l.heldOut {
		return nil, err
	}
	var examples []example
	for i, r := range records {
		examples = append(examples, example{db: questions[i%len(questions)].db, question: r.Question, plan: "WRITE"})
	}
	return examples, nil
}

var pointsBack = regexp.MustCompile(`(?i)\b(they|their|them|those|these|it|its|this|his|her|he|she|him|ones|also|instead|(what|how) about|(of|for|in|is|does) that|which one|the results?|only|just|now)\b`)

// alone labels the later turns that are incomplete, for when they are read without the earlier ones.
func alone(turns []example, incomplete func(example) bool) []example {
	var examples []example
	for _, e := range turns {
		if len(e.earlier) > 0 && incomplete(e) {
			examples = append(examples, example{db: e.db, question: e.question, plan: "FOLLOW_UP"})
		}
	}
	return examples
}

// leansBack reports whether a turn plainly needs an earlier one. The data sets do not say.
func leansBack(e example) bool {
	q, root, err := e.target()
	return pointsBack.MatchString(e.question) || err == nil && slices.ContainsFunc(root.Actions(), func(a plan.Action) bool {
		return a.Word == nil && a.Table == nil && q.Words[a.Token].Earlier
	})
}
