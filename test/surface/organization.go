package surface

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/engine/enginetest"
	"gyrus/internal/auth"
	"gyrus/internal/brave/bravetest"
	"gyrus/internal/hub/hubtest"
	"gyrus/internal/llm/llmtest"
	"gyrus/internal/parse"
	"gyrus/internal/registry/registrytest"
	"gyrus/schemas"
)

const (
	password     = "correct horse battery"
	registryName = "com.example/notes"
)

// Installation is a server, with stand-ins for what lies outside it.
type Installation struct {
	// Engine is the server's own.
	Engine *engine.Engine
	// Flags point `gyrus serve` at the stand-ins.
	Flags []string
	// Sentence returns another one each time.
	Sentence func() string

	tb      testing.TB
	outside string
}

// NewInstallation starts the stand-ins. The caller starts the server, and sets Engine.
func NewInstallation(tb testing.TB) *Installation {
	model := llmtest.Start(tb)
	model.Otherwise(func(r llmtest.Request) llmtest.Answer {
		if r.Schema != "" {
			return llmtest.Say("{}")
		}
		return llmtest.Say("So it is written [1].")
	})
	outside := hubtest.New().OverHTTP(tb) + "?token=" + hubtest.Token
	catalog := registrytest.Start(tb, registrytest.Version{
		JSON: fmt.Sprintf(`{"name": %q, "version": "1.0.0", "remotes": [{"type": "streamable-http", "url": %q}]}`, registryName, outside),
	})
	count := 0
	return &Installation{
		tb: tb, outside: outside,
		Flags: []string{
			"--allow-private-networks", "--registry-url", catalog.URL, "--brave-url", bravetest.Start(tb).URL, "--brave-key", bravetest.KeyPrefix + "test",
			"--llm-url", model.Config().URL, "--llm-key", llmtest.Key, "--llm-model", llmtest.Model,
		},
		Sentence: func() string {
			count++
			return fmt.Sprintf("Crate %d left the harbour.", count)
		},
	}
}

func (i *Installation) exec(statement string, args ...any) {
	i.tb.Helper()
	enginetest.Must(i.Engine.DB.Exec(i.tb.Context(), statement, args...))(i.tb)
}

// Organization is an owner with a workspace. It makes each of its things when an entry first names it.
type Organization struct {
	*Installation
	Owner     schemas.User
	Workspace schemas.Workspace
	// Key is the owner's, with manage access and every toolset.
	Key Credential
	// Label is in the name of each thing, and Secret in its text. No entry sends the Secret.
	Label, Secret string
	// IDs are those of all its things.
	IDs map[string]bool

	known Values
	// tb is the test that is asking for things.
	tb testing.TB
}

// First returns the organization that the server began with.
func (i *Installation) First() *Organization {
	return i.organization(enginetest.Must(i.Engine.Owner(i.tb.Context()))(i.tb), "ashgrove", "marmalade")
}

// Second adds another organization.
func (i *Installation) Second() *Organization {
	ctx, owner := i.tb.Context(), schemas.User{ID: schemas.NewID()}
	enginetest.Must(0, i.Engine.DB.CreateUser(ctx, owner))(i.tb)
	enginetest.Must(0, i.Engine.DB.CreateOrganization(ctx, schemas.NewID(), "Elsewhere", owner.ID))(i.tb)
	enginetest.Must(i.Engine.CreateWorkspace(ctx, owner.AsPerson(), schemas.CreateWorkspaceArgs{Name: "theirs"}))(i.tb)
	return i.organization(owner, "birchwood", "porridge")
}

