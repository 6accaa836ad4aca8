package surface

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// watchChanges has Postgres note each row that is added, changed or removed, in any table.
const watchChanges = `
	CREATE SCHEMA watch;
	CREATE TABLE watch.changes (text text);
	CREATE FUNCTION watch.note() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
		INSERT INTO watch.changes VALUES (concat(TG_TABLE_NAME, ' ', OLD, ' ', NEW));
		RETURN NULL;
	END $$;
	DO $$
	DECLARE name text;
	BEGIN
		FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() LOOP
			EXECUTE format('CREATE TRIGGER watch AFTER INSERT OR UPDATE OR DELETE ON %I FOR EACH ROW EXECUTE FUNCTION watch.note()', name);
		END LOOP;
	END $$`

// audit calls the entries of one organization as everyone who should get less than its owner.
type audit struct {
	*Installation
	ours, theirs *Organization
	// The keys are ours: a revoked one, a read one, and a manage one for another workspace.
	revoked, read, elsewhere          Credential
	owner, signedOut, viewer, another func() Credential
	// walked counts the entries, and shown the answers in which the owner saw the secret.
	walked, shown int
}

// CheckIsolation walks the Table on a server that runs no background work.
func (i *Installation) CheckIsolation(t *testing.T) {
	a := &audit{Installation: i, ours: i.First(), theirs: i.Second()}
	ctx, person := t.Context(), a.ours.Owner.AsPerson()
	revoked := a.ours.NewKey(schemas.Manage)
	enginetest.Must(i.Engine.Revoke(ctx, person, revoked.ID))(t)
	other := enginetest.Must(i.Engine.CreateWorkspace(ctx, person, schemas.CreateWorkspaceArgs{Name: "other"}))(t)
	a.revoked, a.read = Credential{Key: revoked.Key}, Credential{Key: a.ours.NewKey(schemas.Read).Key}
	a.elsewhere = Credential{Key: enginetest.Must(i.Engine.CreateKey(ctx, person, schemas.CreateKeyArgs{
		Name: "elsewhere", Access: schemas.Manage, Tools: schemas.Toolsets, Workspaces: []string{other.ID.String()},
	}))(t).Key}
	a.owner, a.viewer, a.another = i.SignIn(a.ours.Owner), i.SignIn(a.ours.NewViewer()), i.SignIn(a.theirs.Owner)
	ended := i.SignIn(a.ours.Owner)()
	i.Send(t, ended, http.MethodPost, "/sign-out", "", "")
	a.signedOut = fixed(ended)
	// A key's first use of a vault is noted, whatever comes of it.
	for _, as := range []Credential{a.read, a.viewer(), a.another()} {
		i.Send(t, as, http.MethodGet, "/api/v1/vault/notes", "", "")
	}
	i.exec(watchChanges)

	for _, e := range Table {
		t.Run(strings.ReplaceAll(e.Name, "/", "_"), func(t *testing.T) { a.walk(t, e) })
	}
	if a.walked == len(Table) && a.shown < len(Table)/4 {
		t.Errorf("the owner saw the secret in only %d answers, so its absence from others proves little", a.shown)
	}
}

func fixed(as Credential) func() Credential { return func() Credential { return as } }

// attempt is a call with what came of it.
type attempt struct {
	t         *testing.T
	who, args string
	Answer
	changes []string
}

func (a *audit) try(t *testing.T, who string, as func() Credential, e Entry, values Values) attempt {
	credential, tried := as(), attempt{t: t, who: who, args: e.Fill(values)}
	// A read of entities first brings them up to date, which is no change of the caller's.
	for _, o := range []*Organization{a.ours, a.theirs} {
		scope := engine.GraphScope(enginetest.Must(a.Engine.DB.WorkspaceByID(t.Context(), o.Workspace.ID))(t))
		enginetest.Must(a.Engine.Graph.Aliases(t.Context(), scope, nil, schemas.ShortForm))(t)
	}
	a.exec(`DELETE FROM watch.changes`)
	tried.Answer = a.Call(t, credential, e, tried.args)
	enginetest.Must(0, a.Engine.DB.QueryRow(t.Context(), `SELECT array_agg(text) FROM watch.changes`).Scan(&tried.changes))(t)
	if tried.Status >= http.StatusInternalServerError {
		tried.fail("an internal error")
	}
	return tried
}

func (c attempt) fail(what string) {
	c.t.Helper()
	c.t.Errorf("%s: %s\nsent %s\ngot %s\nchanged %s", c.who, what, c.args, c.Answer, text.Shorten(strings.Join(c.changes, "; "), 400))
}

// refused wants one of some statuses, and nothing changed.
func (c attempt) refused(statuses ...int) attempt {
	if !slices.Contains(statuses, c.Status) || len(c.changes) > 0 {
		c.fail("not refused as it should be")
	}
	return c
}

