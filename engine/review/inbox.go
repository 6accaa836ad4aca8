package review

import (
	"context"
	"slices"
	"strings"

	"gyrus/internal/fault"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// itemName is how callers name a question, and where a page of them ends.
func itemName(q store.Question) string {
	if q.Other == (schemas.ID{}) {
		return q.Memory.String()
	}
	return q.Memory.String() + "_" + q.Other.String()
}

func parseItem(name string) (q store.Question, ok bool) {
	memory, other, isConflict := strings.Cut(name, "_")
	q = store.Question{Memory: parse.ID(memory), Other: parse.ID(other)}
	return q, q.Memory != schemas.ID{} && isConflict == (q.Other != schemas.ID{})
}

// typesOf returns a type of item, or all if it is empty.
func typesOf(only schemas.ItemType) []schemas.ItemType {
	if only != "" {
		return []schemas.ItemType{only}
	}
	return []schemas.ItemType{schemas.PendingItem, schemas.QuarantinedItem, schemas.ConflictItem}
}

// Counts says how much waits in an authorized workspace.
func (s *Service) Counts(ctx context.Context, workspace schemas.Workspace) (counts schemas.InboxCounts, err error) {
	stats, err := s.engine.DB.Stats(ctx, workspace.ID)
	if err != nil {
		return counts, err
	}
	counts.Pending, counts.Quarantined = stats[workspace.ID].ByStatus[schemas.Pending], stats[workspace.ID].ByStatus[schemas.Quarantined]
	counts.Conflicts, err = s.engine.DB.CountConflicts(ctx, workspace.ID, schemas.ConflictsCounted)
	return counts, err
}

// Inbox returns a page of what waits for a person, newest first, with long texts shortened.
func (s *Service) Inbox(ctx context.Context, caller schemas.Caller, args schemas.InboxArgs) (page schemas.InboxPage, err error) {
	workspace, limit, err := s.open(ctx, caller, args, args.PagingArgs)
	if err != nil {
		return page, err
	}
	before, ok := parseItem(args.Cursor)
	if args.Cursor == "" {
		before.Memory = last
	} else if !ok {
		return page, errCursor
	}
	questions, err := s.engine.DB.Questions(ctx, workspace.ID, typesOf(args.Type), before, limit+1)
	if err != nil {
		return page, err
	}
	if len(questions) > limit {
		questions, page.NextCursor = questions[:limit], itemName(questions[limit-1])
	}
	if page.Items, err = s.items(ctx, workspace, questions); err != nil {
		return page, err
	}
	for i := range page.Items {
		shorten(&page.Items[i])
	}
	page.Counts, err = s.Counts(ctx, workspace)
	return page, err
}

// ItemsOf returns, whole, what the inbox asks about a memory of an authorized workspace.
func (s *Service) ItemsOf(ctx context.Context, workspace schemas.Workspace, m *schemas.Memory) ([]schemas.InboxItem, error) {
	if m.Waits() {
		return s.items(ctx, workspace, []store.Question{{Memory: m.ID}})
	}
	questions, err := s.engine.DB.ConflictsOf(ctx, workspace.ID, m.ID, pageDefault)
	if err != nil {
		return nil, err
	}
	return s.items(ctx, workspace, questions)
}

// Answer approves, rejects or keeps both sides of some items. Each is a
// decision of its own, so one that fails does not hold up the rest. It needs
// what manage_memory does, and Manage to settle a conflict or keep both.
func (s *Service) Answer(ctx context.Context, caller schemas.Caller, args schemas.AnswerArgs) (result schemas.AnswerResult, err error) {
	workspace, err := s.openAnswer(ctx, caller, args)
	if err != nil {
		return result, err
	}
	questions := make([]store.Question, len(args.Items))
	for i, name := range args.Items {
		var ok bool
		if questions[i], ok = parseItem(name); !ok {
			return result, schemas.Errorf(schemas.Invalid, "items[%d] must be the item of an entry of the inbox", i)
		}
	}
	return s.answerEach(ctx, caller, workspace, questions, args.Action)
}

func (s *Service) openAnswer(ctx context.Context, caller schemas.Caller, args schemas.AnswerArgs) (schemas.Workspace, error) {
	return s.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
}

func (s *Service) answerEach(
	ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, questions []store.Question, action string,
) (result schemas.AnswerResult, _ error) {
	// The oldest goes first, so that of two drafts that repeat each other the first is kept, as at the gate.
	order := make([]int, len(questions))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return questions[a].Memory.Compare(questions[b].Memory) })
	result.Results = make([]schemas.Answered, len(questions))
	for _, i := range order {
		outcome, err := s.answer(ctx, caller, workspace, questions[i], action)
		if schemas.CodeOf(err) == schemas.Internal {
			return schemas.AnswerResult{}, err
		}
		if result.Results[i].Item = itemName(questions[i]); err != nil {
			result.Results[i].Failure = fault.Public(err)
		} else {
			result.Results[i].ManageResult = &outcome
		}
	}
	return result, nil
}

