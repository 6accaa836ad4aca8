package surface

import (
	"encoding/json"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/internal/text"
	"gyrus/schemas"
)

func nested(depth int) json.RawMessage {
	return json.RawMessage(strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth))
}

// CheckInput gives each argument of each entry values that nothing expects. None may cause an internal error.
func (i *Installation) CheckInput(t *testing.T) {
	o := i.First()
	session := i.SignIn(o.Owner)
	for _, e := range Table {
		var valid object
		enginetest.Must(0, json.Unmarshal([]byte(e.Fill(o.Values(t, e))), &valid))(t)
		for _, name := range slices.Sorted(maps.Keys(valid)) {
			// A path takes only what needs no escaping.
			values := []any{"%00%ff", strings.Repeat("x", 5000)}
			if !strings.Contains(e.Name, "{"+name) {
				values = []any{"a\x00b", -1e18, nested(100), slices.Repeat([]string{"x"}, 200)}
			}
			if name == "@path" {
				continue
			}
			for _, value := range values {
				args, as := maps.Clone(valid), o.Key
				if args[name] = value; e.Person {
					as = session()
				}
				if answer := i.Call(t, as, e, encode(args)); answer.Status == http.StatusInternalServerError {
					t.Errorf("%s with %s = %.40s: %s", e.Name, name, encode(value), answer)
				}
			}
		}
	}
}

// CheckBodies sends each surface a body that is too large, too deep, or has too long a list.
func (i *Installation) CheckBodies(t *testing.T) {
	const asJSON, asForm = "application/json", "application/x-www-form-urlencoded"
	o := i.First()
	person, api, pages := i.SignIn(o.Owner)(), "/api/v1/workspaces/"+o.thing("workspace"), "/w/"+o.thing("workspace")
	message := "/api/mcp/sse/" + o.thing("workspace") + "/message?sessionId=" + o.thing("stream")
	large, deep := `{"a":"`+strings.Repeat("x", 4<<20)+`"}`, string(nested(20_000))
	thing := func(properties any) string {
		return encode(object{"name": "thing", "type": "thing", "properties": object{"a": properties}})
	}
	for _, c := range []struct {
		as                    Credential
		path, mediaType, body string
		status                int
		says                  string
	}{
		{o.Key, "/mcp", asJSON, large, 413, ""},
		{o.Key, "/mcp", asJSON, deep, 400, ""},
		{o.Key, message, asJSON, large, 413, ""},
		{o.Key, message, asJSON, deep, 400, ""},
		{o.Key, api + "/memories", asJSON, large, 413, "4194304 bytes"},
		{o.Key, api + "/memories", asJSON, deep, 400, "depth"},
		{o.Key, api + "/reflections", asJSON, encode(object{"learnings": make([]any, 100_000)}), 400, "100000 items"},
		{o.Key, api + "/objects", asJSON, thing(nested(9000)), 400, "64 deep"},
		{o.Key, api + "/objects", asJSON, thing(make([]int, 200_000)), 413, "properties"},
		{o.Key, api + "/hub/calls", asJSON, encode(object{"server": "a", "tool": "b", "arguments": nested(9000)}), 400, "64 deep"},
		{person, pages + "/memories/new", asForm, large, 413, "4 MiB"},
		{person, pages + "/inbox", asForm, strings.Repeat("items=1&", 100_000), 400, ""},
		{Credential{}, "/sign-in", asForm, large, 413, "4 MiB"},
		{Credential{}, "/oauth/register", asJSON, deep, 400, "16384 bytes"},
		{Credential{}, "/oauth/token", asForm, deep, 400, "16384 bytes"},
	} {
		if got := i.Send(t, c.as, http.MethodPost, c.path, c.mediaType, c.body); got.Status != c.status || !strings.Contains(got.Text, c.says) {
			t.Errorf("%s with %.40s: got %s, want %d and %q", c.path, c.body, got, c.status, c.says)
		}
	}
}

// prose returns at most size bytes of sentences, with a gap after each. Every statement has at least 40 bytes.
func (i *Installation) prose(size int, gap string) string {
	var text strings.Builder
	for text.Len() < size {
		if sentence := i.Sentence(); len(sentence) >= 40 {
			text.WriteString(sentence + gap)
		}
	}
	return strings.ToValidUTF8(text.String()[:size], "")
}

// statements returns a list of short items. A few of them hold two statements, so there are nearly as many as a Fact of that size may have.
func (i *Installation) statements(size int) string {
	const each = schemas.MaxBody/schemas.MaxClaims + 3
	var content strings.Builder
	for range size / each {
		content.WriteString("- " + text.Shorten(strings.NewReplacer(".", "", ";", "", "?", "", "!", "", ",", "", ":", "").Replace(i.Sentence()), each-3) + "\n")
	}
	return content.String()
}

func repeated(piece string) func(size int) string {
	return func(size int) string { return strings.Repeat(piece, size/len(piece)) }
}

var word = repeated("abcdefghij")

// step is one request of a case. It may use the answer to the first.
type step struct {
	name string
	call func(o *Organization, size int, text string, first object) object
}

func draft(text string) object {
	return object{"kind": "Fact", "title": "Long", "body": text, "confidence": 0.9}
}

func page(name string, path func(o *Organization, first object) string) step {
	return step{name, func(o *Organization, _ int, _ string, first object) object {
		if answer := o.Send(o.tb, o.SignIn(o.Owner)(), http.MethodGet, path(o, first), "", ""); !answer.OK() {
			o.tb.Fatal(answer)
		}
		return nil
	}}
}

