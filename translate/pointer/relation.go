package pointer

import (
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// Each relation is one of these plus a small number. The weights know them by value. They must stay below 64.
const (
	unrelated   = 0
	maxDistance = 4
	wordToWord  = 1                              // the distance between them
	wordToItem  = wordToWord + 2*maxDistance + 1 // table or column, and link.Level
	itemToWord  = wordToItem + 2*link.Levels
	itemToItem  = itemToWord + 2*link.Levels // kinship, and table or column at each end
	sameColumn  = itemToItem + 4*kinships
	refersTo    = sameColumn + 1 // from a key's column to the table or column that it refers to
	referredBy  = refersTo + 1
)

// How one table stands to another.
const (
	strangers = iota
	sameTable
	childOf
	parentOf
	twoKeysAway
	kinships
)

func (in *Input) relate() {
	q, size, first := in.question, len(in.Rows), in.firstItem()
	in.Relations = slices.Repeat([]uint8{unrelated}, size*size)
	for i := range q.Words {
		for j := range q.Words {
			in.Relations[i*size+j] = uint8(wordToWord + maxDistance + min(max(j-i, -maxDistance), maxDistance))
		}
	}
	var kin map[*schema.Table]uint8
	for i, a := range in.items {
		levels, row := in.links[i], in.Relations[(first+i)*size:]
		for w := range q.Words {
			relation := bits(a.Column != nil) * link.Levels
			if levels != nil {
				relation += uint8(levels[w])
			}
			row[w], in.Relations[w*size+first+i] = itemToWord+relation, wordToItem+relation
		}
		if i == 0 || in.items[i-1].Table != a.Table {
			kin = kinOf(q.Schema, a.Table)
		}
		for j, b := range in.items {
			row[first+j] = itemToItem + 4*kin[b.Table] + bits(a.Column != nil, b.Column != nil)
		}
		if a.Column != nil {
			row[first+i] = sameColumn
		}
	}
	in.relateKeys()
}

func (in *Input) relateKeys() {
	size, first := len(in.Rows), in.firstItem()
	for i, a := range in.items {
		if a.Column == nil {
			continue
		}
		key := in.question.Schema.KeyFrom(a.Column)
		for j, b := range in.items {
			if key != nil && b.Table == key.Parent() && (b.Column == nil || slices.Contains(key.To, b.Column)) {
				in.Relations[(first+i)*size+first+j], in.Relations[(first+j)*size+first+i] = refersTo, referredBy
			}
		}
	}
}

func kinOf(s *schema.Schema, t *schema.Table) map[*schema.Table]uint8 {
	kin := map[*schema.Table]uint8{}
	for _, key := range s.KeysOf(t) {
		for _, next := range s.KeysOf(key.Other(t)) {
			kin[next.Other(key.Other(t))] = twoKeysAway
		}
	}
	for _, key := range s.KeysOf(t) {
		kin[key.Other(t)] = parentOf
		if key.Child() == t {
			kin[key.Parent()] = childOf
		}
	}
	kin[t] = sameTable
	return kin
}