// kept is the side of a conflict that each answer keeps.
var kept = map[string]string{"approve": "new", "reject": "old", "keep_both": "both"}

func (s *Service) answer(ctx context.Context, caller schemas.Caller, workspace schemas.Workspace, q store.Question, action string) (schemas.ManageResult, error) {
	items, err := s.items(ctx, workspace, []store.Question{q})
	switch {
	case err != nil:
		return schemas.ManageResult{}, err
	case len(items) == 0:
		return schemas.ManageResult{}, schemas.Errorf(schemas.NotFound, "it is no longer in the inbox")
	case items[0].Type == schemas.ConflictItem:
		return s.engine.Settle(ctx, caller, schemas.SettleArgs{From: q.Memory.String(), To: q.Other.String(), Keep: kept[action]})
	case action == "keep_both" && items[0].Contested:
		return s.engine.KeepBoth(ctx, caller, q.Memory)
	case action == "keep_both":
		action = "approve"
	}
	return s.engine.Manage(ctx, caller, schemas.ManageArgs{ID: q.Memory.String(), Action: action})
}

// AnswerAllMax is how many items AnswerAll takes at a time.
const AnswerAllMax = 500

// AnswerAll is Answer for every item of a type, or of any, that is no newer than one.
// What has arrived since the person saw that item is left alone.
func (s *Service) AnswerAll(ctx context.Context, caller schemas.Caller, args schemas.AnswerArgs, only schemas.ItemType) (result schemas.AnswerResult, err error) {
	workspace, err := s.openAnswer(ctx, caller, args)
	if err != nil {
		return result, err
	}
	newest, ok := parseItem(args.Items[0])
	if !ok {
		return result, errCursor
	}
	older, err := s.engine.DB.Questions(ctx, workspace.ID, typesOf(only), newest, AnswerAllMax-1)
	if err != nil {
		return result, err
	}
	return s.answerEach(ctx, caller, workspace, append([]store.Question{newest}, older...), args.Action)
}

// EditAndApprove replaces a waiting draft's text, then approves it. It needs Manage.
func (s *Service) EditAndApprove(ctx context.Context, caller schemas.Caller, args schemas.EditArgs) (result schemas.EditedAndApproved, err error) {
	if err := validate.Struct(args); err != nil {
		return result, err
	}
	m, _, err := s.engine.Memory(ctx, caller, parse.ID(args.ID), schemas.Manage)
	if err != nil {
		return result, err
	}
	if !m.Waits() {
		return result, schemas.Errorf(schemas.Conflict, "the memory no longer waits for approval: it is %s", m.Status)
	}
	edited, err := s.engine.Edit(ctx, caller, args)
	if err != nil {
		return result, err
	}
	result.EditDecisionID = edited.DecisionID
	result.ManageResult, err = s.engine.Manage(ctx, caller, schemas.ManageArgs{ID: args.ID, Action: "approve"})
	return result, err
}