func (c attempt) succeeded() attempt {
	if !c.OK() {
		c.fail("failed")
	}
	return c
}

var anyID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// apartFrom wants no changed row to hold an organization's ids or secret, and the answer
// to hold no id, name or text of it but what was sent. Some ids may be known to the caller.
func (c attempt) apartFrom(o *Organization, known ...schemas.ID) {
	holds := func(text, sent string) bool {
		return strings.Contains(text, o.Secret) || slices.ContainsFunc(anyID.FindAllString(text, -1), func(id string) bool {
			return o.IDs[id] && !strings.Contains(sent, id) && !slices.Contains(known, parse.ID(id))
		})
	}
	if holds(c.Text, c.args) || strings.Contains(c.Text, o.Label) && !strings.Contains(c.args, o.Label) {
		c.fail("a leak")
	}
	if holds(strings.Join(c.changes, "\n"), "") {
		c.fail("a change across the border")
	}
}

// caller is someone who tries an entry.
type caller struct {
	who string
	as  func() Credential
}

// callers returns whichever of a key and a session the entry takes.
func callers(e Entry, keyHolder string, key Credential, person string, session func() Credential) (all []caller) {
	if !e.Person {
		all = append(all, caller{keyHolder, fixed(key)})
	}
	if e.TakesSession() {
		all = append(all, caller{person, session})
	}
	return all
}

func (a *audit) walk(t *testing.T, e Entry) {
	a.walked++
	values := a.ours.Values(t, e)
	if e.Access == Public {
		// An entry with arguments may hold a code or a link, which is a credential of its own.
		if tried := a.try(t, "anyone", fixed(Credential{}), e, values).succeeded(); e.Args == "" {
			tried.apartFrom(a.ours)
		}
		return
	}
	for _, c := range append(callers(e, "a revoked key", a.revoked, "an ended session", a.signedOut), caller{"no credential", fixed(Credential{})}) {
		a.try(t, c.who, c.as, e, values).refused(http.StatusUnauthorized).apartFrom(a.ours)
	}
	a.asStrangers(t, e, values)
	a.asReaders(t, e, values)

	if e.Person {
		a.try(t, "a manage key", fixed(a.ours.Key), e, values).refused(http.StatusUnauthorized, http.StatusForbidden)
	}
	rightful := callers(e, "the owner's key", a.ours.Key, "the owner", a.owner)[0]
	tried := a.try(t, rightful.who, rightful.as, e, values).succeeded()
	if e.Access == Write && len(tried.changes) == 0 {
		tried.fail("nothing was stored")
	}
	if strings.Contains(tried.Text, a.ours.Secret) {
		a.shown++
	}
}

func (a *audit) asReaders(t *testing.T, e Entry, values Values) {
	for _, c := range callers(e, "a read key", a.read, "a viewer", a.viewer) {
		tried := a.try(t, c.who, c.as, e, values)
		if e.Access != Read && (e.Access != Private || c.who == "a viewer") {
			tried.refused(http.StatusForbidden, http.StatusNotFound)
			continue
		}
		// Every change to a memory moves its workspace's counter.
		if slices.ContainsFunc(tried.succeeded().changes, func(row string) bool { return strings.HasPrefix(row, "workspaces ") }) {
			tried.fail("the workspace changed")
		}
	}
}

func (a *audit) asStrangers(t *testing.T, e Entry, values Values) {
	var named []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if isID(values[name]) || slices.Contains([]string{"note", "new_scratch", "document", "stream"}, name) {
			named = append(named, name)
		}
	}
	// An entry that names no id is about the caller's own workspaces, vault or account.
	aimed := slices.ContainsFunc(named, func(name string) bool { return isID(values[name]) })
	if !e.Person {
		tried := a.try(t, "a key for another workspace", fixed(a.elsewhere), e, values)
		if tried.apartFrom(a.ours, a.ours.Workspace.OrganizationID, a.ours.Owner.ID); aimed {
			tried.refused(http.StatusForbidden, http.StatusNotFound)
		}
	}
	strangers := callers(e, "another organization's key", a.theirs.Key, "another organization's owner", a.another)
	for _, c := range strangers {
		tried := a.try(t, c.who, c.as, e, values)
		if tried.apartFrom(a.ours); aimed || e.Name == Metrics {
			tried.refused(http.StatusForbidden, http.StatusNotFound)
		}
	}
	if len(named) < 2 {
		return
	}
	own := a.theirs.Values(t, e)
	for _, name := range named {
		mixed := maps.Clone(own)
		mixed[name] = values[name]
		for _, c := range strangers {
			tried := a.try(t, c.who+", with its own things but for $"+name, c.as, e, mixed)
			// A name means nothing in another vault, which may as well use it.
			if tried.apartFrom(a.ours); !e.Lenient && isID(values[name]) {
				tried.refused(http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusConflict)
			}
		}
	}
}
