package engine_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// watchedJudge notes the stored texts that the judge reads.
type watchedJudge struct {
	engine.Models
	read []string
}

func (w *watchedJudge) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	for _, pair := range pairs {
		w.read = append(w.read, pair[0])
	}
	return w.Models.Judge(ctx, pairs)
}

func TestAClaimAboutTheSameEntityIsJudgedInACrowd(t *testing.T) {
	judge := &watchedJudge{}
	f := New(t, func(c *engine.Config) { judge.Models, c.Models = c.Models, judge })
	var crowd []schemas.Learning
	for _, name := range []string{"Aiko", "Lena", "Ivan", "Rosa", "Kofi", "Nadia", "Hugo", "Mei", "Lars", "Tara", "Piotr", "Sana", "Yuki", "Zoe"} {
		crowd = append(crowd, Learning(schemas.Fact, name+" now works as a backend engineer at Solvik in Bergen."))
	}
	Must(f.Submit(t.Context(), f.Workspace, engine.ActorOf(f.Agent, f.Workspace), engine.Batch{Learnings: crowd, Imported: true}))(t)
	f.Fact("Omar is employed by Corvid Labs.")
	judge.read = nil
	f.Fact("Omar now works as a backend engineer at Solvik in Bergen.")
	if !slices.ContainsFunc(judge.read, func(stored string) bool { return strings.Contains(stored, "Corvid") }) {
		t.Errorf("the judge read only %q", judge.read)
	}
}

func TestAClaimIsJudgedAgainstTheOneOfTheSameRelation(t *testing.T) {
	judge := &watchedJudge{}
	f := New(t, func(c *engine.Config) { judge.Models, c.Models = c.Models, judge })
	var stored []schemas.Learning
	for _, name := range []string{"Aiko Sato", "Lena Berg", "Ivan Roth", "Rosa Diaz", "Kofi Addo", "Nadia Amin", "Hugo Marr", "Mei Chan"} {
		stored = append(stored, Learning(schemas.Fact, name+" now reports to Omar Okoro."), Learning(schemas.Fact, name+" now reports to Sam Reed."))
	}
	for _, fact := range []string{
		"Mei Chan reports to Viktor Horvat.", "Ivan Roth now reports to Viktor Horvat.", "Viktor Horvat manages Tara Quinn.",
		"Viktor Horvat had lunch with Omar Okoro.", "Viktor Horvat now lives in Graz.", "Delphine Moreau is Viktor Horvat's boss.",
	} {
		stored = append(stored, Learning(schemas.Fact, fact))
	}
	Must(f.Submit(t.Context(), f.Workspace, engine.ActorOf(f.Agent, f.Workspace), engine.Batch{Learnings: stored, Imported: true}))(t)
	judge.read = nil
	f.Fact("Viktor Horvat now reports to Omar Okoro.")
	if !slices.ContainsFunc(judge.read, func(stored string) bool { return strings.Contains(stored, "Delphine") }) {
		t.Errorf("the judge read only %q", judge.read)
	}
}
