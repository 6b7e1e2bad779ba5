package schema

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

const (
	// trustFor is how long an unchanged stamp is believed. A statement is counted when it starts, so the end of a slow
	// ALTER TABLE moves no counter.
	trustFor = time.Minute
	// After a write, values are read again, but no sooner than this and for at most a hundredth of the time.
	minRest, restFactor = 2 * time.Second, 100
	// The newest rows of a large table always differ, and each new schema costs its users all that they derived.
	largeRest = 10 * time.Minute

	// What one Load spends on values. The next goes on where it stopped.
	passRows    = 50_000
	refreshTime = 50 * time.Millisecond // on tables that were read before
)

// snapshot is a schema with what it was built from. It never changes once a Catalog holds it.
type snapshot struct {
	schema  *Schema
	layout  layout
	samples map[string]*sample // by table
	stamp   stamp

	layoutAt  time.Time
	roundAt   time.Time      // when the last round of reading values began
	restUntil time.Time      // when the next may
	queue     []*tableLayout // what this round has yet to read
}

func (s *snapshot) layoutDue(now time.Time, current stamp) bool {
	return current.layout != s.stamp.layout || now.Sub(s.layoutAt) >= trustFor
}

func (s *snapshot) roundDue(now time.Time, current stamp) bool {
	return len(s.queue) == 0 && !now.Before(s.restUntil) && (current.values != s.stamp.values || now.Sub(s.roundAt) >= trustFor)
}

func (s *snapshot) valuesDue(now time.Time, current stamp, session Session) bool {
	return !session.InTransaction && (len(s.queue) > 0 || s.roundDue(now, current))
}

// update returns the snapshot that follows s. It has the same Schema unless something was found to differ.
func (c *Catalog) update(ctx context.Context, conn Conn, session Session, s snapshot, current stamp) (*snapshot, error) {
	now, changed := c.now(), false
	s.samples = maps.Collect(maps.All(s.samples))
	if s.layoutDue(now, current) {
		fresh, err := readLayout(ctx, conn, session)
		if err != nil {
			return nil, err
		}
		s.stamp.layout, s.layoutAt = current.layout, now
		if changed = !slices.EqualFunc(s.layout, fresh, (*tableLayout).equal); changed {
			s.setLayout(fresh)
		}
	}
	if changed || !session.InTransaction && s.roundDue(now, current) {
		s.startRound(now, current)
	}
	if !session.InTransaction && len(s.queue) > 0 {
		differs, err := c.readValues(ctx, conn, session, &s)
		if err != nil {
			return nil, err
		}
		changed = changed || differs
	}
	if changed {
		s.schema = build(session.Database, s.layout, s.samples)
	}
	return &s, nil
}

// setLayout keeps the samples of the tables that are as they were.
func (s *snapshot) setLayout(fresh layout) {
	before := map[string]*tableLayout{}
	for _, t := range s.layout {
		before[t.name] = t
	}
	kept := map[string]*sample{}
	for _, t := range fresh {
		if read := s.samples[t.name]; read != nil && t.equal(before[t.name]) {
			kept[t.name] = read
		}
	}
	s.layout, s.samples = fresh, kept
}

// startRound queues the tables never read, smallest first, and then the others, stalest first.
func (s *snapshot) startRound(now time.Time, current stamp) {
	s.queue, s.roundAt, s.stamp.values = nil, now, current.values
	readAt := map[*tableLayout]time.Time{}
	for _, t := range s.layout {
		switch read := s.samples[t.name]; {
		case read == nil && len(t.sampledColumns()) > 0:
			s.queue = append(s.queue, t)
		case read != nil && (read.whole || read.failed || now.Sub(read.at) >= largeRest):
			s.queue, readAt[t] = append(s.queue, t), read.at
		}
	}
	slices.SortStableFunc(s.queue, func(a, b *tableLayout) int {
		return cmp.Or(readAt[a].Compare(readAt[b]), cmp.Compare(a.rows, b.rows))
	})
}

// readValues works through the queue as far as one Load may, and reports whether any values differ.
func (c *Catalog) readValues(ctx context.Context, conn Conn, session Session, s *snapshot) (differs bool, err error) {
	start, rows, room := c.now(), 0, c.options.MaxBytes/valueShare-valueBytes(s.samples)
	for ; len(s.queue) > 0 && rows < passRows; s.queue = s.queue[1:] {
		t := s.queue[0]
		before, allowed := s.samples[t.name], refreshTime
		if before == nil {
			before, allowed = &sample{}, c.options.SampleTime
		}
		if c.now().Sub(start) >= allowed {
			break
		}
		read, err := readSample(ctx, conn, session.Database, t)
		if refused(err) { // locked, too slow or hidden: the next round tries again
			read = &sample{columns: before.columns, failed: true}
		} else if err != nil {
			return false, err
		}
		room += before.bytes()
		if !read.failed {
			read.shrink(room / min(len(s.queue), valueShare))
		}
		read.at, room, rows = c.now(), room-read.bytes(), rows+read.rows
		s.samples[t.name], differs = read, differs || !read.equal(before)
	}
	s.restUntil = c.now().Add(min(max(minRest, restFactor*c.now().Sub(start)), trustFor))
	return differs, nil
}
