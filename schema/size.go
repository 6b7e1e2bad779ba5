package schema

// Estimates of the memory that a snapshot holds, besides the bytes of its texts.
const (
	tableOverhead  = 800
	columnOverhead = 350
	partOverhead   = 200
	valueOverhead  = 28

	// valueShare keeps the values of one schema to a quarter of the cache, and of one table to a quarter of what is left.
	valueShare = 4
)

func (s *snapshot) bytes() int {
	n := valueBytes(s.samples)
	for _, t := range s.layout {
		n += tableOverhead + len(t.name) + len(t.comment) + partOverhead*(len(t.indexes)+len(t.references))
		for _, c := range t.columns {
			n += columnOverhead + len(c.name) + 2*len(c.sqlType) + len(c.comment)
		}
	}
	return n
}

func valueBytes(samples map[string]*sample) int {
	n := 0
	for _, s := range samples {
		n += s.bytes()
	}
	return n
}

func (s *sample) bytes() int {
	n := 0
	for _, stored := range s.columns {
		for _, value := range stored.values {
			n += valueOverhead + len(value)
		}
	}
	return n
}

// shrink drops the rarest values of the columns that have most, until the sample fits.
func (s *sample) shrink(room int) {
	for keep := wholeRows; keep > 0 && s.bytes() > room; {
		keep /= 2
		for name, stored := range s.columns {
			if len(stored.values) > keep {
				s.columns[name] = storedValues{values: append([]string(nil), stored.values[:keep]...)}
			}
		}
	}
}
