// Package causal runs a user's own language model, exported to ONNX, as a translate.Model.
// docs/larger-models.md has the user's view.
package causal

import (
	"context"
	"slices"

	"askproxy/schema"
	"askproxy/translate"
	"askproxy/translate/beam"
	"askproxy/translate/causal/draft"
	"askproxy/translate/lesson"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
	"askproxy/translate/rank"
)

// Examples is how many taught examples a prompt has room for; see translate.Options.
const Examples = 3

// Screen is a small model that links questions, judges a large schema's tables, and tells requests for a change and
// follow-ups from the rest.
type Screen interface {
	translate.Model
	Judge(*narrow.Shortlist) (narrow.Chances, error)
}

// Model is a loaded language model. It is safe for concurrent use.
type Model struct {
	screen       Screen
	network      *network
	chat         *chat
	ends         []int32 // tokens that end a reply
	search       beam.Options
	greedy       bool
	maxPrompt    int // tokens
	ranker       rank.Weights
	name, device string
}

// String names the model and its search.
func (m *Model) String() string { return m.name }

// Device says where the model runs.
func (m *Model) Device() string { return m.device }

// Index implements translate.Model.
func (m *Model) Index(s *schema.Schema) *link.Index { return m.screen.Index(s) }

// Ranker implements translate.Model.
func (m *Model) Ranker() rank.Weights { return m.ranker }

// Prompt returns the tokens that the model reads for a question.
func (m *Model) Prompt(q *lesson.Question) ([]int32, error) {
	p, _, err := m.prompt(q)
	return p.tokens, err
}

func (m *Model) prompt(q *lesson.Question) (p prompt, shown []*schema.Column, err error) {
	choice, err := narrow.Choose(q.Question, m.screen.Judge)
	if err != nil {
		return p, nil, err
	}
	if p, shown = m.chat.fit(q, choice, m.maxPrompt); p.tokens == nil {
		err = schema.Declined("The question and its terms do not fit the %d tokens that this model reads; shorten it", m.maxPrompt)
	}
	return p, shown, err
}

// A refusal is passed on above the first probability. If the screen's is above the second, no query is looked for.
const notable, certain = 0.2, 0.9

// Propose implements translate.Model.
func (m *Model) Propose(ctx context.Context, q *lesson.Question, enough func([]rank.Proposal) bool) ([]rank.Proposal, error) {
	proposals, err := m.refusals(ctx, q)
	if _, write := rank.Refused(proposals, rank.Write); err != nil || write > certain || enough != nil && enough(proposals) {
		return proposals, err
	}
	p, shown, err := m.prompt(q)
	if err != nil {
		return nil, err
	}
	err = m.write(ctx, p, q, func(h hypothesis, s beam.Sequence) bool {
		proposal, err := rank.Proposal{Refusal: rank.Write}, error(nil)
		if sql, _ := draft.Cut(h.text, q.Session.SQLMode); !h.Writes {
			proposal, err = draft.Finish(sql, q, shown)
		}
		if proposal.Score, proposal.Weakest = s.Score, s.Weakest; err == nil {
			proposal.Own = append(proposal.Own, rank.Measure("mean step", s.Score/float64(len(s.Choices))))
			proposals = append(proposals, proposal)
		}
		return err == nil && !h.Writes
	})
	return withoutFaintRefusals(proposals), err
}

// refusals asks the screen whether this is a request for a change, or needs an earlier turn. A language model writes a
// SELECT for anything. The screen's other refusals only say that the question is beyond the screen.
func (m *Model) refusals(ctx context.Context, q *lesson.Question) ([]rank.Proposal, error) {
	screened, err := m.screen.Propose(ctx, q, nil)
	return withoutFaintRefusals(slices.DeleteFunc(screened, func(p rank.Proposal) bool {
		return p.Refusal != rank.Write && p.Refusal != rank.FollowUp
	})), err
}

// withoutFaintRefusals keeps a decline from naming a refusal only because every query is unlikelier still.
func withoutFaintRefusals(proposals []rank.Proposal) []rank.Proposal {
	return slices.DeleteFunc(slices.Clone(proposals), func(p rank.Proposal) bool {
		_, probability := rank.Refused(proposals, p.Refusal)
		return p.Refusal != "" && probability <= notable
	})
}

// write hands found each reply to a prompt that the search ends.
func (m *Model) write(ctx context.Context, p prompt, q *lesson.Question, found func(hypothesis, beam.Sequence) bool) error {
	w, err := m.network.borrow()
	if err != nil {
		return err
	}
	defer m.network.giveBack(w)
	read, first, err := m.network.read(ctx, w, p)
	if err != nil {
		return err
	}
	d := &decoding{Model: m, ctx: ctx, workspace: w, guide: draft.NewGuide(q.Schema, q.Session.SQLMode), sqlMode: q.Session.SQLMode, first: first}
	return beam.Search(ctx, d, hypothesis{past: read}, m.search, found)
}
