package charset

import "testing"

func TestConversion(t *testing.T) {
	for _, test := range []struct {
		name, text, encoded string
		exact               bool
	}{
		{"utf8mb4", "é😀", "é😀", true},
		{"utf8mb3", "é😀", "é?", false},
		{"latin1", "é€", "\xe9\x80", true},
		{"latin1", "Łé", "?\xe9", false},
		{"cp1251", "да", "\xe4\xe0", true},
		{"sjis", "表", "\x95\x5c", true},
		{"utf16", "a", "\x00a", true},
		{"unheard of", "aé", "a?", false},
	} {
		if got, exact := Named(test.name).Encode(test.text); got != test.encoded || exact != test.exact {
			t.Errorf("%q in %s is %q, exact %t", test.text, test.name, got, exact)
		}
		if got, valid := Named(test.name).Decode(test.encoded); test.exact && (got != test.text || !valid) {
			t.Errorf("%q from %s is %q, valid %t", test.encoded, test.name, got, valid)
		}
	}
}

func TestInvalidTextIsNoticed(t *testing.T) {
	for name, text := range map[string]string{"utf8mb4": "caf\xe9", "sjis": "\x95"} {
		if got, valid := Named(name).Decode(text); valid {
			t.Errorf("%q from %s is %q", text, name, got)
		}
	}
}
