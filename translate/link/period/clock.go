package period

import "fmt"

// timeOfDay is a reading of the clock, and the smallest unit that it stands for.
type timeOfDay struct {
	seconds   int
	precision unit
}

func (c timeOfDay) String() string {
	return fmt.Sprintf("%02d:%02d:%02d", c.seconds/3600, c.seconds/60%60, c.seconds%60)
}

// Clock gives the first time of day in text ("6pm", "18:30", "noon") as HH:MM:SS, without quotes.
func Clock(text string) (string, bool) {
	s := scan(text)
	for i := range s.tokens {
		if c, end := s.clock(i); end > 0 && !s.joins(i-1, ":") {
			return c.String(), true
		}
	}
	return "", false
}

// clock reads a time of day and returns it with the token after it, or 0. A bare number is not one.
func (s *sentence) clock(i int) (timeOfDay, int) {
	if j := s.skip(i, "12"); s.is(j, "noon", "midday") {
		return timeOfDay{12 * 3600, minute}, j + 1
	} else if s.is(j, "midnight") {
		return timeOfDay{0, minute}, j + 1
	}
	h, end := s.digits(i, 1, 2), i+1
	if h < 0 {
		return timeOfDay{}, 0
	}
	c := timeOfDay{precision: minute}
	for _, u := range []unit{minute, second} {
		n := s.digits(end+1, 2, 2)
		if _, dotted := s.meridiem(end + 2); n < 0 || n > 59 || !s.joins(end, ":") && (!s.joins(end, ".") || dotted == 0) {
			break
		}
		c, end = timeOfDay{c.seconds + n*sizes[u].seconds, u}, end+2
	}
	if s.is(end, "o") && s.is(end+1, "'") && s.is(end+2, "clock") {
		end += 3
	}
	if offset, after := s.meridiem(end); after > 0 && h <= 12 {
		h, end = h%12+offset, after
	}
	if h > 23 || end == i+1 {
		return timeOfDay{}, 0
	}
	c.seconds += h * 3600
	return c, end
}

// meridiem reads "am" or "p.m." as the hours to add.
func (s *sentence) meridiem(i int) (hours, end int) {
	if s.first(i) == 'p' {
		hours = 12
	}
	switch {
	case s.is(i, "am", "pm"):
		return hours, i + 1
	case s.is(i, "a", "p") && s.joins(i+1, ".") && s.is(i+2, "m"):
		return hours, s.skip(i+3, ".")
	}
	return 0, 0
}