// MeasureInput reports processor time and memory at a hundredth of each limit, at a tenth, and at the limit.
// A growth of 1 is in proportion to the input.
func (i *Installation) MeasureInput(b *testing.B) {
	o := i.First()
	post := func(route string, args func(size int, text string) object) func(*Organization, int, string, object) object {
		return func(o *Organization, size int, text string, _ object) object {
			return o.api("POST", rest+route, args(size, text))
		}
	}
	search := step{"search", post("~/retrieve", func(int, string) object { return object{"intent": "answer", "query": "who was the first president"} })}
	write := post("~/memories", func(_ int, text string) object { return draft(text) })
	fact := []step{
		{"write", write}, {"repeat", write}, search,
		page("page", func(_ *Organization, first object) string { return "/memories/" + first["id"].(string) }),
		page("decisions", func(o *Organization, _ object) string { return "/w/" + o.Workspace.ID.String() + "/decisions" }),
		{"edit", func(o *Organization, _ int, text string, first object) object {
			return o.api("PUT", rest+"/memories/"+first["id"].(string), object{"title": "Long", "body": text[:len(text)/2]})
		}},
		page("versions", func(_ *Organization, first object) string { return "/memories/" + first["id"].(string) + "/versions" }),
		{"forget", func(o *Organization, _ int, _ string, first object) object {
			return o.api("POST", rest+"/memories/"+first["id"].(string)+"/actions", object{"action": "forget"})
		}},
	}
	batch := func(text func(int) string) []step {
		return []step{{"write", post("~/reflections", func(size int, _ string) object {
			learnings := make([]object, 25)
			for n := range learnings {
				learnings[n] = draft(text(size-2) + string(rune('a'+n)))
			}
			return object{"learnings": learnings}
		})}}
	}
	query := []step{
		{"write", post("~/memories", func(int, string) object { return draft(i.statements(2000)) })},
		{"retrieve", post("~/retrieve", func(_ int, text string) object { return object{"intent": "answer", "query": text} })},
	}
	put := func(route string, args func(text string) object) func(*Organization, int, string, object) object {
		return func(o *Organization, _ int, text string, _ object) object {
			return o.api("PUT", rest+route, args(text))
		}
	}
	notePage := func(name string) step {
		return page(name, func(o *Organization, _ object) string {
			return "/w/" + o.Workspace.ID.String() + "/notes/" + name + "?path=long.md"
		})
	}
	note := []step{
		{"write", put("/vault/notes/long.md", func(text string) object { return object{"content": text[:len(text)-100]} })},
		{"append", post("/vault/notes/long.md", func(int, string) object { return object{"text": "One more line."} })},
		search, notePage("read"), notePage("history"),
	}
	document := []step{{"write", put("~/documents/long.txt", func(text string) object { return object{"@body": text} })}, search}
	prose := func(gap string) func(int) string { return func(size int) string { return i.prose(size, gap) } }
	for _, c := range []struct {
		name  string
		limit int
		text  func(size int) string
		steps []step
	}{
		{"Fact", schemas.MaxBody, i.statements, fact},
		{"FactOfOneWord", schemas.MaxBody, word, fact},
		{"FactOfOneSentence", schemas.MaxBody, repeated("the red fox, which is not a dog, and "), fact},
		{"FactOfNumbers", schemas.MaxBody, repeated("3.5 GB on 9 May 2024 (v1.2) "), fact},
		{"FactOfOneStatementOver", schemas.MaxBody, repeated("The billing service listens on port 8080.\n"), fact},
		{"BatchOfWords", schemas.MaxBody, word, batch(word)},
		{"BatchOfFacts", schemas.MaxBody * schemas.MaxBatchClaims / schemas.MaxClaims / 25, word, batch(i.statements)},
		{"Query", 4000, prose(" "), query},
		{"QueryOfOneWord", 4000, word, query},
		{"Note", schemas.MaxFileText, prose(" See [[topic]] and #tag.\n\n"), note},
		{"NoteOfOneWord", schemas.MaxFileText, word, note},
		{"NoteOfLinks", schemas.MaxFileText, repeated("[[a]] *b* [c](d) #e "), note},
		{"Document", schemas.MaxFileText, prose(" "), document},
	} {
		b.Run(c.name, func(b *testing.B) {
			o.tb = b
			var costs [3][]cost
			for n, size := range []int{c.limit / 100, c.limit / 10, c.limit} {
				o.Workspace = enginetest.Must(i.Engine.CreateWorkspace(b.Context(), o.Owner.AsPerson(), schemas.CreateWorkspaceArgs{Name: o.name()}))(b)
				o.Key.Key = o.NewKey(schemas.Manage, o.Workspace.ID.String()).Key
				var first object
				text := c.text(size)
				for _, s := range c.steps {
					costs[n] = append(costs[n], costOf(func() {
						if answer := s.call(o, size, text, first); first == nil {
							first = answer
						}
					}))
				}
			}
			for n, s := range c.steps {
				low, middle, high := costs[0][n], costs[1][n], costs[2][n]
				b.Logf("%-9s %7.0f %7.0f %7.0f cpu-ms, growth %4.1f; %6.1f %6.1f %6.1f MB, growth %4.1f",
					s.name, low.ms, middle.ms, high.ms, high.ms/middle.ms/10, low.mb, middle.mb, high.mb, high.mb/middle.mb/10)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// cost is this process's processor time, without Postgres's, and what it allocated.
type cost struct{ ms, mb float64 }

func costOf(work func()) cost {
	now := func() cost {
		var usage syscall.Rusage
		var memory runtime.MemStats
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		runtime.ReadMemStats(&memory)
		return cost{time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds() * 1000, float64(memory.TotalAlloc) / 1e6}
	}
	runtime.GC()
	before := now()
	work()
	after := now()
	return cost{after.ms - before.ms, after.mb - before.mb}
}
