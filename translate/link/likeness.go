package link

import (
	"slices"
	"strings"

	"askproxy/schema"
)

// resembles reports whether a value is a code or the initials of a text, or differs by one inflection or slip.
func (q *Question) resembles(text string, keys []string, value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || schema.Fold(value[:1]) != keys[0][:1] || strings.ContainsAny(value, "0123456789") {
		return false
	}
	held := keysOf(value)
	switch {
	case isCode(value):
		return stands(value, keys)
	case len(held) > 1 && initials(held) == strings.Join(keys, ""):
		return true
	case len(keys) != len(held):
		return false
	}
	changed := 0
	for i, word := range slices.DeleteFunc(split(text), func(w Word) bool { return w.key == "" }) {
		if keys[i] == held[i] {
			continue
		}
		inflected := word.Text == text[word.Start:word.End] && Stem(word.Text) == Stem(held[i])
		if changed++; !inflected && (q.IsWord(word.Text) || !slip(keys[i], held[i])) {
			return false
		}
	}
	return changed == 1
}

// isCode reports whether a value is a few letters that may stand for words.
func isCode(value string) bool {
	value = strings.TrimSpace(value)
	return value != "" && letters(value) == schema.Fold(value) && (len(value) == 1 || len(value) <= 4 && value == strings.ToUpper(value))
}

// stands reports whether a code is the start, the initials or the consonants of some words.
func stands(code string, keys []string) bool {
	code, typed := letters(code), strings.Join(keys, "")
	return code != "" && typed != "" && code[0] == typed[0] && (strings.HasPrefix(typed, code) || initials(keys) == code || Abbreviates(code, typed))
}

func initials(words []string) string {
	var letters []byte
	for _, word := range words {
		if word != "of" && word != "the" && word != "and" {
			letters = append(letters, word[0])
		}
	}
	return string(letters)
}
