package proxy

import (
	"context"
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/translate"
)

// failedPrepare stands for the latest statement when the proxy refused to prepare it. A client may already have sent
// the command to execute it, for which the backend would take an earlier statement.
const failedPrepare = wire.LastPrepared

// prepared is a prepared statement of the proxy's own. Its id is the backend's, so that it is closed, reset and
// fetched from like any other.
type prepared struct {
	plan     plan                // what the backend has prepared, for a question
	parsed   statement.Statement // what the proxy does at each execution, for any other statement
	warnings *statement.Warnings // for SHOW WARNINGS, which the backend has prepared as it is
}

func (c *connection) statementID(command []byte) uint32 {
	if id := wire.TargetID(command); id != wire.LastPrepared {
		return id
	}
	return c.lastPrepared
}

// prepare translates a question now, because the client needs its columns.
func (r *request) prepare(parsed statement.Statement) error {
	switch parsed := parsed.(type) {
	case statement.Ask:
		if parsed.Explain {
			return r.preparePlaceholder(parsed, explainColumns)
		}
	case statement.Table:
	case statement.Show:
		return r.preparePlaceholder(parsed, showColumns[parsed])
	default:
		return r.preparePlaceholder(parsed, nil)
	}
	p, err := r.untilFresh(parsed, r.preparePlan)
	r.record(p.questions, Prepared, err)
	return err
}

func (r *request) preparePlan(p plan) error {
	if err := r.applySettings(r.guardedSettings(), r.deadline); err != nil {
		return asTimeout(err)
	}
	reply := r.expectAnswer(wire.Statement)
	if err := r.stream(prepareCommand(p.sql), &reply, r.deadline); err != nil {
		return err
	}
	r.keep(reply.StatementID, &prepared{plan: p})
	return nil
}

func (r *request) preparePlaceholder(parsed statement.Statement, columns []wire.Column) error {
	reply, _, err := r.call(prepareCommand("DO 0"), r.deadline)
	if err != nil {
		return err
	}
	r.keep(reply.StatementID, &prepared{parsed: parsed})
	return r.loseClient(r.client.WritePackets(r.encoder().Statement(reply.StatementID, columns)...))
}

func (c *connection) keep(id uint32, p *prepared) {
	if c.prepared == nil {
		c.prepared = map[uint32]*prepared{}
	}
	c.prepared[id], c.lastPrepared = p, id
}

func (c *connection) executePrepared(ctx context.Context, command []byte) error {
	p := c.prepared[c.statementID(command)]
	if p == nil {
		return newError(mysql.ER_UNKNOWN_STMT_HANDLER, "Unknown prepared statement handler: its ASK statement was refused")
	}
	if p.warnings != nil {
		return c.showWarnings(*p.warnings, command)
	}
	return c.serve(ctx, command, func(r *request) error {
		if p.parsed != nil {
			return r.answer(p.parsed)
		}
		err := translate.ErrMayWrite // it may have been prepared before the transaction began
		if !r.caller.InTransaction || !slices.ContainsFunc(p.plan.questions, func(q asked) bool { return q.chosen.MayWrite }) {
			err = r.run(p.plan, command)
		}
		r.forgetIfStale(err)
		r.record(p.plan.questions, Answered, err)
		return err
	})
}
