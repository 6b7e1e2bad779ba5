package guard

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/mysql"
)

// checkWords judges calls and clauses by their tokens. The tree does not say how a name was written, and the parser
// drops some clauses, such as the inner one of two ORDER BYs.
func checkWords(tokens []token, mode mysql.SQLMode) error {
	at := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{}
		}
		return tokens[i]
	}
	for i, t := range tokens {
		qualified, next := at(i-1).text == ".", at(i+1)
		switch {
		case t.kind != word && t.kind != quotedName:
		case t.text == "into":
			return errInto
		case t.text == "lock", t.text == "for" && (next.text == "update" || next.text == "share"):
			return errLock
		case t.text == "value" && next.text == "for",
			mode&mysql.ModeOracle != 0 && qualified && strings.EqualFold(strings.Trim(t.text, "`\""), "nextval"):
			return errors.New("sequences are not allowed")
		case next.text != "(", !qualified && beforeBracket[t.text], namesColumns(tokens[i+2:]):
		case qualified || !functions[t.text]:
			return functionError(t.text)
		case next.spaced: // the servers take "SUM (x)" for a stored function
			return fmt.Errorf("remove the space between %s and its bracket", strings.ToUpper(t.text))
		}
	}
	return nil
}

// namesColumns reports whether the tokens after an opening bracket go on like those of WITH t(a, b) AS (...).
func namesColumns(tokens []token) bool {
	for i, t := range tokens {
		if t.kind == sign && t.text != "," {
			return t.text == ")" && i+2 < len(tokens) && tokens[i+1].text == "as" && tokens[i+2].text == "("
		}
	}
	return false
}
