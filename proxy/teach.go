package proxy

import (
	"cmp"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
	"askproxy/schema"
	"askproxy/translate"
)

var (
	errTeachInTransaction = newError(mysql.ER_LOCK_OR_ACTIVE_TRANSACTION,
		"Terms and examples cannot be changed inside a transaction, because that would commit it; COMMIT or ROLLBACK first")
	errTeachUnderLock = newError(mysql.ER_LOCK_OR_ACTIVE_TRANSACTION,
		"Terms and examples cannot be changed under LOCK TABLES; UNLOCK TABLES first")
	errTeachOnReplica = newError(mysql.ER_OPTION_PREVENTS_STATEMENT,
		"Terms and examples cannot be changed on a read-only server; connect to a proxy of the primary, and replication will bring the change here")
)

func (r *request) teach(t statement.Teach) error {
	phrase, phraseErr := r.decode(t.Phrase)
	sql, sqlErr := r.decode(t.SQL)
	if err := cmp.Or(phraseErr, sqlErr); err != nil {
		return err
	}
	return r.changeLessons(func(conn schema.Conn) error {
		lesson := translate.Lesson{Example: t.Example, Phrase: phrase, SQL: sql}
		return r.server.translator.Teach(r.ctx, conn, r.caller.Session, lesson, t.Replace)
	})
}

func (r *request) unteach(u statement.Unteach) error {
	phrase, err := r.decode(u.Phrase)
	if err != nil {
		return err
	}
	return r.changeLessons(func(conn schema.Conn) error {
		return r.server.translator.Unteach(r.ctx, conn, r.caller.Session, translate.Lesson{Example: u.Example, Phrase: phrase})
	})
}

func (r *request) changeLessons(change func(schema.Conn) error) error {
	if r.caller.InTransaction {
		return errTeachInTransaction
	}
	err := r.lend(r.ctx, true, func(conn schema.Conn) error {
		// No flag tells of LOCK TABLES, but under it even a table that does not exist "was not locked".
		if _, err := conn.Query(r.ctx, "SELECT 1 FROM `askproxy: are tables locked?`"); codeOf(err) == mysql.ER_TABLE_NOT_LOCKED {
			return err
		}
		// An administrator's write would pass, and stop replication once the primary wrote the same row.
		if rows, _ := conn.Query(r.ctx, "SELECT 1 FROM DUAL WHERE CONCAT(@@read_only) NOT IN ('0', 'OFF')"); len(rows) > 0 {
			return errTeachOnReplica
		}
		return change(conn)
	})
	switch codeOf(err) {
	case 0:
		return r.sendOK()
	case mysql.ER_TABLE_NOT_LOCKED, mysql.ER_LOCK_OR_ACTIVE_TRANSACTION:
		return errTeachUnderLock
	}
	return err
}
