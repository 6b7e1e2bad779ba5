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

// Literal returns text as a string literal for a connection in the given sql_mode. Under any other mode it may spell
// different text, but it is still one literal.
func Literal(text, sqlMode string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if strings.Contains(sqlMode, "NO_BACKSLASH_ESCAPES") && strings.ContainsAny(text, "\\\x00\n\r\x1a") ||
		strings.Contains(sqlMode, "EMPTY_STRING_IS_NULL") && text == "" {
		return hexLiteral(text)
	}
	return "'" + escapes.Replace(text) + "'"
}

// hexLiteral reads the same in every sql_mode and character set.
func hexLiteral(text string) string {
	return fmt.Sprintf("_utf8mb4 X'%X'", text)
}
