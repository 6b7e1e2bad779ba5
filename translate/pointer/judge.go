package pointer

import (
	"io/fs"
	"math"
	"slices"
	"sync"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
	"askproxy/translate/onnx"
)

// How many words of a table the judge reads: of its name and comment, and of its columns' names.
const (
	judgedNameWords   = 10
	judgedColumnWords = 30
)

// JudgeInput is a shortlist with a token for each word. As JSON, it is what translate/train/network/judge.py learns from.
type JudgeInput struct {
	Words  []int32
	Tables []int32 // judgedNameWords and judgedColumnWords for each, filled up with zeros

	WordFacts, TableFacts, MatchFacts, Refers []uint8
}

// JudgeInput takes a shortlist for a question of at least one word.
func (r *Reader) JudgeInput(s *narrow.Shortlist) *JudgeInput {
	q := s.Question
	in := &JudgeInput{WordFacts: s.WordFacts, TableFacts: s.TableFacts, MatchFacts: s.MatchFacts, Refers: s.Refers}
	for _, w := range q.Words {
		in.Words = append(in.Words, r.firstToken(w.Text))
	}
	for _, t := range s.Tables {
		tokens, _ := q.Schema.Derived(judgedWords{t}, func() any {
			var columns []string
			for _, c := range t.Columns {
				columns = append(columns, q.Name(link.Of(c))...)
			}
			name := slices.Concat(q.ShortName(t), q.Name(link.Item{Table: t}), schema.Words(t.Comment))
			return append(r.distinctTokens(name, judgedNameWords), r.distinctTokens(columns, judgedColumnWords)...)
		}).([]int32)
		in.Tables = append(in.Tables, tokens...)
	}
	return in
}

type judgedWords struct{ table *schema.Table }

func (r *Reader) firstToken(word string) int32 {
	if token := r.vocabulary[link.Singular(word)]; token != 0 {
		return token
	}
	return r.tokens(1, word)[0]
}

func (r *Reader) distinctTokens(words []string, count int) []int32 {
	tokens, filled := make([]int32, count), 0
	for i := 0; i < len(words) && filled < count; i++ {
		if token := r.firstToken(words[i]); !slices.Contains(tokens, token) {
			tokens[filled], filled = token, filled+1
		}
	}
	return tokens
}

// judge is too small to gain from a GPU. It reads only the word vectors, so the built-in one serves every model.
var judge = sync.OnceValues(func() (*onnx.Session, error) {
	graph, err := fs.ReadFile(builtInFiles(), "judge.onnx")
	if err != nil {
		return nil, err
	}
	return onnx.NewSession(onnx.CPU, graph, []string{"vectors", "words", "tables", "word_facts", "table_facts", "match_facts", "refers"}, []string{"odds"})
})

// Judge is a narrow.Judge.
func (r *Reader) Judge(s *narrow.Shortlist) (narrow.Chances, error) {
	session, err := judge()
	if err != nil {
		return nil, err
	}
	in := r.JudgeInput(s)
	words, tables := len(in.Words), len(s.Tables)
	vectors := renumber(in.Words, in.Tables)
	out, err := session.Run(
		onnx.NewTensor(vectors, len(vectors)/width, width),
		onnx.NewTensor(in.Words, 1, words), onnx.NewTensor(in.Tables, 1, tables, len(in.Tables)/tables),
		onnx.NewTensor(in.WordFacts, 1, words, len(in.WordFacts)/words), onnx.NewTensor(in.TableFacts, 1, tables, len(in.TableFacts)/tables),
		onnx.NewTensor(in.MatchFacts, 1, tables, words, len(in.MatchFacts)/tables/words), onnx.NewTensor(in.Refers, 1, tables, tables))
	if err != nil {
		return nil, err
	}
	chances := narrow.Chances{}
	for i, odds := range out[0].Data {
		chances[s.Tables[i]] = 1 / (1 + math.Exp(-float64(odds)))
	}
	return chances, nil
}

// renumber returns the vectors of some tokens, and replaces each token by its place among them. Zero stays zero.
func renumber(lists ...[]int32) (vectors []uint8) {
	all, places := wordVectors(), map[int32]int32{0: 0}
	vectors = append(vectors, all[:width]...)
	for _, tokens := range lists {
		for i, token := range tokens {
			if _, placed := places[token]; !placed {
				places[token], vectors = int32(len(places)), append(vectors, all[token*width:][:width]...)
			}
			tokens[i] = places[token]
		}
	}
	return vectors
}
