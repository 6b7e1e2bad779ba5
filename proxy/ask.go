package proxy

import (
	"cmp"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/schema"
	"askproxy/translate"
)

// thread is what a follow-up question builds on, and where that holds.
type thread struct {
	questions         []string
	database, account string
}

// asked is a question on its way to an answer.
type asked struct {
	text   string // UTF-8 once translate has seen it
	chosen translate.Candidate
	thread []string
}

// plan is a statement with its questions translated.
type plan struct {
	questions []asked
	sql       string
	// isUTF8 is set if sql is UTF-8, rather than in the client's character set.
	isUTF8 bool
	// isLimited is set if the time limit covers the answer. Around FROM ASK is the caller's own query.
	isLimited bool
}

// ask answers a statement.Ask or a statement.Table.
func (r *request) ask(parsed statement.Statement) error {
	p, err := r.untilFresh(parsed, func(p plan) error { return r.run(p, r.withText(p.sql)) })
	r.record(p.questions, Answered, err)
	return err
}

// untilFresh plans a statement and uses the plan. If its SQL has gone stale, it does both again, once.
func (r *request) untilFresh(parsed statement.Statement, use func(plan) error) (p plan, err error) {
	for range 2 {
		r.diagnostics.own = nil
		if p, err = r.plan(parsed); err != nil {
			break
		}
		err = use(p)
		if nothingSent := r.client.Seq == 1; !r.forgetIfStale(err) || !nothingSent {
			break
		}
	}
	return p, err
}

func (r *request) forgetIfStale(err error) bool {
	isStale := schema.Stale(err)
	if isStale {
		r.server.translator.Forget(r.caller.Session)
	}
	return isStale
}

// plan translates a statement's questions. With an error it still returns those that it came to.
func (r *request) plan(parsed statement.Statement) (p plan, err error) {
	if ask, ok := parsed.(statement.Ask); ok {
		p = plan{questions: []asked{{text: ask.Question}}, isUTF8: !r.isPrepare(), isLimited: true}
		if err = r.choose(&p.questions[0], r.earlier()); err != nil {
			return p, err
		}
		// The backend may read a prepared statement again at any time, in the caller's character set.
		if p.sql = p.questions[0].chosen.SQL; !p.isUTF8 {
			p.sql, err = r.encodeSQL(p.sql)
		}
		p.sql = ask.Prefix + p.sql
		return p, err
	}
	table := parsed.(statement.Table)
	answers := make([]string, len(table.Questions))
	for i, text := range table.Questions {
		p.questions = append(p.questions, asked{text: text})
		if err = r.choose(&p.questions[i], nil); err != nil {
			return p, err
		}
		if answers[i], err = r.encodeSQL(p.questions[i].chosen.SQL); err != nil {
			return p, err
		}
	}
	p.sql = table.With(answers, r.dialect())
	return p, nil
}

// choose finds the SQL to run for q, or declines.
func (r *request) choose(q *asked, earlier []string) error {
	answer, err := r.translate(q, earlier, false)
	if err != nil {
		return err
	}
	if answer.Decline != "" || len(answer.Candidates) == 0 {
		return declined(answer)
	}
	q.chosen, q.thread = answer.Candidates[0], answer.Thread
	return nil
}

func declined(answer *translate.Answer) error {
	return schema.Declined("%s", cmp.Or(answer.Decline, "No query fits the question; try other words"))
}

func (r *request) translate(q *asked, earlier []string, explain bool) (answer *translate.Answer, err error) {
	if q.text, err = r.decode(q.text); err != nil {
		return nil, err
	}
	err = r.lend(r.ctx, false, func(conn schema.Conn) error {
		answer, err = r.server.translator.Translate(r.ctx, conn, translate.Request{
			Question: q.text, Session: r.caller.Session, MinConfidence: r.minConfidence, Earlier: earlier, Explain: explain,
		})
		return err
	})
	return answer, err
}

func (r *request) earlier() []string {
	if r.thread.database != r.caller.Database || r.thread.account != r.caller.Account {
		return nil
	}
	return r.thread.questions
}

// encodeSQL converts an answer to the client's character set, and refuses to let a character turn into "?".
func (r *request) encodeSQL(sql string) (string, error) {
	encoded, fitsClient := r.caller.client.Encode(sql)
	if _, fitsConnection := r.caller.connection.Encode(sql); !fitsClient || !fitsConnection {
		return "", newError(mysql.ER_INVALID_CHARACTER_STRING,
			"The answer needs a name or value that this connection's character set lacks; run SET NAMES utf8mb4 first")
	}
	return encoded, nil
}

// run sends the command that runs p, read-only and within the time limit, and streams the result to the client.
func (r *request) run(p plan, command []byte) error {
	want, deadline := r.guardedSettings(), time.Time{}
	if p.isUTF8 {
		r.readUTF8(&want)
	}
	if p.isLimited {
		deadline = r.deadline
		r.limitTime(&want, deadline)
	}
	if err := r.applySettings(want, r.deadline); err != nil {
		return asTimeout(err)
	}
	if r.ctx.Err() != nil {
		return whyEnded(r.ctx)
	}
	r.diagnostics.describe(p.questions)
	reply := r.expectAnswer(wire.ShapeOf(command))
	err := r.stream(command, &reply, deadline)
	switch {
	case err == nil:
		r.diagnostics.backendHasMore = reply.Warnings > 0
		last := p.questions[len(p.questions)-1]
		r.thread = thread{questions: last.thread, database: r.caller.Database, account: r.caller.Account}
	case p.isLimited:
		err = asTimeout(err)
	}
	return err
}

// expectAnswer follows a reply that is to count the proxy's notes and show nothing of its settings.
func (r *request) expectAnswer(shape wire.Shape) wire.Reply {
	reply := wire.NewReply(r.capabilities, shape)
	reply.HoldError, reply.ClearStatus, reply.AddWarnings = true, r.borrowedStatus(), uint16(len(r.diagnostics.own))
	return reply
}

var explainColumns = []wire.Column{
	{Name: "rank", Type: wire.Integer}, {Name: "confidence", Type: wire.Double},
	{Name: "sql", Type: wire.String}, {Name: "reading", Type: wire.String}, {Name: "checks", Type: wire.String},
}

// explain lists the candidates whatever their confidence. Only a question that has none is declined.
func (r *request) explain(question string) error {
	questions := []asked{{text: question}}
	answer, err := r.translate(&questions[0], r.earlier(), true)
	if err == nil && len(answer.Candidates) == 0 {
		err = declined(answer)
	}
	if err == nil {
		questions[0].chosen = answer.Candidates[0]
		rows := make([][]any, len(answer.Candidates))
		for i, candidate := range answer.Candidates {
			rows[i] = []any{i + 1, rounded(candidate.Confidence), candidate.SQL, candidate.Reading, candidate.Checks}
		}
		err = r.sendTable(explainColumns, rows)
	}
	r.record(questions, Explained, err)
	return err
}
