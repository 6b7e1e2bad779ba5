package schema

import (
	"fmt"
	"strings"
)

// Quote returns name as a quoted identifier.
func Quote(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

var escapes = strings.NewReplacer("'", "''", `\`, `\\`, "\x00", `\0`, "\n", `\n`, "\r", `\r`, "\x1a", `\Z`)

// Literal returns text as a string constant for a connection in the given sql_mode. Under any other mode it may spell
// different text, but it is still one constant.
func Literal(text, sqlMode string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if text == "" && strings.Contains(sqlMode, "EMPTY_STRING_IS_NULL") {
		return "_ascii X''"
	}
	if !strings.Contains(sqlMode, "NO_BACKSLASH_ESCAPES") || !strings.ContainsAny(text, needEscape) {
		return "'" + escapes.Replace(text) + "'"
	}
	// Only ASCII is spelt in hex: it yields to any collation, where that of _utf8mb4 can clash with the connection's.
	var parts []string
	for text != "" {
		end := strings.IndexAny(text+needEscape, needEscape)
		if end == 0 {
			parts, text = append(parts, fmt.Sprintf("_ascii X'%X'", text[:1])), text[1:]
		} else {
			parts, text = append(parts, Literal(text[:end], sqlMode)), text[end:]
		}
	}
	return "CONCAT(" + strings.Join(parts, ", ") + ")"
}

const needEscape = "\\\x00\n\r\x1a"

// hexLiteral reads the same in every sql_mode and character set.
func hexLiteral(text string) string {
	return fmt.Sprintf("_utf8mb4 X'%X'", text)
}
