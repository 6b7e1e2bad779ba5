package guard

import (
	"errors"
	"testing"

	"github.com/go-sql-driver/mysql"

	"askproxy/internal/dbserver"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

func TestTheServerRunsTheHarmlessCases(t *testing.T) {
	_, db := dbserver.Shared(t).DB(t, "CREATE TABLE t (a INT, b TEXT, d DATE)")
	for _, sql := range harmless {
		if _, err := db.ExecContext(t.Context(), sql); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestAllowedFunctionsAreBuiltIn(t *testing.T) {
	_, db := dbserver.Shared(t).DB(t, "DO 0")
	stored := func(name string) bool {
		_, err := db.ExecContext(t.Context(), "SELECT "+name+"(1)")
		refusal, ok := errors.AsType[*mysql.MySQLError](err)
		return ok && (refusal.Number == 1305 || refusal.Number == 1630) // no such stored function
	}
	if !stored("no_such_function") {
		t.Fatal("a stored function was not recognised")
	}
	for name := range functions {
		if stored(name) {
			t.Errorf("%s would call a stored function", name)
		}
	}
}
