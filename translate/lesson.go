package translate

// Lesson is something that a user taught.
type Lesson struct {
	Example bool   // a whole answer, as opposed to a term
	Phrase  string // the term, or the example's question
	SQL     string // the term's table or expression, or the example's SELECT
	// Problem says why the lesson cannot be used on today's schema. It is empty for one that can.
	Problem string
}
