package schema

// step is the end of a path along keys.
type step struct {
	table  *Table
	up     bool // reached from a child
	key    *Key
	before *step
	cost   int
	order  int // breaks ties in favour of the key declared first
}

type place struct {
	table *Table
	up    bool
}

func (s *step) visits(t *Table) bool {
	return s != nil && (s.table == t || s.before.visits(t))
}

// steps is a heap, cheapest first.
type steps []*step

func (s steps) Len() int      { return len(s) }
func (s steps) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s steps) Less(i, j int) bool {
	return s[i].cost < s[j].cost || s[i].cost == s[j].cost && s[i].order < s[j].order
}

func (s *steps) Push(x any) {
	next, _ := x.(*step)
	*s = append(*s, next)
}

func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
