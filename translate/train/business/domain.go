package business

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// domain is one file of domains/. README.md gives the format.
type domain struct {
	name      string
	tables    []*table
	questions []*written
	text      string // the file, in lower case
}

type table struct {
	name    string
	line    int
	nouns   []string
	columns []*column

	// In one database:
	stored   string
	stem     string // the noun that names its keys
	rows     int
	original *table // that this is a stale copy of
}

type column struct {
	table     *table
	name, typ string
	line      int
	null      bool
	values    []string // of a ref: the table's name
	meanings  []string // of a code's values
	low, high float64
	words     []string
	opposites []string // of a flag: adjectives for false
	target    *table   // of a ref
	formula   string   // the plan of a value that is worked out, not stored

	// In one database:
	stored string
	cells  []string
	lookup *column // where its values moved to
	absent bool    // can be asked about, but is not stored
	hidden bool    // is not picked for composed questions

	creation string // its name, if that is for the making of its row and not for its own verbs
}

// written is a free question.
type written struct {
	line     int
	wordings []string
	plan     string
	follows  *written
}

var (
	identifier = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	plainTypes = strings.Fields("id first last person company email phone street city region country postcode serial year date datetime birthdate")
)

// parseDomain reports every fault of the file, each as file:line.
func parseDomain(name, text string) (*domain, error) {
	d := &domain{name: name, text: strings.ToLower(spaced(text))}
	var faults []error
	fault := func(line int, err error) {
		if err != nil {
			faults = append(faults, fmt.Errorf("domains/%s:%d: %w", name, line, err))
		}
	}
	for i, line := range strings.Split(text, "\n") {
		fault(i+1, d.read(strings.TrimSpace(line), i+1))
	}
	for _, t := range d.tables {
		for _, c := range t.columns {
			if c.typ == "ref" {
				fault(c.line, d.resolve(c))
			}
		}
	}
	for _, w := range d.questions {
		fault(w.line, d.check(w))
	}
	return d, errors.Join(faults...)
}

func (d *domain) read(line string, number int) error {
	mark, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	var last *written
	if len(d.questions) > 0 {
		last = d.questions[len(d.questions)-1]
	}
	switch {
	case line == "" || line[0] == '#':
	case mark == "table":
		name, nouns, _ := strings.Cut(rest, "|")
		t := &table{name: strings.TrimSpace(name), line: number, nouns: list(nouns)}
		repeated := d.table(t.name) != nil
		d.tables = append(d.tables, t)
		if !identifier.MatchString(t.name) || len(t.nouns) == 0 || repeated {
			return errors.New("write `table name | nouns`, with a new lower-case name")
		}
	case mark == "?" || mark == "+":
		if last != nil && last.plan == "" {
			last.wordings = append(last.wordings, rest)
			if (mark == "+") != (last.follows != nil) {
				return errors.New("the question before this one has no `=` plan")
			}
			return nil
		}
		w := &written{line: number, wordings: []string{rest}}
		d.questions = append(d.questions, w)
		if mark == "+" {
			if w.follows = last; last == nil {
				return errors.New("a follow-up needs a question before it")
			}
		}
	case mark == "=":
		if last == nil || last.plan != "" {
			return errors.New("a plan needs a `?` or `+` line before it")
		}
		last.plan = rest
	case len(d.tables) == 0:
		return errors.New("a column needs a table before it")
	default:
		return d.tables[len(d.tables)-1].readColumn(line, number)
	}
	return nil
}

func (t *table) readColumn(line string, number int) error {
	head, words, _ := strings.Cut(line, "|")
	words, formula, _ := strings.Cut(words, " = ")
	fields := strings.Fields(head)
	if len(fields) < 2 || !identifier.MatchString(fields[0]) || t.column(fields[0]) != nil {
		return errors.New("write `name type [null] [arguments] [| words]`, with a new lower-case name")
	}
	c := &column{table: t, name: fields[0], typ: fields[1], line: number, words: list(words), formula: formula}
	t.columns = append(t.columns, c)
	args := fields[2:]
	if c.null = len(args) > 0 && args[0] == "null"; c.null {
		args = args[1:]
	} else if c.null = len(args) > 0 && args[len(args)-1] == "null"; c.null {
		args = args[:len(args)-1]
	}
	c.values = list(strings.Join(args, " "))
	switch c.typ {
	case "ref":
		return need(len(args) == 1, "a ref names one table")
	case "name":
		return need(len(c.values) >= 4, "a name column needs four or more names")
	case "enum", "text", "set":
		return need(len(c.values) >= 2, "give two or more values, with commas between them")
	case "code":
		for i, pair := range c.values {
			stored, meaning, _ := strings.Cut(pair, "=")
			c.values[i], c.meanings = strings.TrimSpace(stored), append(c.meanings, strings.TrimSpace(meaning))
		}
		return need(len(c.values) >= 2 && !slices.Contains(c.meanings, ""), "give two or more stored=meaning pairs")
	case "int", "decimal", "money":
		if c.values = nil; len(args) != 2 {
			return errors.New("give the lowest and the highest number")
		}
		var errLow, errHigh error
		c.low, errLow = strconv.ParseFloat(args[0], 64)
		c.high, errHigh = strconv.ParseFloat(args[1], 64)
		return errors.Join(errLow, errHigh, need(c.low < c.high, "the lowest number comes first"))
	case "flag":
		yes, no, _ := strings.Cut(words, "/")
		c.words, c.opposites = list(yes), list(no)
		return need(len(c.words) > 0 && len(c.opposites) > 0, "write `| adjectives for true / adjectives for false`")
	}
	if !slices.Contains(plainTypes, c.typ) {
		return fmt.Errorf("%s is no column type", c.typ)
	}
	return need(len(args) == 0, "type "+c.typ+" takes no arguments")
}

func (d *domain) resolve(c *column) error {
	c.target = d.table(strings.Join(c.values, ""))
	return need(c.target != nil && c.target.typed("id") != nil, "a ref must name a table that has an id")
}

func (d *domain) table(name string) *table {
	return find(d.tables, func(t *table) bool { return t.name == name })
}

func (t *table) column(name string) *column {
	return find(t.columns, func(c *column) bool { return c.name == name })
}

// typed returns the table's first column of one of the types.
func (t *table) typed(types ...string) *column {
	return find(t.columns, func(c *column) bool { return c.is(types...) && !c.absent })
}

func (c *column) is(types ...string) bool { return slices.Contains(types, c.typ) }

func find[T any](items []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return nil
}

func list(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func need(holds bool, advice string) error {
	if holds {
		return nil
	}
	return errors.New(advice)
}
