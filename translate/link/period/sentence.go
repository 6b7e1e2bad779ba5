package period

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"askproxy/translate/link/number"
)

// token is a run of letters, a run of digits or one other character.
type token struct {
	word       string // in lower case, with every dash a hyphen and every apostrophe straight
	start, end int
}

// sentence is a text in tokens. Its methods take any index, and find nothing outside the text.
type sentence struct {
	text    string
	tokens  []token
	numbers []number.Mention
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func scan(text string) *sentence {
	s := &sentence{text: text, tokens: make([]token, 0, len(text)/4+1), numbers: number.Find(text)}
	for start, end := 0, 0; start < len(text); start = end {
		r, size := utf8.DecodeRuneInString(text[start:])
		end = start + size
		word := text[start:end]
		switch {
		case unicode.IsSpace(r):
			continue
		case isDigit(r):
			end = len(text) - len(strings.TrimLeftFunc(text[start:], isDigit))
			word = text[start:end]
		case unicode.IsLetter(r):
			end = len(text) - len(strings.TrimLeftFunc(text[start:], unicode.IsLetter))
			word = strings.ToLower(text[start:end])
		case unicode.Is(unicode.Pd, r):
			word = "-"
		case r == '’':
			word = "'"
		}
		s.tokens = append(s.tokens, token{word, start, end})
	}
	return s
}

func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].word
}

func (s *sentence) is(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

// skip passes token i if it is one of the words.
func (s *sentence) skip(i int, words ...string) int {
	if s.is(i, words...) {
		return i + 1
	}
	return i
}

// glued reports that no space stands before token i.
func (s *sentence) glued(i int) bool {
	return i > 0 && i < len(s.tokens) && s.tokens[i-1].end == s.tokens[i].start
}

// joins reports that token i is one of the marks, with no space on either side.
func (s *sentence) joins(i int, marks ...string) bool {
	return s.is(i, marks...) && s.glued(i) && s.glued(i+1)
}

func (s *sentence) first(i int) rune {
	r, _ := utf8.DecodeRuneInString(s.word(i))
	return r
}

// capitalised reports a capital that is not just the start of the text.
func (s *sentence) capitalised(i int) bool {
	return i > 0 && unicode.IsUpper(rune(s.text[s.tokens[i].start]))
}

// insideWord reports that token i goes on from a name, a code or an amount: "A2024", "INV-2024", "$2000", "0.2024".
func (s *sentence) insideWord(i int) bool {
	if !s.glued(i) {
		return false
	}
	before := s.first(i - 1)
	if unicode.IsLetter(before) || isDigit(before) || unicode.Is(unicode.Sc, before) || s.is(i-1, "_", "#", "@") {
		return !s.is(i-1, "cy", "fy")
	}
	return isDigit(s.first(i)) && s.glued(i-1) && (s.is(i-1, ".") && isDigit(s.first(i-2)) ||
		s.is(i-1, "-") && !s.is(i-2, "mid", "pre", "post", "early", "late") && unicode.IsLetter(s.first(i-2)))
}

// goesOn reports that the digits before token i are part of a code or an amount: "2024a", "2000.50", "20%".
func (s *sentence) goesOn(i int) bool {
	return s.glued(i) && (unicode.IsLetter(s.first(i)) || unicode.Is(unicode.Sc, s.first(i)) || s.is(i, "%", "_") ||
		s.joins(i, ".", ":") && isDigit(s.first(i+1)) || s.joins(i, ",") && s.digits(i+1, 3, 3) >= 0)
}

// digits is the value of token i if it has from least to most digits, or else -1.
func (s *sentence) digits(i, least, most int) int {
	word := s.word(i)
	if len(word) < least || len(word) > most || !isDigit(s.first(i)) {
		return -1
	}
	n, _ := strconv.Atoi(word)
	return n
}

// numeral reads a number in digits or words, and returns it as a decimal with the token after it, or 0.
func (s *sentence) numeral(i int) (value string, end int) {
	if i >= len(s.tokens) {
		return "", 0
	}
	at, ok := slices.BinarySearchFunc(s.numbers, s.tokens[i].start, func(m number.Mention, start int) int {
		return m.Start - start
	})
	if !ok || s.numbers[at].Percent || !isDigit(s.first(i)) && !unicode.IsLetter(s.first(i)) {
		return "", 0
	}
	for end = i; end < len(s.tokens) && s.tokens[end].start < s.numbers[at].End; {
		end++
	}
	return s.numbers[at].Value, end
}

// ordinal reads "3rd" or "twenty-first", and returns it with the token after it, or 0.
func (s *sentence) ordinal(i int) (n, end int) {
	value, end := s.numeral(i)
	last := s.word(end - 1)
	if end == 0 || len(last) < 2 || last == "hundred" || last == "thousand" ||
		!slices.Contains([]string{"st", "nd", "rd", "th"}, last[len(last)-2:]) {
		return 0, 0
	}
	n, _ = strconv.Atoi(value)
	return n, end
}
