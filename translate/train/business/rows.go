package business

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The rows' dates lie in the years that the wordings' periods name.
var firstDay = time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)

const daysOfRows = 6 * 365

func (db *database) fillTables() {
	for _, t := range db.tables {
		t.rows = db.between(15, 40)
		if c := t.typed("name"); c != nil && c.labels() {
			t.rows = len(c.values)
		} else if c := find(t.columns, (*column).labels); c != nil && c.is("city", "region", "country") {
			t.rows = 15
		}
	}
	for _, t := range db.tables {
		for _, c := range t.columns {
			db.fill(c)
		}
	}
}

// fill gives a column its cells. The empty cell is NULL.
func (db *database) fill(c *column) {
	c.cells = make([]string, c.table.rows)
	pool := c.values
	if names := db.lists[c.typ+"_names"]; names != nil {
		// Some places are always present, so that several tables share them.
		pool = slices.Concat(names[:3], shuffled(db.dice, names[3:]))
		if c.is("first", "last") {
			pool = shuffled(db.dice, names)
		} else if !c.labels() {
			pool = pool[:db.between(6, 12)]
		}
	}
	prefix := strings.ToUpper(c.table.name[:db.between(1, min(3, len(c.table.name)))]) + db.oneOf("-", "-", "")
	for row := range c.cells {
		if c.null && row >= len(c.values) && row > 0 && db.chance(0.25) {
			continue
		}
		switch {
		case c.is("serial"):
			c.cells[row] = fmt.Sprint(strings.ReplaceAll(prefix, "_", ""), 1000+row*200+db.IntN(200))
		case c.is("ref", "set") || len(pool) == 0 || c.numeric() || c.is("date", "datetime"):
			c.cells[row] = db.cell(c, row)
		case row < len(pool):
			c.cells[row] = pool[row]
		default:
			c.cells[row] = pick(db.dice, pool)
		}
	}
}

func (db *database) cell(c *column, row int) string {
	word := func(list string) string { return pick(db.dice, db.lists[list]) }
	switch c.typ {
	case "id":
		return strconv.Itoa(row + 1)
	case "ref":
		// The last row is left without children, for questions about absence.
		return strconv.Itoa(db.between(1, c.target.rows-1))
	case "set":
		members := filter(c.values, func(member string) bool { return member == c.values[row%len(c.values)] || db.chance(0.3) })
		return strings.Join(members, ",")
	case "person":
		return word("first_names") + " " + word("last_names")
	case "company":
		return word("company_starts") + " " + word("company_ends")
	case "email":
		return fmt.Sprintf("%s%d@%s", strings.ToLower(wordPattern.FindString(word("first_names")+" info")), row+10, word("hosts"))
	case "phone":
		return fmt.Sprintf("555-%04d", db.IntN(10000))
	case "street":
		return fmt.Sprint(db.between(1, 240), " ", word("street_starts"), " ", word("street_ends"))
	case "postcode":
		return strconv.Itoa(db.between(10000, 99999))
	case "int":
		return strconv.Itoa(db.between(int(c.low), int(c.high)))
	case "decimal", "money":
		return fmt.Sprintf("%.2f", c.low+db.Float64()*(c.high-c.low))
	case "year":
		return strconv.Itoa(db.between(2005, 2025))
	case "flag":
		if row < 2 {
			return strconv.Itoa(row)
		}
		return strconv.Itoa(db.IntN(2))
	case "birthdate":
		return firstDay.AddDate(-db.between(8, 70), 0, db.IntN(365)).Format(time.DateOnly)
	}
	return db.moment(c, row)
}

func (db *database) moment(c *column, row int) string {
	day := firstDay.AddDate(0, 0, db.IntN(daysOfRows))
	if main := c.table.date(); main != nil && main != c && len(main.cells) > 0 {
		if start, err := time.Parse(time.DateOnly, strings.Split(main.cells[row], " ")[0]); err == nil {
			day = start.AddDate(0, 0, db.between(1, 40))
		}
	}
	if c.is("date") {
		return day.Format(time.DateOnly)
	}
	return day.Add(time.Duration(db.between(6*60, 22*60)) * time.Minute).Format(time.DateTime)
}
