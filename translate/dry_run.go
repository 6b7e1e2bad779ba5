package translate

import (
	"context"
	"errors"
	"slices"

	"askproxy/guard"
	"askproxy/schema"
	"askproxy/translate/rank"
)

// errStale says that a name or a right has gone since the schema was read.
var errStale = errors.New("the cached schema is out of date")

// The server's codes for an unknown database, column, table or view, and for a right that is lacking.
var staleCodes = []uint16{1044, 1049, 1054, 1142, 1143, 1146, 1356}

// dryRun returns the candidates that the guard passes and the caller's connection can prepare. It goes only as far as
// it must: to the first if that will run, and to the second for a decline to name.
func dryRun(ctx context.Context, conn schema.Conn, request Request, candidates []*rank.Candidate) ([]*rank.Candidate, error) {
	var passed []*rank.Candidate
	for _, c := range candidates {
		if !request.Explain && len(passed) > 0 && (len(passed) > 1 || passed[0].Confidence >= request.MinConfidence) {
			break
		}
		// Inside a transaction nothing can make a statement read-only.
		mayWrite := request.Session.InTransaction && slices.ContainsFunc(c.Tables, func(t *schema.Table) bool { return t.MayWrite })
		if mayWrite && len(passed) == 0 {
			return nil, declined("The answer reads a view that may call a stored function, which could write inside your transaction; COMMIT or ROLLBACK first")
		}
		if mayWrite || guard.Check(c.SQL, request.Session.SQLMode) != nil {
			continue
		}
		// Prepare, not EXPLAIN: EXPLAIN runs subqueries and stored functions.
		err := conn.Prepare(ctx, c.SQL)
		refusal, refused := errors.AsType[*schema.Error](err)
		switch {
		case err == nil:
			passed = append(passed, c)
		case !refused, refusal.Code == 1100, refusal.Code == 1205, refusal.Code == 1317, refusal.Code == 1461:
			return nil, err // a lock, a KILL or a limit says nothing of the candidate, and the next would be a wrong answer
		case slices.Contains(staleCodes, refusal.Code) && len(passed) == 0:
			return nil, errStale
		}
	}
	return passed, nil
}
