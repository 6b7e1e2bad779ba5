// Package charset converts between UTF-8 and MySQL's character sets.
package charset

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Charset is one of MySQL's character sets.
type Charset struct {
	Name string
	// Collation is the number by which a column's description names the character set.
	Collation uint16
	// IsLeadByte is set where the second byte of a character can be an ASCII one.
	IsLeadByte func(byte) bool

	encoding encoding.Encoding // nil for a subset of UTF-8
	maxRune  rune              // the last of that subset
}

// UTF8 is utf8mb4.
var UTF8 = Named("utf8mb4")

func isHigh(b byte) bool         { return b >= 0x81 }
func isShiftJISLead(b byte) bool { return 0x81 <= b && b <= 0x9f || 0xe0 <= b && b <= 0xfc }

var known = map[string]Charset{
	"utf8mb4":  {Collation: 45, maxRune: utf8.MaxRune},
	"":         {Collation: 45, maxRune: utf8.MaxRune}, // character_set_results = NULL
	"binary":   {Collation: 63, maxRune: utf8.MaxRune},
	"utf8mb3":  {Collation: 33, maxRune: 0xffff},
	"utf8":     {Collation: 33, maxRune: 0xffff},
	"latin1":   {Collation: 8, encoding: charmap.Windows1252},
	"latin2":   {Collation: 9, encoding: charmap.ISO8859_2},
	"latin5":   {Collation: 30, encoding: charmap.ISO8859_9},
	"latin7":   {Collation: 41, encoding: charmap.ISO8859_13},
	"greek":    {Collation: 25, encoding: charmap.ISO8859_7},
	"hebrew":   {Collation: 16, encoding: charmap.ISO8859_8},
	"cp850":    {Collation: 4, encoding: charmap.CodePage850},
	"cp852":    {Collation: 40, encoding: charmap.CodePage852},
	"cp866":    {Collation: 36, encoding: charmap.CodePage866},
	"cp1250":   {Collation: 26, encoding: charmap.Windows1250},
	"cp1251":   {Collation: 51, encoding: charmap.Windows1251},
	"cp1256":   {Collation: 57, encoding: charmap.Windows1256},
	"cp1257":   {Collation: 59, encoding: charmap.Windows1257},
	"koi8r":    {Collation: 7, encoding: charmap.KOI8R},
	"koi8u":    {Collation: 22, encoding: charmap.KOI8U},
	"macroman": {Collation: 39, encoding: charmap.Macintosh},
	"tis620":   {Collation: 18, encoding: charmap.Windows874},
	"sjis":     {Collation: 13, encoding: japanese.ShiftJIS, IsLeadByte: isShiftJISLead},
	"cp932":    {Collation: 95, encoding: japanese.ShiftJIS, IsLeadByte: isShiftJISLead},
	"ujis":     {Collation: 12, encoding: japanese.EUCJP},
	"eucjpms":  {Collation: 97, encoding: japanese.EUCJP},
	"euckr":    {Collation: 19, encoding: korean.EUCKR},
	"big5":     {Collation: 1, encoding: traditionalchinese.Big5, IsLeadByte: isHigh},
	"gb2312":   {Collation: 24, encoding: simplifiedchinese.GBK},
	"gbk":      {Collation: 28, encoding: simplifiedchinese.GBK, IsLeadByte: isHigh},
	"gb18030":  {Collation: 248, encoding: simplifiedchinese.GB18030, IsLeadByte: isHigh},
	"ucs2":     {Collation: 35, encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	"utf16":    {Collation: 54, encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	"utf16le":  {Collation: 56, encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	"utf32":    {Collation: 60, encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
}

// Named returns a character set. One that is not known is taken for ASCII.
func Named(name string) Charset {
	c, ok := known[name]
	if !ok {
		c = Charset{Collation: 11, maxRune: utf8.RuneSelf - 1}
	}
	c.Name = name
	return c
}

// Decode returns text as UTF-8, and whether it was valid.
//
// Shells fall back to latin1 when no locale is set, while their terminal goes on sending UTF-8. Real latin1 with an
// accent is hardly ever valid UTF-8, so what is valid UTF-8 is taken as such.
func (c Charset) Decode(text string) (string, bool) {
	if c.encoding == nil || c.Name == "latin1" && utf8.ValidString(text) {
		return strings.ToValidUTF8(text, "\ufffd"), utf8.ValidString(text)
	}
	decoded, err := c.encoding.NewDecoder().String(text)
	return decoded, err == nil && !strings.ContainsRune(decoded, utf8.RuneError)
}

// Encode converts UTF-8 text, and reports whether all of it could be. As on the server, the rest becomes "?".
func (c Charset) Encode(text string) (encoded string, exact bool) {
	exact = true
	if c.encoding == nil {
		encoded = strings.Map(func(r rune) rune {
			if r > c.maxRune {
				r, exact = '?', false
			}
			return r
		}, text)
		return encoded, exact
	}
	encoder := c.encoding.NewEncoder()
	if encoded, err := encoder.String(text); err == nil {
		return encoded, true
	}
	var out strings.Builder
	for _, r := range text {
		character, err := encoder.String(string(r))
		if err != nil {
			character = "?"
		}
		out.WriteString(character)
	}
	return out.String(), false
}
