package histories_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gyrus/engine/transfer"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// subjects are sentences of which any two in a row contradict each other. They are
// few, so that random writes often meet, and so that the models' answers can be remembered.
var subjects = [][]string{
	{"The API port is 8080.", "The API port is 9090.", "The API port is 7070."},
	{"Builds run on Debian 12.", "Builds run on Debian 13."},
	{"The office cat is called Miso."},
}

// secrets are each written once in a history, so that every copy comes from that write.
var secrets = []string{"A quokka sleeps in the shed.", "The safe holds a theremin.", "Zoltan brews kombucha.", "The attic smells of marzipan."}

const day = 24 * time.Hour

// actions are what a step can do, with their weights.
var actions = []struct {
	weight int
	do     func(*history, schemas.Caller)
}{
	{22, (*history).write}, {3, (*history).batch}, {4, (*history).replace}, {2, (*history).moment}, {2, (*history).routine},
	{8, (*history).answer}, {6, (*history).edit}, {1, (*history).editTags}, {3, (*history).retire}, {12, (*history).manage},
	{4, (*history).assess}, {6, (*history).revertAny}, {3, (*history).wait}, {1, (*history).decay},
	{4, (*history).note}, {3, (*history).importFile}, {3, (*history).forgetAny},
}

func (h *history) step() {
	if h.Advance(time.Minute); slices.ContainsFunc(h.now.memories, func(m *schemas.Memory) bool { return !m.ExpiresAt.IsZero() }) {
		h.observe()
	}
	caller := pick(h.random, []schemas.Caller{h.Agent, h.Agent, h.otherAgent(), h.Person, h.Person})
	total := 0
	for _, action := range actions {
		total += action.weight
	}
	chosen := h.random.IntN(total)
	for _, action := range actions {
		if chosen -= action.weight; chosen < 0 {
			action.do(h, caller)
			return
		}
	}
}

func (h *history) otherAgent() schemas.Caller {
	other := h.other
	other.Workspaces = h.Agent.Workspaces
	return other
}

func (h *history) oneIn(n int) bool { return h.random.IntN(n) == 0 }

// did logs what a caller tried, and checks the workspace. A refusal must have changed nothing.
func (h *history) did(caller schemas.Caller, what, outcome string, err error) {
	who := map[schemas.ID]string{h.Person.ID: "person", h.Agent.ID: "agent", h.other.ID: "other agent"}[caller.ID]
	if err != nil {
		outcome = "refused: " + err.Error()
	}
	h.logf("%s: %s -> %s", who, what, outcome)
	if schemas.CodeOf(err) == schemas.Internal {
		h.failf("the command failed")
	}
	before := h.now
	h.observe()
	if difference := before.differenceFrom(h.now); err != nil && difference != "" {
		h.failf("the refusal changed something: %s", difference)
	}
	if !caller.Person {
		h.checkAuthority(before)
	}
}

// text returns one or two sentences that agree, and sometimes a secret.
func (h *history) text() string {
	first := h.random.IntN(len(subjects)+1) % len(subjects)
	sentences := []string{pick(h.random, subjects[first])}
	if second := h.random.IntN(len(subjects)); second != first && h.oneIn(2) {
		sentences = append(sentences, pick(h.random, subjects[second]))
	}
	if h.secretsTold < len(secrets) && h.oneIn(4) {
		sentences = append(sentences, secrets[h.secretsTold])
		h.secretsTold++
	}
	return strings.Join(sentences, " ")
}

// title is shared by all, so that the gate finds writes to be about one subject, and merges them.
const title = "Setup"

func (h *history) learning(kind schemas.Kind, body string) schemas.Learning {
	l := schemas.Learning{Kind: string(kind), Title: title, Body: body, Confidence: new(0.9)}
	if h.oneIn(5) {
		l.Confidence = new(0.5)
	}
	if h.oneIn(3) {
		l.Tags = []string{pick(h.random, tags)}
	}
	if now := h.Now(); h.oneIn(3) {
		l.OccurredAt = pick(h.random, []string{
			now.Format(time.DateOnly), now.Add(-3 * day).Format(time.DateOnly), now.Add(-150 * time.Second).Format(time.RFC3339),
			now.Add(-40 * day).In(time.FixedZone("", -7*3600)).Format(time.RFC3339), now.Add(2 * day).Format(time.RFC3339),
		})
	}
	if h.oneIn(8) {
		l.ExpiresAt = h.Now().Add(pick(h.random, []time.Duration{150 * time.Second, 5 * day})).Format(time.RFC3339)
	}
	return l
}

var tags = []string{"tagged-red", "tagged-blue"}

func describe(l schemas.Learning) string {
	about := fmt.Sprintf("%s %q, confidence %v", l.Kind, l.Body, *l.Confidence)
	for _, field := range [][2]string{{"at", l.OccurredAt}, {"until", l.ExpiresAt}, {"tags", strings.Join(l.Tags, " ")}, {"replaces", strings.Join(l.Replaces, " ")}} {
		if field[1] != "" {
			about += ", " + field[0] + " " + field[1]
		}
	}
	return about
}

