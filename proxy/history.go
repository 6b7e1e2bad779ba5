package proxy

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
	"askproxy/translate"
)

// maxHistory is how many questions a connection remembers.
const maxHistory = 100

// record puts a statement's questions in the history and reports them. They had the given outcome unless err is set.
func (r *request) record(questions []asked, outcome Outcome, err error) {
	code := codeOf(err)
	switch code {
	case 0:
	case mysql.ER_SIGNAL_EXCEPTION:
		outcome = Declined
	case mysql.ER_QUERY_INTERRUPTED:
		outcome = Interrupted
	case codeQueryTimeout:
		outcome = TimedOut
	default:
		outcome = Failed
	}
	for _, q := range questions {
		question := Question{
			Connection: r.greeting.ConnectionID, Client: r.client.RemoteAddr().String(),
			Account: r.caller.Account, Database: r.caller.Database,
			Text: fmt.Sprintf("%.*s", translate.MaxQuestion, q.text), SQL: q.chosen.SQL, Confidence: q.chosen.Confidence,
			Outcome: outcome, Code: code, Elapsed: time.Since(r.began),
		}
		if outcome != Prepared { // its executions will be there
			r.history = append(slices.Delete(r.history, 0, max(len(r.history)+1-maxHistory, 0)), question)
		}
		if report := r.server.config.OnQuestion; report != nil {
			report(question)
		}
	}
}

var historyColumns = []wire.Column{
	{Name: "question", Type: wire.String}, {Name: "sql", Type: wire.String}, {Name: "confidence", Type: wire.Double},
	{Name: "time_ms", Type: wire.Double}, {Name: "outcome", Type: wire.String},
}

func (r *request) historyRows() [][]any {
	rows := make([][]any, len(r.history))
	for i, q := range r.history {
		rows[i] = []any{q.Text, nil, nil, rounded(q.Elapsed.Seconds() * 1000), string(q.Outcome)}
		if q.SQL != "" {
			rows[i][1], rows[i][2] = q.SQL, rounded(q.Confidence)
		}
	}
	return rows
}

// rounded keeps three decimals.
func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }
