package apps

import (
	"math/rand/v2"
	"slices"
	"strings"

	"askproxy/schema"
)

var (
	plugIns = strings.Fields("mailer sync ext connector feed partner courier paygate taxsvc erp analytics mobile widget")
	indexes = strings.Fields("index idx index_tmp index_replica grid flat aggregated_daily aggregated_monthly summary cache log queue")
)

// decoys adds the look-alikes that an application grows over the years, and that no question is about.
type decoys struct {
	*rand.Rand
	tables []*schema.Table
	keys   []*schema.Key
	asked  []*schema.Table // once for each mention in a plan
}

func (d *decoys) add() {
	for range 20 + d.IntN(60) {
		original := d.asked[d.IntN(len(d.asked))]
		words := schema.Words(original.Name)
		switch d.IntN(3) {
		case 0:
			d.imitate(original, plugIns[d.IntN(len(plugIns))]+"_"+strings.Join(words[min(1, len(words)-1):], "_"))
		case 1:
			d.imitate(original, original.Name+"_"+indexes[d.IntN(len(indexes))])
		default: // a table that few questions mean has taken on some of its columns
			if t := d.tables[d.IntN(len(d.tables))]; mentions(d.asked, original) > 4*mentions(d.asked, t) {
				d.borrow(t, original, d.Float64())
			}
		}
	}
}

func mentions(tables []*schema.Table, t *schema.Table) (n int) {
	for _, other := range tables {
		if other == t {
			n++
		}
	}
	return n
}

func (d *decoys) imitate(original *schema.Table, name string) {
	if slices.ContainsFunc(d.tables, func(t *schema.Table) bool { return strings.EqualFold(t.Name, name) }) {
		return
	}
	t := &schema.Table{Name: name, Rows: d.Int64N(original.Rows + 1)}
	for _, own := range []string{"row_id", "source_id", "is_synced", "store_code"}[:2+d.IntN(3)] {
		t.Columns = append(t.Columns, &schema.Column{Table: t, Name: own, Kind: schema.Integer})
	}
	if t.Primary = t.Columns[:1:1]; len(original.Primary) == 1 && d.IntN(2) == 0 {
		d.keys = append(d.keys, &schema.Key{From: t.Columns[1:2:2], To: original.Primary})
	}
	d.borrow(t, original, 0.6*d.Float64())
	d.tables = append(d.tables, t)
}

// borrow gives a table a share of another's columns, but for its keys.
func (d *decoys) borrow(t, original *schema.Table, share float64) {
	for _, c := range original.Columns {
		if !c.Indexed && t.Column(c.Name) == nil && d.Float64() < share {
			twin := *c
			twin.Table, t.Columns = t, append(t.Columns, &twin)
		}
	}
}