func outcomeOf(r schemas.WriteResult) string {
	return fmt.Sprintf("%s %s (%s), %s", r.Verdict, r.ID, r.Status, r.DecisionID)
}

func (h *history) draft(caller schemas.Caller, l schemas.Learning) {
	result, err := h.Draft(h.t.Context(), caller, schemas.DraftArgs{WorkspaceID: h.workspaceID(), Learning: l})
	h.did(caller, "write "+describe(l), outcomeOf(result), err)
}

func (h *history) write(caller schemas.Caller) { h.draft(caller, h.learning(schemas.Fact, h.text())) }

func (h *history) moment(caller schemas.Caller) {
	h.draft(caller, h.learning(schemas.Moment, pick(h.random, events)))
}

var events = []string{"The deploy failed.", "Ana shipped the importer."}

func (h *history) routine(caller schemas.Caller) {
	l := h.learning(schemas.Routine, pick(h.random, procedures))
	l.Title = "Releasing"
	h.draft(caller, l)
}

var procedures = []string{"1. Tag the commit.\n2. Push the tag.", "1. Tag the commit.\n2. Sign the tag.\n3. Push the tag."}

func (h *history) batch(caller schemas.Caller) {
	args := schemas.ReflectArgs{WorkspaceID: h.workspaceID()}
	var what, outcomes []string
	for range 2 + h.random.IntN(2) {
		l := h.learning(schemas.Fact, h.text())
		args.Learnings, what = append(args.Learnings, l), append(what, describe(l))
	}
	result, err := h.Reflect(h.t.Context(), caller, args)
	for _, r := range result.Results {
		outcomes = append(outcomes, outcomeOf(r))
	}
	h.did(caller, "write a batch: "+strings.Join(what, "; "), strings.Join(outcomes, "; "), err)
}

// onMemory calls fn with a random memory, unless there is none.
func (h *history) onMemory(fn func(m *schemas.Memory)) {
	if len(h.now.memories) > 0 {
		fn(pick(h.random, h.now.memories))
	}
}

// claimOf returns the id of one of a memory's claims, or now and then its own.
func (h *history) claimOf(m *schemas.Memory) string {
	if len(m.Claims) == 0 || h.oneIn(4) {
		return m.ID.String()
	}
	return schemas.ClaimRef{MemoryID: m.ID, ClaimID: pick(h.random, m.Claims).ID}.String()
}

func (h *history) replace(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) {
		l := h.learning(schemas.Fact, h.text())
		l.Replaces = []string{h.claimOf(m)}
		h.draft(caller, l)
	})
}

func (h *history) apply(caller schemas.Caller, args schemas.ManageArgs) error {
	result, err := h.Manage(h.t.Context(), caller, args)
	outcome := fmt.Sprintf("%s %s (%s), %s", result.Verdict, result.ID, result.Status, result.DecisionID)
	h.did(caller, strings.TrimSuffix(fmt.Sprintf("%s %s %q", args.Action, args.ID, args.Body), ` ""`), strings.TrimSpace(outcome), err)
	return err
}

func (h *history) manage(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) {
		fitting := []string{"restore", "restore", "archive"}
		if m.Status == schemas.Active {
			fitting = []string{"pin", "pin", "unpin", "archive", "archive"}
		} else if m.Waits() {
			fitting = []string{"approve", "approve", "reject"}
		}
		_ = h.apply(caller, schemas.ManageArgs{ID: m.ID.String(), Action: pick(h.random, fitting)})
	})
}

func (h *history) edit(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) {
		args := schemas.ManageArgs{ID: m.ID.String(), Action: "edit"}
		switch m.Kind {
		case schemas.Routine:
			args.Body = pick(h.random, procedures)
		case schemas.Moment:
			args.Body = pick(h.random, events)
		default:
			args.Body = h.text()
		}
		_ = h.apply(caller, args)
	})
}

func (h *history) editTags(schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) {
		title, body := wording.TextAt(m, time.Time{})
		args := schemas.EditArgs{ID: m.ID.String(), Title: title, Body: body, Tags: []string{pick(h.random, tags)}}
		result, err := h.Edit(h.t.Context(), h.Person, args)
		h.did(h.Person, fmt.Sprintf("tag %s with %s", m.ID, args.Tags[0]), result.DecisionID.String(), err)
	})
}

func (h *history) retire(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) { _ = h.apply(caller, schemas.ManageArgs{ID: h.claimOf(m), Action: "retire"}) })
}

// answer answers an item of the Review Inbox: a draft, or a conflict.
func (h *history) answer(schemas.Caller) {
	page, err := h.review.Inbox(h.t.Context(), h.Person, schemas.InboxArgs{PagingArgs: schemas.PagingArgs{WorkspaceID: h.workspaceID()}})
	if h.must(err); len(page.Items) == 0 {
		return
	}
	item, action := pick(h.random, page.Items).Item, pick(h.random, []string{"approve", "reject", "keep_both"})
	result, err := h.review.Answer(h.t.Context(), h.Person, schemas.AnswerArgs{WorkspaceID: h.workspaceID(), Items: []string{item}, Action: action})
	h.must(err)
	outcome := ""
	if answered := result.Results[0]; answered.Failure != nil {
		err = answered.Failure
	} else {
		outcome = fmt.Sprintf("%s %s (%s), %s", answered.Verdict, answered.ID, answered.Status, answered.DecisionID)
	}
	h.keepingBoth = action == "keep_both"
	h.did(h.Person, "answer "+item+" with "+action, outcome, err)
}

