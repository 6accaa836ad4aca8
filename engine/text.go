package engine

import (
	"slices"
	"strings"
	"time"

	"gyrus/gate"
	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

// datesMax bounds how many of a text's dates are kept for search.
const datesMax = 64

// newVersion keeps a memory's text as an earlier version, before it is changed.
func (c *Change) newVersion(m *schemas.Memory) {
	c.versions = append(c.versions, schemas.Version{
		MemoryID: m.ID, Number: m.Version, Title: m.Title, Body: m.Body, Claims: slices.Clone(m.Claims),
		ReplacedAt: c.Now, ReplacedBy: c.Actor.Name,
	})
	m.Version, m.UpdatedAt = m.Version+1, c.Now
}

// Rewrite replaces a memory's text, as a new version. Claims whose words are
// unchanged keep their history; the others are retired, and new ones hold from now.
func (c *Change) Rewrite(id schemas.ID, title, body string) {
	m := c.Peek(id)
	var claims []schemas.Claim
	if m.Kind.HasClaims() {
		claims = c.carryOver(m, gate.Split(m.Kind, title, body, nil))
	}
	c.replaceText(id, title, body, claims)
}

func (c *Change) replaceText(id schemas.ID, title, body string, claims []schemas.Claim) {
	m := c.record(schemas.Effect{Op: schemas.OpRewrite, MemoryID: id, Version: c.Peek(id).Version})
	c.newVersion(m)
	m.Title, m.Body, m.Claims = title, body, claims
	m.Fingerprint = fingerprint(m)
	findDates(m)
	followClaims(m)
}

// carryOver joins the claims of a memory's new text to those that it has.
func (c *Change) carryOver(m *schemas.Memory, split []schemas.Claim) []schemas.Claim {
	unchanged := map[string]int{}
	claims := slices.Clone(m.Claims)
	from := c.Now
	if m.Status == schemas.Pending || m.Status == schemas.Quarantined {
		claims, from = nil, m.OccurredAt // A draft's claims were never current, so they are not history.
	}
	for i := range claims {
		claims[i].Start, claims[i].End = 0, 0
		if !claims[i].Retired() {
			unchanged[gate.Normalize(claims[i].Text)], claims[i].Until = i, c.Now
		}
	}
	for _, claim := range split {
		text := gate.Normalize(claim.Text)
		if i, ok := unchanged[text]; ok {
			claims[i].Text, claims[i].Start, claims[i].End, claims[i].Until = claim.Text, claim.Start, claim.End, time.Time{}
			delete(unchanged, text)
			continue
		}
		claim.ID, claim.From, claim.LearntAt = nextClaimID(claims), from, c.Now
		claims = append(claims, claim)
	}
	return claims
}

func nextClaimID(claims []schemas.Claim) int {
	if len(claims) == 0 {
		return 1
	}
	return claims[len(claims)-1].ID + 1
}

// appendClaims writes claims after a body, each on its own line, and numbers them after those that it has.
func appendClaims(body string, claims, added []schemas.Claim) (string, []schemas.Claim) {
	var text strings.Builder
	text.WriteString(body)
	for _, claim := range added {
		if text.Len() > 0 {
			text.WriteByte('\n')
		}
		claim.ID, claim.Start, claim.End = nextClaimID(claims), text.Len(), text.Len()+len(claim.Text)
		text.WriteString(claim.Text)
		claims = append(claims, claim)
	}
	return text.String(), claims
}

// merge folds some of a draft's claims into a memory, as a new version, and returns their ids there.
func (c *Change) merge(id schemas.ID, draft *schemas.Memory, claims []schemas.Claim) []int {
	host := c.Peek(id)
	effect := schemas.Effect{
		Op: schemas.OpAppend, MemoryID: id, Tags: without(draft.Tags, host.Tags), Entities: without(draft.Entities, host.Entities),
	}
	for i := range claims {
		effect.Claims = append(effect.Claims, nextClaimID(host.Claims)+i)
	}
	host = c.record(effect)
	c.newVersion(host)
	host.Body, host.Claims = appendClaims(host.Body, host.Claims, claims)
	host.Tags, host.Entities = slices.Concat(host.Tags, effect.Tags), slices.Concat(host.Entities, effect.Entities)
	findDates(host)
	return effect.Claims
}

// unmerge takes what a merge added out again.
func (c *Change) unmerge(effect schemas.Effect) {
	m := c.Edit(effect.MemoryID)
	c.newVersion(m)
	for _, id := range slices.Backward(effect.Claims) {
		gone := *m.Claim(id)
		m.Claims = slices.DeleteFunc(m.Claims, func(claim schemas.Claim) bool { return claim.ID == id })
		if gone.Start > 0 && m.Body[gone.Start-1] == '\n' {
			gone.Start--
		}
		m.Body = m.Body[:gone.Start] + m.Body[gone.End:]
		for i := range m.Claims {
			if claim := &m.Claims[i]; claim.Start >= gone.End {
				claim.Start, claim.End = claim.Start-(gone.End-gone.Start), claim.End-(gone.End-gone.Start)
			}
		}
	}
	m.Tags, m.Entities = without(m.Tags, effect.Tags), without(m.Entities, effect.Entities)
	findDates(m)
	followClaims(m)
}

// without returns the names that are not among others, each once, whatever their letter case.
func without(names, others []string) []string {
	var rest []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		same := func(other string) bool { return strings.EqualFold(name, other) }
		if !slices.ContainsFunc(others, same) && !slices.ContainsFunc(rest, same) {
			rest = append(rest, name)
		}
	}
	return rest
}

// findDates sets Dates. A claim's "yesterday" counts from when that claim held.
func findDates(m *schemas.Memory) {
	m.Dates = nil
	add := func(text string, ref time.Time) {
		for _, mention := range dates.Find(text, ref) {
			if len(m.Dates) < datesMax && !slices.Contains(m.Dates, schemas.Period(mention.Period)) {
				m.Dates = append(m.Dates, schemas.Period(mention.Period))
			}
		}
	}
	if !strings.HasPrefix(m.Body, m.Title) {
		add(m.Title, m.OccurredAt)
	}
	if len(m.Claims) == 0 {
		add(m.Body, m.OccurredAt)
	}
	for _, claim := range m.Claims {
		add(claim.Text, claim.From)
	}
}

func fingerprint(m *schemas.Memory) int64 {
	return int64(schemas.TextKey(string(m.Kind) + "\x00" + gate.Normalize(m.Title) + "\x00" + gate.Normalize(m.Body)))
}
