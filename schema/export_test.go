package schema

import "time"

func (c *Catalog) SetClock(now func() time.Time) { c.now = now }

// Size returns how many schemas are cached, and an estimate of their bytes.
func (c *Catalog) Size() (schemas, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Len(), c.bytes
}
