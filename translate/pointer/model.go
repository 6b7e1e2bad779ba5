package pointer

import (
	"context"
	"errors"

	"askproxy/translate/beam"
	"askproxy/translate/lesson"
	"askproxy/translate/narrow"
	"askproxy/translate/onnx"
	"askproxy/translate/plan"
	"askproxy/translate/rank"
)

// MaxItems is how many tables and columns the network reads with a question.
const MaxItems = 110

var (
	search = beam.Options{Width: 5, MaxSteps: maxSteps, Margin: 4}
	// Among look-alike tables the first choice is more often wrong, and the ranker needs rivals.
	wideSearch = beam.Options{Width: 8, MaxSteps: maxSteps, Margin: 7}
)

// Model is a loaded network. It is safe for concurrent use.
type Model struct {
	*Reader
	lower, upper, decoder *onnx.Session
	tables                *tableCache
	ranker                rank.Weights
	name, device          string
}

// String names the model, with a checksum of its files.
func (m *Model) String() string { return m.name }

// Device says where the network runs.
func (m *Model) Device() string { return m.device }

// Ranker returns the weights that were fitted to this network's proposals.
func (m *Model) Ranker() rank.Weights { return m.ranker }

var errEnough = errors.New("enough proposals")

// Propose implements translate.Model, with the likeliest plans that have a meaning and any refusals as likely.
// With no word in the question, or more than MaxWords, it returns none.
func (m *Model) Propose(ctx context.Context, question *lesson.Question, enough func([]rank.Proposal) bool) ([]rank.Proposal, error) {
	q := question.Question
	if len(q.Words) == 0 || len(q.Words) > MaxWords {
		return nil, nil
	}
	choice, err := narrow.Choose(q, m.Judge)
	if err != nil {
		return nil, err
	}
	in := m.Input(q, choice, choice.Focus(MaxItems, nil))
	d, err := m.encode(ctx, in)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	options := search
	if choice.Chances != nil {
		options = wideSearch
	}
	var proposals []rank.Proposal
	err = beam.Search(ctx, guide(d, in, choice.Chances), path{cursor: in.begin()}, options, func(_ path, s beam.Sequence) bool {
		actions := make([]plan.Action, len(s.Choices))
		for i, choice := range s.Choices {
			actions[i], _ = in.action(choice)
		}
		root, err := plan.Build(actions)
		if err != nil {
			return false
		}
		p, err := rank.Planned(root, q, question.Session.SQLMode, s.Score, s.Weakest)
		if err != nil {
			return false
		}
		if choice.Chances != nil {
			p.Own = largeFeatures(s.Score)
		}
		if proposals = append(proposals, p); enough != nil && enough(proposals) {
			stop(errEnough)
		}
		return p.Refusal == ""
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return proposals, err
}
