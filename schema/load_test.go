package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"askproxy/schema"
	"askproxy/schema/schematest"
)

const shop = `
CREATE TABLE customers (
	id INT PRIMARY KEY, last_name VARCHAR(40) NOT NULL, first_name VARCHAR(40), email VARCHAR(80) UNIQUE,
	city TEXT COMMENT 'where they live', password_hash VARCHAR(80), notes TEXT, photo BLOB
) COMMENT 'people who buy';
CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, status ENUM('new', 'on hold'), FOREIGN KEY (buyer) REFERENCES customers (id));
CREATE TABLE order_lines (order_id INT, line INT, amount DECIMAL(8, 2), PRIMARY KEY (order_id, line));
CREATE TABLE returns (l INT NOT NULL, o INT NOT NULL, UNIQUE (o, l), FOREIGN KEY (o, l) REFERENCES order_lines (order_id, line));
CREATE VIEW places AS SELECT city FROM customers;
INSERT INTO customers VALUES
	(1, 'Silva', 'Ana', 'ana@example.com', 'SÃO PAULO', 'hunter2', REPEAT('long ', 40), 'x'),
	(2, 'Ito', 'Ken', NULL, 'Tokyo', 'hunter3', 'short', NULL),
	(3, 'Abe', 'Yui', NULL, 'Tokyo', '', 'd41d8cd98f00b204e9800998ecf8427e', NULL);`

func TestLoadReadsTablesKeysAndValues(t *testing.T) {
	root := newDatabase(t, shop)
	s := root.load(fresh())
	column := func(name string) *schema.Column { return schematest.Column(s, name) }

	equal(t, "tables", tablesOf(s), "customers(id,last_name,first_name,email,city,password_hash,notes,photo) "+
		"order_lines(order_id,line,amount) orders(id,buyer,status) places(city) returns(l,o)")
	equal(t, "keys", keysOf(s.Keys), "order_lines.order_id~orders.id orders.buyer>customers.id returns.o,l>order_lines.order_id,line")
	equal(t, "primary key", names(s.Table("order_lines").Primary), "order_id,line")
	equal(t, "unique key in its place", names(s.Table("returns").Primary), "o,l")
	equal(t, "label", names(s.Table("customers").Label), "first_name,last_name")
	equal(t, "comments", s.Table("customers").Comment+"; "+column("customers.city").Comment, "people who buy; where they live")
	equal(t, "rows", s.Table("customers").Rows, 3)
	equal(t, "view", s.Table("places").View && s.Table("places").Comment == "" && !s.Table("orders").View, true)
	equal(t, "nullable", column("customers.first_name").Nullable && !column("customers.last_name").Nullable, true)
	equal(t, "unique", column("customers.email").Unique && !column("order_lines.order_id").Unique, true)
	equal(t, "indexed", column("order_lines.order_id").Indexed && !column("order_lines.line").Indexed, true)
	for name, want := range map[string]string{
		"customers.city": "Tokyo|SÃO PAULO", "customers.email": "ana@example.com", "orders.status": "new|on hold",
		"customers.notes": "short...", "customers.password_hash": "...", "customers.photo": "...", "places.city": "...",
	} {
		equal(t, name, valuesOf(column(name)), want)
	}
	for _, query := range root.queries {
		if strings.Contains(query, "password_hash") || strings.Contains(query, "places") {
			t.Errorf("read a secret or a view: %s", query)
		}
	}
}

func TestLoadTellsKinds(t *testing.T) {
	cases := []struct {
		column, first, second string
		kind                  schema.Kind
		spelling              string
	}{
		{"a BIGINT UNSIGNED", "0", "1", schema.Integer, "/"},
		{"b DOUBLE", "0", "1", schema.Decimal, "/"},
		{"c DATE", "NULL", "NULL", schema.Date, "/"},
		{"d TIMESTAMP(3) NULL", "NULL", "NULL", schema.DateTime, "/"},
		{"e TIME", "NULL", "NULL", schema.Time, "/"},
		{"f YEAR", "NULL", "NULL", schema.Year, "/"},
		{"g VARBINARY(9)", "'Y'", "'N'", schema.Opaque, "/"},
		{"h POINT", "NULL", "NULL", schema.Opaque, "/"},
		{"i BOOLEAN", "1", "1", schema.Flag, "/"},
		{"j BIT(1)", "0", "1", schema.Flag, "/"},
		{"stars TINYINT(1)", "1", "5", schema.Integer, "/"},
		{"is_gift SMALLINT", "0", "1", schema.Flag, "/"},
		{"days_active INT", "0", "40", schema.Integer, "/"},
		{"k CHAR(1)", "'N'", "'Y'", schema.Flag, "Y/N"},
		{"l VARCHAR(9)", "'Yes'", "'No'", schema.Flag, "Yes/No"},
		{"m ENUM('false', 'true')", "NULL", "NULL", schema.Flag, "true/false"},
		{"n ENUM('0', '1')", "NULL", "NULL", schema.Flag, "1/0"},
		{"is_paid TEXT", "'No'", "'No'", schema.Flag, "Yes/No"},
		{"sex CHAR(1)", "'F'", "'F'", schema.Text, "/"},
		{"side CHAR(1)", "'N'", "'S'", schema.Text, "/"},
		{"floor_name CHAR(1)", "'0'", "'1'", schema.Text, "/"},
	}
	var columns, first, second []string
	for _, c := range cases {
		columns, first, second = append(columns, c.column), append(first, c.first), append(second, c.second)
	}
	s := newDatabase(t, fmt.Sprintf("CREATE TABLE t (%s); INSERT INTO t VALUES (%s), (%s)",
		strings.Join(columns, ", "), strings.Join(first, ", "), strings.Join(second, ", "))).load(fresh())
	for i, c := range s.Table("t").Columns {
		equal(t, cases[i].column, c.Kind, cases[i].kind)
		equal(t, cases[i].column, c.Yes+"/"+c.No, cases[i].spelling)
	}
}

