package engine_test

import (
	"strings"
	"testing"

	"gyrus/engine/chat"
	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

func TestAPastedSecretIsInNoTable(t *testing.T) {
	t.Parallel()
	const token, password = "ghp_" + "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku", "tr0ub4dor"
	const said, kept = "Deploy with " + token + ". The password is " + password + ".", "Deploy with [redacted]. The password is [redacted]."
	shared := filestest.New(t)
	// Each case returns the stored text, and what the writer was told.
	for name, write := range map[string]func(*testing.T, *filestest.Fixture) (stored, told string){
		"a draft": func(t *testing.T, f *filestest.Fixture) (string, string) {
			result := f.Write(f.Agent, schemas.Learning{
				Kind: "Fact", Title: password, Body: said + " <private>zanzibar</private>", Excerpt: said, Domain: token, Confidence: new(0.9),
				Tags: []string{password}, Entities: []string{token}, Claims: []string{said},
			})
			if result.Status != schemas.Pending || len(f.TablesHolding("zanzibar")) > 0 {
				t.Errorf("got %+v", result)
			}
			return f.Read(f.Do(f.Person, "approve", result.ID).ID).Body, result.Reason
		},
		"a person's Moment": func(_ *testing.T, f *filestest.Fixture) (string, string) {
			result := f.Write(f.Person, Learning(schemas.Moment, said))
			return f.Read(result.ID).Body, result.Reason
		},
		"an edit": func(t *testing.T, f *filestest.Fixture) (string, string) {
			result := Must(f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: f.Fact("Deploy on Fridays.").ID.String(), Action: "edit", Body: said}))(t)
			return f.Read(result.ID).Body, result.Reason
		},
		"an agent's note": func(_ *testing.T, f *filestest.Fixture) (string, string) {
			result := f.Put(f.Agent, "a.md", said)
			return f.Read(result.ID).Body, result.Reason
		},
		"a person's append": func(t *testing.T, f *filestest.Fixture) (string, string) {
			result := Must(f.Vault.Append(t.Context(), f.Person, schemas.AppendNoteArgs{Path: "a.md", Text: said}))(t)
			return f.Note("a.md").Content, result.Reason
		},
		"an edit of a note": func(t *testing.T, f *filestest.Fixture) (string, string) {
			result := Must(f.Edit(t.Context(), f.Person, schemas.EditArgs{ID: f.Put(f.Person, "a.md", "Empty.").ID.String(), Title: "a.md", Body: said}))(t)
			return f.Note("a.md").Content, result.Reason
		},
		"a document": func(t *testing.T, f *filestest.Fixture) (string, string) {
			result := Must(f.Documents.Save(t.Context(), f.Person, schemas.SaveDocumentArgs{Name: "a.txt", Content: said}))(t)
			return f.Read(result.ID).Body, result.Reason
		},
		"an object": func(t *testing.T, f *filestest.Fixture) (string, string) {
			args := schemas.CreateObjectArgs{Name: "Staging", Type: "server"}
			args.Description, args.Properties = new(said), map[string]any{"password": password, "port": 22}
			result := Must(f.Objects.Create(t.Context(), f.Person, args))(t)
			if got := f.Object("Staging").Properties; got["password"] != "[redacted]" || len(got) != 2 {
				t.Errorf("its properties are %v", got)
			}
			return f.Object("Staging").Description, result.Reason
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := shared.Fresh(t, schemas.Autonomous)
			if stored, told := write(t, f); stored != kept || !strings.Contains(told, "was replaced by [redacted]") {
				t.Errorf("it stored %q, and said %q", stored, told)
			}
			filestest.Equal(t, "tables", append(f.TablesHolding(token), f.TablesHolding(password)...))
		})
	}

	filestest.Refused(shared.Vault.Write(t.Context(), shared.Agent, schemas.WriteNoteArgs{Path: token, Content: new("A key.")}))(t, schemas.Invalid)
	note := shared.Put(shared.Person, "b.md", "Empty.").ID.String()
	filestest.Refused(shared.Manage(t.Context(), shared.Key(schemas.Manage), schemas.ManageArgs{ID: note, Action: "edit", Title: token + ".md"}))(t, schemas.Invalid)
	Must(shared.Edit(t.Context(), shared.Person, schemas.EditArgs{ID: note, Title: "b.md", Body: "Full.", Tags: []string{token}}))(t)
	document := Must(shared.Documents.Save(t.Context(), shared.Person, schemas.SaveDocumentArgs{Name: "b.txt", Content: "Empty."}))(t).ID.String()
	Must(shared.Edit(t.Context(), shared.Person, schemas.EditArgs{ID: document, Title: "b.txt", Body: "Empty.", Tags: []string{token}}))(t)
	object := Must(shared.Objects.Create(t.Context(), shared.Person, schemas.CreateObjectArgs{Name: "Staging", Type: "server"}))(t).ID.String()
	Must(shared.Edit(t.Context(), shared.Person, schemas.EditArgs{ID: object, Title: "Staging", Body: "# " + token + "\ntype: server # " + token + "\n"}))(t)
	talk := chat.New(shared.Engine, nil)
	conversation := Must(talk.Create(t.Context(), shared.Person, schemas.CreateConversationArgs{}))(t)
	Must(talk.Send(t.Context(), shared.Person, schemas.SendArgs{ConversationID: conversation.ID.String(), Message: said}))(t)
	filestest.Equal(t, "tables", shared.TablesHolding(token))
	if mention := "Text in <private> tags is left out."; shared.Read(shared.Fact(mention).ID).Body != mention {
		t.Error("a mention of the tag hid the rest of a draft")
	}
}
