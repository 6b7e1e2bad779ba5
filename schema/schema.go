// Package schema describes what a caller can see of a database: tables, keys and join paths, and stored values.
package schema

// Schema is one caller's view of one database at one moment. It never changes once loaded.
type Schema struct {
	Name   string
	Tables []*Table // by name
	Keys   []*Key
}

// Table is a base table or a view.
type Table struct {
	Name    string
	Comment string
	View    bool
	Rows    int64     // the server's estimate
	Columns []*Column // in declared order
	Primary []*Column // what identifies a row; empty if nothing does
	Label   []*Column // what people call a row: a name or title, or a given name then a family name; may be empty
}

// Kind is a column's type, as far as questions tell types apart.
type Kind uint8

// The kinds of column.
const (
	Text Kind = iota
	Integer
	Decimal
	Flag // BOOLEAN, BIT(1), or a column that holds only a pair such as Y and N
	Date
	DateTime
	Time
	Year
	Opaque // binary, JSON or spatial: can be shown and tested for NULL only
)

// Column is a column of a Table.
type Column struct {
	Table    *Table
	Name     string
	Comment  string
	Kind     Kind
	Nullable bool
	Unique   bool // alone
	Indexed  bool // leads an index
	Set      bool // of type SET, so a row holds any number of Values

	// Values are stored values of a Text column, commonest first, or the members of an ENUM or SET.
	Values []string
	// Complete says that Values held every value when it was read. Otherwise it is a sample.
	Complete bool
	// Yes and No are how a Flag kept as text spells its two states. They are empty for a numeric one.
	Yes, No string
}

// Key is a foreign key: each row of From's table refers to at most one row of To's.
type Key struct {
	From, To []*Column
	Inferred bool // from names, not declared
}
