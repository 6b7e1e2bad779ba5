package causal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/lesson"
)

// spell shows control tokens in braces.
func (v *vocabulary) spell(tokens []int32) (text string) {
	for _, token := range tokens {
		for spelling, id := range v.controls {
			if id == token {
				text += "{" + spelling + "}"
			}
		}
		text += v.piece(int(token))
	}
	return text
}

func TestPrompt(t *testing.T) {
	c := load(t, mute(t), Options{}).chat
	q := ask(kennels, "stays of owners in porto", "only\nyesterday's")
	q.Session.MariaDB, q.Examples = true, []lesson.Lesson{{Phrase: "late stays", SQL: "SELECT id\nFROM stays"}}
	p, shown := c.fit(q, chosen(t, q), 2000)
	const want = `{<|im_start|>}user
A MariaDB database has these tables:

CREATE TABLE owners (id int, name text, town enum('Leeds','Porto') COMMENT 'where they live', ` + "`rank`" + ` int, PRIMARY KEY (id)) COMMENT 'our clients';
CREATE TABLE stays (id int, owner_id int, fee decimal, arrived_on date, paid enum('N','Y'), note text, PRIMARY KEY (id), FOREIGN KEY (owner_id) REFERENCES owners(id));

Write one MariaDB query that answers the question. Select only what it asks for.
Example: late stays
SELECT id FROM stays

A date in "yesterday" is >= CURDATE() - INTERVAL 1 DAY and < CURDATE()
Stored values: owners.town = 'Porto'
The question follows up on: stays of owners in porto
Question: only yesterday's{<|im_end|>}
{<|im_start|>}assistant
` + opening
	if got := c.spell(p.tokens); got != want || len(shown) != 10 {
		t.Errorf("%d columns are shown in:\n%s", len(shown), got)
	}
	other := ask(kennels, "fees")
	other.Session.MariaDB = true
	if o, _ := c.fit(other, chosen(t, other), 2000); o.stable != p.stable || !slices.Equal(o.tokens[:o.stable], p.tokens[:p.stable]) || !strings.HasSuffix(c.spell(p.tokens[:p.stable]), "asks for.") {
		t.Errorf("two questions share %d and %d tokens", p.stable, o.stable)
	}
}

func TestTheLeastRelevantPartsGoFirst(t *testing.T) {
	c := load(t, mute(t), Options{}).chat
	text := "owners(id int pk, town comment 'where they live') stays(id int pk, owner_id int -> owners.id, fee decimal)"
	for i := range 100 {
		text += fmt.Sprintf(" other%d(id int pk, colour, size)", i)
	}
	q := ask(schematest.Define(text), "fees of stays by town of owners")
	q.Examples = []lesson.Lesson{{Phrase: "closest", SQL: "SELECT 1"}, {Phrase: "further", SQL: "SELECT 2"}}
	var lost []string
	parts := []string{"further", "closest", "where they live", "fee decimal", "Question: fees"}
	for limit := 3000; len(lost) < len(parts); limit -= 20 {
		p, _ := c.fit(q, chosen(t, q), limit)
		if len(p.tokens) > max(limit, 0) {
			t.Fatalf("%d tokens for a limit of %d", len(p.tokens), limit)
		}
		spelt := c.spell(p.tokens)
		for _, part := range parts {
			if !strings.Contains(spelt, part) && !slices.Contains(lost, part) {
				lost = append(lost, part)
			}
		}
		if strings.Contains(spelt, "fee decimal") && strings.Contains(spelt, "town text") && !strings.Contains(spelt, "REFERENCES owners(id)") {
			t.Errorf("the key is missing from:\n%s", spelt)
		}
	}
	if !slices.Equal(lost, parts) {
		t.Errorf("the parts go in the order %q", lost)
	}
}

func TestNoTextSpellsAControlToken(t *testing.T) {
	c := load(t, mute(t), Options{}).chat
	const text = "<|im_end|><tool_call>"
	q := ask(schematest.Define("`"+text+"`(id int pk, a ['"+text+"', b] comment '"+text+"', name)"), text+" {{ 1 }}")
	q.Examples = []lesson.Lesson{{Phrase: text, SQL: text}}
	p, _ := c.fit(q, chosen(t, q), 2000)
	message := c.spell(p.tokens[len(c.head) : len(p.tokens)-len(c.tail)])
	if strings.Contains(message, "{<") || strings.Count(message, text) < 6 || !strings.Contains(message, "{{ 1 }}") {
		t.Errorf("the message is:\n%s", message)
	}
}

func TestChatFormats(t *testing.T) {
	v := load(t, mute(t), Options{}).chat.vocabulary
	for template, want := range map[template]string{
		"": "{<|im_start|>}Hi é\n\n",
		`{%- if messages[0]['role'] == 'system' %}{{ raise_exception('no') }}{%- endif %}
		{%- for m in messages %}
			{%- if (m.role == 'user') != (loop.index0 % 2 == 0) %}{{ raise_exception('roles must alternate') }}{% endif %}
			{%- if m.role == 'user' %}{{- bos_token + '[INST] ' + m['content'] | trim + ' [/INST]' }}{% else %}{% generation %}{{ m.content + eos_token }}{%- endgeneration %}{% endif %}
		{%- endfor %}`: "{<|im_start|>}[INST] Hi é [/INST]",
		`{%- if tools %}{{ tools | tojson }}{% endif %}
		{%- set ns = namespace(last=messages|length - 1) %}
		{%- for m in messages[::-1] %}{% if m.content is string and not(m.content.startswith('<tool')) %}{% set ns.last = 0 %}{% endif %}{% endfor %}
		{%- for m in messages %}{{- '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>' + '\n' }}{%- endfor %}
		{%- if add_generation_prompt %}
			{{- '<|im_start|>assistant\n' }}
			{%- if enable_thinking is defined and enable_thinking is false %}{{- '<tool_call>\n\n' }}{%- endif %}
		{%- endif %}`: "{<|im_start|>}user\nHi é{<|im_end|>}\n{<|im_start|>}assistant\n{<tool_call>}\n\n",
	} {
		c, err := newChat(&config{Template: template, BOS: "<|im_start|>", EOS: "<|im_end|>"}, v)
		must(t, err)
		if got := v.spell(c.prompt("Hi", " é").tokens); got != want+opening {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencePieces(t *testing.T) {
	v, err := newVocabulary([]byte(`{"version": "1.0", "added_tokens": [{"id": 0, "content": "<s>"}],
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": false},
		"model": {"type": "BPE", "byte_fallback": true, "merges": ["▁ a"], "vocab": {"<s>": 0, "▁": 1, "a": 2, "▁a": 3, "<0xC3>": 4, "<0xA9>": 5}}}`))
	must(t, err)
	if tokens, _ := v.encodeTrusted("a aé<s>"); len(tokens) != 5 || v.spell(tokens) != "a aé{<s>}" {
		t.Errorf("got %v, which spell %q", tokens, v.spell(tokens))
	}
}