func TestLoadKeepsOddNamesInAnySessionState(t *testing.T) {
	root := newDatabase(t, "CREATE TABLE `Order Lines` (`group` SET('it''s', 'a\\\\b', 'x)'), `Größe` VARCHAR(9), `a``b'\\` TEXT);"+
		"INSERT INTO `Order Lines` VALUES ('', 'groß', 'a\\0''%_\\\\'), ('', 'klein', NULL)")
	for _, setting := range []string{
		"sql_mode = DEFAULT", "sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY'",
		"sql_select_limit = 1, max_join_size = 1000000, sql_safe_updates = 1", // like the shell's --safe-updates
	} {
		root.exec("SET " + setting)
		s := root.load(fresh())
		equal(t, setting, tablesOf(s), "Order Lines(group,Größe,a`b'\\)")
		for i, want := range []string{`it's|a\b|x)`, "groß|klein", "a\x00'%_\\"} {
			equal(t, setting, valuesOf(s.Tables[0].Columns[i]), want)
		}
	}
}

func TestLoadRefusesClearly(t *testing.T) {
	root, catalog := newDatabase(t, "DO 0"), fresh()
	_, err := catalog.Load(t.Context(), root, schema.Session{})
	wantError(t, err, 1046, "USE")
	_, err = catalog.Load(t.Context(), root, root.session())
	wantError(t, err, 1644, "has no tables")

	columns := make([]string, schema.MaxColumns)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d CHAR(1)", i)
	}
	root.exec("CREATE TABLE wide (" + strings.Join(columns, ", ") + ") ENGINE MyISAM")
	equal(t, "columns", len(root.load(catalog).Tables[0].Columns), schema.MaxColumns)
	root.exec("ALTER TABLE wide ADD one_more INT")
	_, err = catalog.Load(t.Context(), root, root.session())
	wantError(t, err, 1644, "`wide`, of more than 1000 columns")
}

func TestViewsThatMayWrite(t *testing.T) {
	root := newDatabase(t, `
		CREATE TABLE t (id INT, name TEXT, day DATE);
		CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1;
		CREATE VIEW plain AS SELECT UPPER(name) AS n, COUNT(*) AS c FROM t WHERE day < CURDATE() - INTERVAL 1 DAY GROUP BY 1;
		CREATE VIEW above_plain AS WITH w AS (SELECT n FROM plain) SELECT n FROM w;
		CREATE VIEW calls AS SELECT id FROM t WHERE id = f();
		CREATE VIEW above_calls AS SELECT name FROM t WHERE id IN (SELECT id FROM calls);
		CREATE VIEW elsewhere AS SELECT TABLE_NAME FROM information_schema.TABLES;`)
	writers := func(c *caller) (all string) {
		for _, table := range c.load(fresh()).Tables {
			if table.MayWrite {
				all += table.Name + " "
			}
		}
		return all
	}
	equal(t, "with definitions", writers(root), "above_calls calls elsewhere ")
	equal(t, "without SHOW VIEW", writers(root.account("viewer", "SELECT ON plain", "SELECT ON t")), "plain ")
}

func TestPrepareRefusesErrorsAndParameters(t *testing.T) {
	root := newDatabase(t, shop)
	wantError(t, root.Prepare(t.Context(), "SELECT age FROM customers"), 1054, "age")
	wantError(t, root.Prepare(t.Context(), "SELECT ?"), 1210, "parameters")
	must(t, root.Prepare(t.Context(), "SELECT city FROM customers"))
}

func TestOnlyAnEmptyTableHasNoRows(t *testing.T) {
	s := newDatabase(t, `CREATE TABLE unused (a INT); CREATE TABLE links (a INT) STATS_AUTO_RECALC = 0;
		ANALYZE TABLE links; INSERT INTO links VALUES (1), (2), (3)`).load(fresh())
	equal(t, "unused", s.Table("unused").Rows, 0)
	equal(t, "links", s.Table("links").Rows, 3)
}