func (i *Installation) organization(owner schemas.User, label, secret string) *Organization {
	o := &Organization{Installation: i, Label: label, Secret: secret, IDs: map[string]bool{}, known: Values{}, tb: i.tb}
	o.Owner = o.withPassword(owner.ID)
	o.Workspace = enginetest.Must(i.Engine.UpdateWorkspace(o.tb.Context(), o.Owner.AsPerson(), schemas.UpdateWorkspaceArgs{
		WorkspaceID: enginetest.Must(i.Engine.DB.DefaultWorkspace(o.tb.Context(), owner.AsPerson()))(o.tb).ID.String(), Name: label + "-" + secret,
	}))(o.tb)
	o.Key = Credential{Key: o.NewKey(schemas.Manage).Key}
	o.IDs[owner.ID.String()] = true
	// Lists and searches must have something to show.
	for _, thing := range []string{"workspace", "organization", "memory", "draft", "note", "document", "object", "conversation", "run", "server", "token"} {
		o.thing(thing)
	}
	return o
}

func (o *Organization) withPassword(id schemas.ID) schemas.User {
	people, user := accounts.New(o.Engine), schemas.User{ID: id, Name: o.name()}
	link := enginetest.Must(people.PasswordLink(o.tb.Context(), id))(o.tb)
	if offer := enginetest.Must(people.Offer(o.tb.Context(), path.Base(link)))(o.tb); offer.Resets {
		user.Name = offer.Name
	}
	enginetest.Must(people.Redeem(o.tb.Context(), schemas.RedeemArgs{Token: path.Base(link), Name: user.Name, Password: password}))(o.tb)
	return user
}

// NewKey returns a key of the owner's with every toolset, for some workspaces or for all.
func (o *Organization) NewKey(level schemas.Level, workspaces ...string) schemas.NewKey {
	return enginetest.Must(o.Engine.CreateKey(o.tb.Context(), o.Owner.AsPerson(), schemas.CreateKeyArgs{
		Name: o.Secret + " key", Access: level, Tools: schemas.Toolsets, Workspaces: workspaces, NoRateLimit: true,
	}))(o.tb)
}

// NewViewer returns a person who may read the workspace.
func (o *Organization) NewViewer() schemas.User { return o.withPassword(o.member(schemas.Viewer)) }

func (o *Organization) member(role schemas.Role) schemas.ID {
	ctx, user := o.tb.Context(), schemas.User{ID: schemas.NewID(), Name: o.name()}
	enginetest.Must(0, cmp.Or(
		o.Engine.DB.CreateUser(ctx, user),
		o.Engine.DB.SetOrganizationRole(ctx, o.Workspace.OrganizationID, user.ID, schemas.Member),
		o.Engine.DB.SetWorkspaceRole(ctx, o.Workspace.ID, user.ID, role),
	))(o.tb)
	return user.ID
}

var csrfToken = regexp.MustCompile(`name="csrf-token" content="(\w+)"`)

// SignIn returns a function that gives a user's session, and opens it again if it has been ended.
func (i *Installation) SignIn(user schemas.User) func() Credential {
	session := Credential{Session: auth.NewSecret("")}
	open := func() Credential {
		i.exec(`INSERT INTO sessions VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, auth.Hash(session.Session), user.ID, time.Now().AddDate(0, 0, 1))
		return session
	}
	session.CSRF = csrfToken.FindStringSubmatch(i.Send(i.tb, open(), http.MethodGet, "/settings/account", "", "").Text)[1]
	return open
}

// Values returns the things that an entry names.
func (o *Organization) Values(tb testing.TB, e Entry) Values {
	defer func(outer testing.TB) { o.tb = outer }(o.tb)
	o.tb = tb
	values := Values{}
	os.Expand(e.Args, func(name string) string {
		values[name] = o.thing(name)
		return ""
	})
	return values
}

// thing returns the organization's one thing of a name, or with the prefix "new_" makes another.
func (o *Organization) thing(name string) string {
	kind, fresh := strings.CutPrefix(name, "new_")
	if fresh || o.known[name] == "" {
		made := o.make(kind)
		if o.known[name] = made; isID(made) {
			o.IDs[made] = true
		}
	}
	return o.known[name]
}

func isID(text string) bool { return parse.ID(text) != schemas.ID{} }

func (o *Organization) name() string { return o.Label + "-" + strings.ToLower(rand.Text()[:10]) }

func (o *Organization) text() string { return o.Sentence() + " It carried " + o.Secret + "." }
