package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/schema"
	"askproxy/translate/link"
)

// item returns the table or column that a resolved expression stands for. A new column is not yet among its table's.
func (e *expression) item(phrase string, s *schema.Schema) (link.Item, error) {
	if r := e.references[0]; e.bare() && r.Table.O == "" {
		if t := s.Table(r.Name.O); t != nil {
			return link.Item{Table: t}, nil
		}
		return link.Item{}, fmt.Errorf("there is no table %s", r.Name.O)
	}
	b := builder{e, s, map[*ast.ColumnName]*schema.Column{}}
	nullable := false
	for _, r := range e.references {
		c, err := r.column(s)
		if err != nil {
			return link.Item{}, err
		}
		if e.bare() {
			return link.Of(c), nil
		}
		b.columns[r.ColumnName], nullable = c, nullable || c.Nullable
	}
	build := func() (*schema.Formula, error) { return b.row(e.whole(), e.root) }
	if len(e.aggregates) > 0 {
		build = b.measure
	}
	f, err := build()
	if err != nil {
		return link.Item{}, err
	}
	f.Term = phrase
	c := &schema.Column{Table: f.Table, Name: strings.Join(schema.Words(phrase), "_"), Kind: f.Kind, Nullable: nullable && f.Kind != schema.Flag, Formula: f}
	c.Values, c.Complete = textsOf(e.root)
	return link.Of(c), nil
}

// builder makes a formula of an expression.
type builder struct {
	*expression
	schema  *schema.Schema
	columns map[*ast.ColumnName]*schema.Column
}

// row builds a part of the expression that has a value for each row.
func (b builder) row(within extent, root ast.ExprNode) (f *schema.Formula, err error) {
	f = &schema.Formula{Kind: b.kind(root), Subquery: b.subquery}
	var cuts []extent
	var tables []*schema.Table
	for _, r := range b.references {
		if c := b.columns[r.ColumnName]; within.holds(r.extent) {
			cuts, tables = append(cuts, r.extent), append(tables, c.Table)
			f.Parts = append(f.Parts, &schema.Formula{Column: c})
		}
	}
	f.Text = b.around(within, cuts)
	f.Table, err = b.grain(tables)
	return f, err
}

func (b builder) measure() (*schema.Formula, error) {
	f := &schema.Formula{Kind: b.kind(b.root), Subquery: b.subquery}
	if f.Kind == schema.Flag {
		return nil, errors.New("a condition on an aggregate must say whose it is, as in " +
			"customers.id IN (SELECT customer_id FROM orders GROUP BY customer_id HAVING SUM(total) > 1000)")
	}
	var tables, grains []*schema.Table
	for _, r := range b.references {
		if !slices.ContainsFunc(b.aggregates, func(c call) bool { return c.holds(r.extent) }) {
			return nil, fmt.Errorf("%s stands beside an aggregate; put it inside one", r.Name.O)
		}
		tables = append(tables, b.columns[r.ColumnName].Table)
	}
	var cuts []extent
	for i, c := range b.aggregates {
		if i > 0 && b.aggregates[i-1].holds(c.extent) {
			return nil, errors.New("one aggregate stands inside another")
		}
		part, err := b.aggregate(c, tables)
		if err != nil {
			return nil, err
		}
		cuts, grains, f.Parts = append(cuts, c.extent), append(grains, part.Table), append(f.Parts, part)
	}
	f.Text = b.around(b.whole(), cuts)
	var err error
	f.Table, err = b.owner(grains)
	return f, err
}

// aggregate builds one call. COUNT(*) counts the rows that the tables of the whole expression make together.
func (b builder) aggregate(c call, tables []*schema.Table) (f *schema.Formula, err error) {
	f = &schema.Formula{Aggregate: strings.ToUpper(c.F)}
	argument := extent{c.first + 2, c.last - 1}
	if c.Distinct {
		f.Aggregate += "_DISTINCT"
	}
	if c.Distinct || b.text(argument.first) == "ALL" {
		argument.first++
	}
	if len(c.Args) != 1 || !slices.Contains([]string{"SUM", "AVG", "MIN", "MAX", "COUNT", "COUNT_DISTINCT"}, f.Aggregate) {
		return nil, errors.New("a measure can hold SUM, AVG, MIN, MAX, COUNT and COUNT(DISTINCT), each of one value; teach anything else with CREATE ASK EXAMPLE")
	}
	if text := b.text(argument.first); f.Aggregate == "COUNT" && argument.first == argument.last && (text == "*" || text == "1") {
		f.Table, err = b.grain(tables)
		return f, err
	}
	row, err := b.row(argument, c.Args[0])
	f.Table, f.Parts = row.Table, []*schema.Formula{row}
	return f, err
}

func (b builder) join(tables []*schema.Table) (schema.Join, error) {
	if len(tables) == 0 {
		return schema.Join{}, errors.New("an aggregate needs a column")
	}
	join, err := b.schema.Join(tables, nil)
	if err == nil && join.Guessed {
		err = errors.New("its tables have several keys between them; say which in a subquery")
	}
	return join, err
}

// grain returns the table of which each row meets one row of all the others.
func (b builder) grain(tables []*schema.Table) (*schema.Table, error) {
	join, err := b.join(tables)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		if len(join.Determined(t)) == len(join.Tables) {
			return t, nil
		}
	}
	return nil, errors.New("its tables do not meet in one row; use a subquery")
}

// owner returns the nearest table to one row of which each row of all the others belongs.
func (b builder) owner(tables []*schema.Table) (*schema.Table, error) {
	join, err := b.join(tables)
	if err != nil {
		return nil, err
	}
	for _, owner := range join.Determined(tables[0]) {
		if !slices.ContainsFunc(tables, func(t *schema.Table) bool { return !slices.Contains(join.Determined(t), owner) }) {
			return owner, nil
		}
	}
	return nil, errors.New("the rows of its aggregates belong to no one table; teach the whole query with CREATE ASK EXAMPLE")
}
