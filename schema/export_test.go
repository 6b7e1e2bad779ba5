package schema

import "time"

func (c *Catalog) SetClock(now func() time.Time) { c.now = now }
