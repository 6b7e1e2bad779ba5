package statement

import (
	"regexp"
	"strings"
)

// acceptAsk passes the word ASK, also before the no-break space or curly quote that pasted text may have.
func (l *lexer) acceptAsk() bool {
	l.skipBlanks()
	rest := l.text[l.at:]
	if !hasPrefixFold(rest, "ASK") {
		return false
	}
	if len(rest) > 3 && isWordByte(rest[3]) && !hasPrefixFold(rest[3:], "\u00a0") && !hasPrefixFold(rest[3:], "\xe2\x80") {
		return false
	}
	l.at += 3
	return true
}

func (l *lexer) ask(prefix []byte, explain bool) (Statement, error) {
	ask := Ask{Explain: explain}
	if len(prefix) > 0 {
		ask.Prefix = string(prefix) + " "
	}
	ahead := *l
	inParentheses := ahead.accept("(")
	question, isQuoted := ahead.acceptText()
	// Tools that regenerate SQL, such as Superset, take ASK 'question' for a column and its alias.
	if alias := *l; alias.accept("AS") && alias.peek().kind == name {
		question, isQuoted = alias.unquote(alias.next()), true
		ahead = alias
	}
	isParameter := !isQuoted && ahead.accept("?")
	isWhole := !inParentheses || ahead.accept(")")
	switch {
	case isParameter && isWhole && ahead.atEnd():
		return nil, errParameter
	case isQuoted && isWhole && ahead.atEnd():
		ask.Question = question
	case isQuoted && isWhole && ahead.accept(";"):
		return nil, errNotAlone
	default:
		ask.Question = bareQuestion(string(l.text[l.at:]))
	}
	return ask, nil
}

// A bare question is not SQL, so only what shells and tools add at its ends is taken off. A "#" starts a comment only
// where it cannot mean "number".
var (
	leadingComments = regexp.MustCompile(`^(?s:\s*/\*.*?\*/)+`)
	trailingComment = regexp.MustCompile(`(?:/\*(?:[^*]|\*+[^*/])*\*+/|(?:^|[\s;])--(?:[ \t].*)?|;\s*#.*|\n\s*# .*)$`)
)

// maxTrimmed bounds the work on text that is far too long for a question anyway.
const maxTrimmed = 8 << 10

func bareQuestion(text string) string {
	if len(text) > maxTrimmed {
		return text
	}
	if strings.Contains(text, "/*") {
		text = leadingComments.ReplaceAllString(text, "")
	}
	text = strings.TrimPrefix(text, ":")
	for {
		trimmed := strings.TrimSpace(strings.TrimRight(text, "; \t\r\n\x00"))
		if strings.ContainsAny(trimmed, "*#-") {
			trimmed = trailingComment.ReplaceAllString(trimmed, "")
		}
		if trimmed == text {
			trimmed = trimQuotes(trimmed)
		}
		if trimmed == text {
			return text
		}
		text = trimmed
	}
}

// trimQuotes takes off quotes around the whole of text, and one at either end that has no partner: the shells wait
// for a closing quote after "what's", and people type one to get out.
func trimQuotes(text string) string {
	for _, pair := range [...][2]string{{`'`, `'`}, {`"`, `"`}, {"“", "”"}, {"‘", "’"}} {
		inner, opens := strings.CutPrefix(text, pair[0])
		inner, closes := strings.CutSuffix(inner, pair[1])
		if (opens || closes) && !hasQuotation(inner, pair[0], pair[1], opens) {
			return inner
		}
	}
	return text
}

// hasQuotation reports whether a quote in text starts a word or, if one is already open, ends a word.
func hasQuotation(text, opening, closing string, isOpen bool) bool {
	for i := range len(text) {
		if strings.HasPrefix(text[i:], opening) && (i == 0 || !isWordByte(text[i-1])) {
			return true
		}
		if after, ok := strings.CutPrefix(text[i:], closing); ok && isOpen && (after == "" || !isWordByte(after[0])) {
			return true
		}
	}
	return false
}
