package scale

import (
	"fmt"
	"strings"
)

var (
	subjects = strings.Fields(`customer order product invoice supplier payment shipment employee store contract vehicle ticket
		project account campaign course booking claim device license`)
	aspects = strings.Fields("note address item rating charge document visit target offer permit report schedule budget request")
	modules = strings.Fields("sales crm stock finance people web legal fleet support plant lab media travel export retail")
)

// name gives 20 subjects, then 14 tables about each of them, and then all of those again in each module.
func name(i int) string {
	words := []string{subjects[i%len(subjects)]}
	if aspect := i / len(subjects) % (len(aspects) + 1); aspect > 0 {
		words = append(words, aspects[aspect-1])
	}
	if module := i / len(subjects) / (len(aspects) + 1); module > 0 {
		words = append([]string{modules[module-1]}, words...)
	}
	return strings.Join(words, "_")
}

// script makes tables of ten columns and ten rows. Each refers to its subject, and a subject to an earlier one.
// All share their column names, so that a word matches as many items as it can.
func script(tables int) string {
	var text strings.Builder
	for i := range tables {
		parent := subjects[i%len(subjects)]
		if i < len(subjects) {
			parent = subjects[i/2]
		}
		fmt.Fprintf(&text, `CREATE TABLE %[1]s (id INT PRIMARY KEY, %[2]s_id INT, name VARCHAR(40), status VARCHAR(9), amount DECIMAL(8, 2),
			quantity INT, priority INT, created_at DATETIME, updated_at DATETIME, owner INT) ENGINE MyISAM;
			INSERT INTO %[1]s (id, name, status, amount) VALUES (0, 'First', 'closed', 0)`, "`"+name(i)+"`", parent)
		for row := 1; row < 10; row++ {
			fmt.Fprintf(&text, ", (%[1]d, 'Sample %[2]d-%[1]d', 'open', %[1]d)", row, i)
		}
		text.WriteString(";\n")
	}
	return text.String()
}

// question returns one of 40 about the first ten tables.
func question(i int) string {
	return fmt.Sprintf([]string{
		"how many %ss are there", "total amount of %ss by status", "names of the open %ss", "number of %ss created last month",
	}[i%4], subjects[i/4%10])
}

const tenMillionRows = `CREATE TABLE digits (d INT); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
	CREATE TABLE parcels (id INT PRIMARY KEY AUTO_INCREMENT, carrier CHAR(9)) ENGINE MyISAM CHARSET ascii;
	INSERT INTO parcels (carrier) SELECT ELT(1 + a.d % 2, 'Swift', 'Rail') FROM digits a, digits b, digits c, digits d, digits e, digits f, digits g;
	DROP TABLE digits`
