package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// operation is something that a client does. It leaves no statement prepared and no transaction open, unless it fails.
type operation struct {
	name  string
	share int // in percent
	run   func(*client, context.Context) error
}

var operations = []operation{
	{"SELECT", 25, func(c *client, ctx context.Context) error {
		return c.selectBoth(ctx, fmt.Sprintf("SELECT * FROM orders WHERE customer_id = %d", c.random.IntN(400)))
	}},
	{"large SELECT", 3, func(c *client, ctx context.Context) error {
		return c.selectBoth(ctx, fmt.Sprintf("SELECT *, REPEAT(status, 50) FROM orders ORDER BY id LIMIT %d", c.random.IntN(3000)))
	}},
	{"prepared SELECT", 15, func(c *client, ctx context.Context) error {
		return c.selectBoth(ctx, "SELECT * FROM reviews WHERE product_id = ?", c.random.IntN(100))
	}},
	{"transaction", 15, (*client).write},
	{"new ASK", 6, func(c *client, ctx context.Context) error { return c.ask(ctx, c.question(1000), bare) }},
	{"repeated ASK", 15, func(c *client, ctx context.Context) error { return c.ask(ctx, c.question(2), bare) }},
	{"prepared ASK", 10, func(c *client, ctx context.Context) error { return c.ask(ctx, c.question(2), prepared) }},
	{"FROM ASK", 10, func(c *client, ctx context.Context) error { return c.ask(ctx, c.question(2), asTable) }},
	{"teaching", 1, (*client).teach},
}

func pickOperation(random *rand.Rand) operation {
	i := 0
	for left := random.IntN(100); left >= operations[i].share; i++ {
		left -= operations[i].share
	}
	return operations[i]
}

func (c *client) selectBoth(ctx context.Context, query string, args ...any) error {
	got, err := read(c.conn.QueryContext(ctx, query, args...))
	if err != nil {
		return err
	}
	return c.compare(ctx, got, query, args...)
}

// The questions are plain, because it is the proxy that is on trial and not the model.
var questions = []string{
	"how many orders have a total over %s",
	"how many payments have an amount over %s",
	"products with a price under %s",
	"orders with a total over %s",
}

// question is known from the others by its number, which its SQL must hold.
type question struct{ text, number string }

// question returns one with any of that many numbers.
func (c *client) question(numbers int) question {
	number := strconv.Itoa(200 + c.random.IntN(numbers))
	return question{fmt.Sprintf(questions[c.random.IntN(len(questions))], number), number}
}

// form is a way to ask a question.
type form int

const (
	bare form = iota
	prepared
	asTable
)

// ask compares an answer with the rows that its SQL, from SHOW WARNINGS, gives on a direct connection.
func (c *client) ask(ctx context.Context, q question, f form) error {
	statement := "ASK " + q.text
	if f == asTable {
		statement = "SELECT * FROM ASK('" + q.text + "') AS t"
	}
	run := func() (table, error) { return read(c.conn.QueryContext(ctx, statement)) }
	if f == prepared {
		stmt, err := c.conn.PrepareContext(ctx, statement)
		if err != nil {
			return err
		}
		defer stmt.Close()
		run = func() (table, error) { return read(stmt.QueryContext(ctx)) }
	}
	got, err := run()
	if err != nil {
		return fmt.Errorf("%s: %w", statement, err)
	}
	var level, code, query string
	if err := c.conn.QueryRowContext(ctx, "SHOW WARNINGS LIMIT 1").Scan(&level, &code, &query); err != nil {
		return err
	}
	if code != "1003" || !strings.Contains(query, q.number) {
		return fmt.Errorf("%w: the first note of %s is %s, %s", errWrong, statement, code, query)
	}
	return c.compare(ctx, got, query)
}

// teach changes a term that no question uses. That is enough to make the proxy drop what it has translated.
func (c *client) teach(ctx context.Context) error {
	_, err := c.conn.ExecContext(ctx, fmt.Sprintf("CREATE OR REPLACE ASK TERM 'scarce' AS stock < %d", c.random.IntN(100)))
	return err
}
