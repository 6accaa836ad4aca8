package main

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
	"gyrus/test/surface"
)

var (
	sentencesFile = flag.String("sentences", "", "a gzipped file with a sentence on each line, at least 110,000")
	keptData      = flag.String("keep", "", "a data folder in which to keep the large workspace for the next run")
)

const smallSize, largeSize = 1000, 100_000

func readSentences(b *testing.B) []string {
	if *sentencesFile == "" {
		b.Skip("needs -sentences")
	}
	sentences := gyrustest.Sentences(b, *sentencesFile)
	if len(sentences) < largeSize*11/10 {
		b.Fatalf("%s has only %d lines", *sentencesFile, len(sentences))
	}
	return sentences
}

// inTurn gives out sentences from one on, and then starts again.
func inTurn(sentences []string, next int) func() string {
	return func() string {
		next++
		return sentences[next%len(sentences)]
	}
}

// BenchmarkSurface times every entry of the table, worker and command on a default installation, at two sizes.
func BenchmarkSurface(b *testing.B) {
	sentences, ctx := readSentences(b), b.Context()
	servers := map[*surface.Organization]*server{}
	fill := func(size int, data string) *surface.Organization {
		site, s := install(b, "--data", cmp.Or(data, filepath.Join(b.TempDir(), "data")))
		site.Fill(sentences[:size])
		// A kept workspace has been sent some of the other sentences already.
		site.Sentence = inTurn(sentences[largeSize:], 4*max(enginetest.Must(s.engine.DB.CountMemories(ctx))(b)-largeSize, 0))
		o := site.First()
		servers[o] = s
		return o
	}
	small, large := fill(smallSize, ""), fill(largeSize, *keptData)
	// Upkeep is done with all but the last changes.
	catchUp := func(o *surface.Organization, behind int64) {
		enginetest.Must(0, o.Engine.DB.StartUpkeep(ctx, o.Engine.Now()))(b)
		stamp := enginetest.Must(o.Engine.DB.WorkspaceByID(ctx, o.Workspace.ID))(b).Stamp
		enginetest.Must(0, o.Engine.DB.AdvanceCursor(ctx, o.Workspace.ID, store.EndOf(stamp-behind)))(b)
	}
	catchUp(small, 0)
	catchUp(large, 0)

	b.Run("Worker", func(b *testing.B) {
		work := func(name string, job func(*server, schemas.ID) (any, error)) {
			surface.Compare(b, name, small, large, func(b *testing.B, o *surface.Organization) func() {
				return func() { enginetest.Must(job(servers[o], o.Workspace.ID))(b) }
			})
		}
		work("LoadIndex", func(s *server, id schemas.ID) (any, error) {
			s.engine.Index.Drop(id)
			return s.engine.Search(ctx, s.owner, schemas.SearchArgs{WorkspaceID: id.String(), Query: "first"})
		})
		work("Due", func(s *server, _ schemas.ID) (any, error) { return s.upkeep.Due(ctx) })
		work("Decay", func(s *server, id schemas.ID) (any, error) {
			return s.upkeep.Decay(ctx, id, func() bool { return true })
		})
		work("Consolidate", func(s *server, id schemas.ID) (any, error) { return s.upkeep.Consolidate(ctx, id) })
		work("Backfill", func(s *server, _ schemas.ID) (any, error) { return s.engine.Backfill(ctx) })
		surface.Compare(b, "Extract8", small, large, func(b *testing.B, o *surface.Organization) func() {
			catchUp(o, 0)
			learnings := make([]schemas.Learning, 8)
			for i := range learnings {
				learnings[i] = enginetest.Learning(schemas.Moment, o.Sentence())
			}
			enginetest.Must(o.Engine.Reflect(ctx, o.Owner.AsPerson(), schemas.ReflectArgs{WorkspaceID: o.Workspace.ID.String(), Learnings: learnings}))(b)
			// Extraction waits for changes to be some seconds old.
			enginetest.Must(o.Engine.DB.Exec(ctx, `UPDATE memories SET created_at = created_at - interval '1 hour', updated_at = updated_at - interval '1 hour'
				WHERE workspace_id = $1 AND stamp >= (SELECT stamp FROM workspaces WHERE id = $1)`, o.Workspace.ID))(b)
			return func() {
				if !enginetest.Must(servers[o].upkeep.Extract(ctx, o.Workspace.ID))(b) {
					b.Fatal("nothing was extracted")
				}
			}
		})
	})
	b.Run("Table", func(b *testing.B) { surface.CompareTable(b, small, large) })
	catchUp(small, 0)
	catchUp(large, 0)
	b.Run("Command", func(b *testing.B) { compareCommands(b, small, large, servers) })
}

// commandLines has a line for each command but serve, and reindex, which needs Qdrant or Neo4j.
var commandLines = []string{
	"remember $sentence", "search $sentence", "workspace create $name", "workspace list", "workspace update $workspace --review-mode autonomous",
	"workspace delete $spare --yes", "key create --name $name", "key list", "key revoke $key", "ready --listen $listen", "briefing", "briefing --latest",
	"demo --workspace $name", "sign-in", "connect cursor", "stdio", "hook --timeout 1m", "doctor", "import $note",
	"export --output $file", "backup $file", "restore $backup --yes --data $file",
}

func compareCommands(b *testing.B, small, large *surface.Organization, servers map[*surface.Organization]*server) {
	for _, line := range commandLines {
		surface.Compare(b, strings.Split(line, " $")[0], small, large, func(b *testing.B, o *surface.Organization) func() {
			installed, file := gyrustest.New(b, "GYRUS_KEY="+o.Key.Key), filepath.Join(b.TempDir(), "file")
			installed.Data = servers[o].Data
			args := strings.Fields(line)
			for i, arg := range args {
				switch arg {
				case "$file":
					args[i] = file
				case "$listen":
					args[i] = strings.TrimPrefix(o.Engine.PublicURL, "http://")
				case "$note":
					args[i] = enginetest.Must(file+".md", os.WriteFile(file+".md", []byte(o.Sentence()), 0o600))(b)
				case "$backup":
					args[i] = file + ".zip"
					installed.Run("backup", args[i])
				default:
					if name, isThing := strings.CutPrefix(arg, "$"); isThing {
						args[i] = o.Values(b, surface.Entry{Args: "$new_" + name})["new_"+name]
					}
				}
			}
			command := installed.Command(args...)
			command.Stdin = strings.NewReader(map[string]string{
				"stdio": gyrustest.ToolCall("list_workspaces", "{}") + "\n", "hook": `{"hook_event_name": "UserPromptSubmit", "prompt": "Who won the prize?"}`,
			}[args[0]])
			return func() {
				if output, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
			}
		})
	}
}

func BenchmarkInput(b *testing.B) {
	sentences := readSentences(b)
	site, _ := install(b, "--data", b.TempDir(), "--database-url", pgtest.URL(b))
	site.Sentence = inTurn(sentences, 0)
	site.MeasureInput(b)
}
