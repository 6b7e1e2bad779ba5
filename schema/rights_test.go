package schema_test

import (
	"testing"

	"askproxy/schema"
	"askproxy/schema/schematest"
)

const firm = `
CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(20), illness VARCHAR(20));
CREATE TABLE payroll (id INT PRIMARY KEY, paid INT, grade VARCHAR(20), FOREIGN KEY (paid) REFERENCES staff (id));
CREATE TABLE shifts (who INT, day INT, PRIMARY KEY (who, day));
INSERT INTO staff VALUES (1, 'Ana', 'flu');
INSERT INTO payroll VALUES (1, 1, 'senior');`

func (c *caller) readable(s *schema.Schema, names ...string) bool {
	c.t.Helper()
	var columns []*schema.Column
	for _, name := range names {
		columns = append(columns, schematest.Column(s, name))
	}
	ok, err := schema.Readable(c.t.Context(), c, columns...)
	must(c.t, err)
	return ok
}

func TestEachAccountSeesItsOwnNamesAndValues(t *testing.T) {
	root, catalog := newDatabase(t, firm), fresh()
	clerk := root.account("clerk", "SELECT (id, name), UPDATE (illness) ON staff", "INSERT ON payroll", "SELECT (who) ON shifts")
	payer := root.account("payer", "SELECT ON payroll")
	reader := root.account("reader", "SELECT ON *")
	for range 2 {
		s := reader.load(catalog)
		equal(t, "reader", tablesOf(s)+" "+keysOf(s.Keys), "payroll(id,paid,grade) shifts(who,day) staff(id,name,illness) payroll.paid>staff.id")
		s = clerk.load(catalog)
		equal(t, "clerk", tablesOf(s)+keysOf(s.Keys), "shifts(who) staff(id,name)")
		equal(t, "clerk's values", valuesOf(schematest.Column(s, "staff.name")), "Ana")
		equal(t, "half a key identifies", schematest.Column(s, "shifts.who").Identifies(), false)
		s = payer.load(catalog)
		equal(t, "payer", tablesOf(s)+keysOf(s.Keys), "payroll(id,paid,grade)")
		equal(t, "payer's primary key", names(s.Tables[0].Primary), "id")
	}
}

func TestTableGrantsShowDeclaredKeys(t *testing.T) {
	both := newDatabase(t, firm).account("two_tables", "SELECT ON payroll", "SELECT ON staff")
	equal(t, "keys", keysOf(both.load(fresh()).Keys), "payroll.paid>staff.id")
}

func TestRevokeCountsAtOnce(t *testing.T) {
	root, catalog := newDatabase(t, firm), fresh()
	nurse := root.account("nurse", "SELECT (name, illness) ON staff", "SELECT ON payroll")
	before := nurse.load(catalog)
	equal(t, "readable", nurse.readable(before, "payroll.grade", "staff.name", "staff.illness"), true)

	root.exec("REVOKE SELECT (illness) ON staff FROM nurse")
	equal(t, "revoked", nurse.readable(before, "payroll.grade", "staff.name", "staff.illness"), false)
	equal(t, "kept", nurse.readable(before, "staff.name"), true)
	equal(t, "look-up", nurse.lookup(schematest.Column(before, "staff.illness"), "flu"), "")
	equal(t, "tables", tablesOf(nurse.load(catalog)), "payroll(id,paid,grade) staff(name)")
}

func TestRolesCountPerConnection(t *testing.T) {
	root, catalog := newDatabase(t, firm), fresh()
	plain := root.account("temp", "SELECT (name) ON staff")
	root.exec("CREATE ROLE hr", "GRANT SELECT ON payroll TO hr", "GRANT SELECT (illness) ON staff TO hr", "GRANT hr TO temp")
	defer root.exec("DROP ROLE hr")
	raised := root.as("temp")
	raised.exec("SET ROLE hr")

	wide := raised.load(catalog)
	equal(t, "with the role", tablesOf(wide), "payroll(id,paid,grade) staff(name,illness)")
	equal(t, "without", tablesOf(plain.load(catalog)), "staff(name)")
	raised.exec("SET ROLE NONE")
	equal(t, "readable", raised.readable(wide, "payroll.grade"), false)
	equal(t, "after dropping it", tablesOf(raised.load(catalog)), "staff(name)")
}

func TestOneConnectionsRowsAreNotShared(t *testing.T) {
	root := newDatabase(t, firm+"CREATE VIEW mine AS SELECT name FROM staff WHERE CONNECTION_ID() > 0")
	root.exec("CREATE TEMPORARY TABLE staff (id INT PRIMARY KEY, name TEXT, illness TEXT)", "INSERT INTO staff VALUES (1, 'private', '')")
	s := root.load(fresh())
	equal(t, "temporary table", valuesOf(schematest.Column(s, "staff.name")), "...")
	equal(t, "a look-up in it", root.lookup(schematest.Column(s, "staff.name"), "private"), "")
	equal(t, "view", valuesOf(schematest.Column(s, "mine.name"))+root.lookup(schematest.Column(s, "mine.name"), "Ana"), "...")

	catalog, session := fresh(), root.session()
	root.exec("BEGIN", "UPDATE payroll SET grade = 'uncommitted'")
	session.InTransaction = true
	s, err := catalog.Load(t.Context(), root, session)
	must(t, err)
	equal(t, "in a transaction", valuesOf(schematest.Column(s, "payroll.grade")), "...")
	root.exec("ROLLBACK")
	equal(t, "after it", valuesOf(schematest.Column(root.load(catalog), "payroll.grade")), "senior")
}