func (h *history) assess(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) {
		item := schemas.Assessment{MemoryID: m.ID.String(), Assessment: pick(h.random, []string{"helpful", "unused", "misleading", "outdated", "outdated"})}
		if claim := h.claimOf(m); item.Assessment == "outdated" && claim != item.MemoryID {
			item.ClaimID = claim
		}
		result, err := h.RecordOutcome(h.t.Context(), caller, schemas.OutcomeArgs{Outcome: "failure", Items: []schemas.Assessment{item}})
		if err == nil && item.Assessment == "helpful" {
			h.helped[m.ID] = true
		}
		h.did(caller, fmt.Sprintf("report %s %s as %s", m.ID, item.ClaimID, item.Assessment), fmt.Sprint(result.Results), err)
	})
}

func (h *history) revertAny(caller schemas.Caller) {
	if len(h.now.decisions) > 0 {
		h.revert(caller, pick(h.random, h.now.decisions).ID)
	}
}

// revert tries to revert a decision, and returns the one that a person was told to revert first, if any.
func (h *history) revert(caller schemas.Caller, id schemas.ID) (inTheWay schemas.ID) {
	d := h.now.decision(id)
	// To revert a draft's quarantine is to let it in beside what it contradicts.
	h.keepingBoth = d.Action == string(schemas.Quarantine)
	err := h.apply(caller, schemas.ManageArgs{ID: id.String(), Action: "revert"})
	if err != nil && caller.Person && d.Stands {
		return h.checkRefusal(id, err)
	}
	return inTheWay
}

// wait lets time pass, in which memories expire.
func (h *history) wait(schemas.Caller) {
	span := pick(h.random, []time.Duration{day, 7 * day})
	h.Advance(span)
	h.logf("%v pass", span)
	h.observe()
}

func (h *history) decay(schemas.Caller) {
	h.Advance(1000 * day)
	h.logf("1,000 days pass")
	h.observe()
	_, err := h.upkeep.Decay(h.t.Context(), h.Workspace.ID, func() bool { return true })
	h.did(h.Agent, "decay", "done", err)
}

var notePaths = []string{"a.md", "b.md"}

func (h *history) noteText() string {
	return pick(h.random, []string{"", "See [[a]]. ", "See [[b]]. #topic "}) + h.text()
}

func (h *history) note(caller schemas.Caller) {
	path, content, verb := pick(h.random, notePaths), h.noteText(), "write"
	var result schemas.FileResult
	var err error
	if h.oneIn(2) {
		result, err = h.Vault.Write(h.t.Context(), caller, schemas.WriteNoteArgs{Path: path, Content: &content})
	} else {
		verb = "append to"
		result, err = h.Vault.Append(h.t.Context(), caller, schemas.AppendNoteArgs{Path: path, Text: content})
	}
	h.did(caller, fmt.Sprintf("%s note %s %q", verb, path, content), fmt.Sprintf("%s (%s), %s", result.ID, result.Status, result.DecisionID), err)
}

// importFile imports a note or a file of instructions, which it may change first.
func (h *history) importFile(schemas.Caller) {
	name, content := "CLAUDE.md", "## "+title+"\n- "+strings.ReplaceAll(h.text(), ". ", ".\n- ")
	if h.oneIn(3) {
		name, content = pick(h.random, notePaths), h.noteText()
	}
	file := filepath.Join(h.folder, "shop", name)
	if old, err := os.ReadFile(file); err == nil && h.oneIn(3) {
		content = string(old)
	}
	h.must(os.MkdirAll(filepath.Dir(file), 0o700))
	h.must(os.WriteFile(file, []byte(content), 0o600))
	report, err := h.transfer.Import(h.t.Context(), h.Person, transfer.ImportArgs{Path: file, WorkspaceID: h.workspaceID()})
	h.did(h.Person, fmt.Sprintf("import %s %q", name, content), fmt.Sprint(report), err)
}

func (h *history) forgetAny(caller schemas.Caller) {
	h.onMemory(func(m *schemas.Memory) { h.forget(caller, m) })
}

func (h *history) forget(caller schemas.Caller, m *schemas.Memory) {
	if h.apply(caller, schemas.ManageArgs{ID: m.ID.String(), Action: "forget"}) == nil {
		h.checkForgotten(m)
	}
}

// forgetAll forgets every memory, after which nothing that was ever written may be left.
func (h *history) forgetAll() {
	for len(h.now.memories) > 0 {
		m := pick(h.random, h.now.memories)
		if h.forget(h.Person, m); h.now.memory(m.ID) != nil {
			h.failf("a person cannot forget %s", m.ID)
		}
	}
	h.checkNoTableHolds(slices.Concat(slices.Concat(subjects...), secrets, events, tags, []string{"Tag the commit"})...)
}
