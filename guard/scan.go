package guard

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pingcap/tidb/pkg/parser/mysql"
)

type tokenKind uint8

const (
	word tokenKind = iota // a keyword, a bare name or digits
	quotedName
	literal
	sign
)

type token struct {
	kind   tokenKind
	text   string // of a word, in lower case
	spaced bool   // follows white space
}

// scan splits sql as the servers do, and refuses comments, variables, parameters and second statements.
func scan(sql string, mode mysql.SQLMode) ([]token, error) {
	if !utf8.ValidString(sql) || strings.ContainsRune(sql, 0) {
		return nil, errors.New("the SQL must be UTF-8 text without NUL bytes")
	}
	var tokens []token
	for {
		rest := strings.TrimLeft(sql, " \t\r\n")
		if rest == "" {
			return tokens, nil
		}
		next, err := firstToken(rest, mode)
		if err != nil {
			return nil, err
		}
		next.spaced, sql = len(rest) < len(sql), rest[len(next.text):]
		if next.kind == word {
			next.text = strings.Map(lowerASCII, next.text)
		}
		tokens = append(tokens, next)
	}
}

func firstToken(sql string, mode mysql.SQLMode) (token, error) {
	switch c := sql[0]; {
	case c == '`' || c == '"' && mode.HasANSIQuotesMode():
		name, err := quoted(sql, false)
		if c == '"' && strings.Contains(name, `\`) { // the parser takes it for an escape, and the servers do not
			err = errors.New("a name with a backslash needs backticks")
		}
		return token{kind: quotedName, text: name}, err
	case c == '\'' || c == '"':
		text, err := quoted(sql, !mode.HasNoBackslashEscapesMode())
		return token{kind: literal, text: text}, err
	case inWord(c):
		n := 1
		for n < len(sql) && inWord(sql[n]) {
			n++
		}
		return token{kind: word, text: sql[:n]}, nil
	// MariaDB runs /*M! */, which the parser skips; the parser reads /*T! */, which the servers skip.
	case c == '#' || strings.HasPrefix(sql, "--") || strings.HasPrefix(sql, "/*"):
		return token{}, errors.New("comments are not allowed")
	case c == '@':
		return token{}, errors.New("variables are not allowed")
	case c == '?':
		return token{}, errors.New("parameters are not allowed")
	case c == ';':
		return token{}, errors.New("only one statement is allowed, without a semicolon")
	case strings.IndexByte("(),.+-*/%=<>!&|^~", c) < 0:
		return token{}, fmt.Errorf("%q is not allowed outside quotes", c)
	}
	return token{kind: sign, text: sql[:1]}, nil
}

// quoted returns the start of sql, up to the mark that closes its first byte.
func quoted(sql string, escapes bool) (string, error) {
	for i := 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && escapes, sql[i] == sql[0] && i+1 < len(sql) && sql[i+1] == sql[0]:
			i++
		case sql[i] == sql[0]:
			return sql[:i+1], nil
		}
	}
	return "", fmt.Errorf("a %c is never closed", sql[0])
}

func inWord(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// lowerASCII leaves other letters alone: Unicode would turn the Kelvin sign into a k, and an unknown name into a known one.
func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
