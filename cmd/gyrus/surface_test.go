package main

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/models/modelstest"
	"gyrus/internal/pgtest"
	"gyrus/test/surface"
)

// install serves in this process, wired as by `gyrus serve` but with no background work.
func install(tb testing.TB, flags ...string) (*surface.Installation, *server) {
	var c cli
	ctx, site := tb.Context(), surface.NewInstallation(tb)
	enginetest.Must(newParser(&c).Parse(slices.Concat([]string{"serve", "--listen", "127.0.0.1:0"}, site.Flags, flags)))(tb)
	a := newApp(c.Settings)
	tb.Cleanup(a.close)
	listener := enginetest.Must(c.Serve.claim(a))(tb)
	a.models = modelstest.Open(tb)
	enginetest.Must(0, a.open(ctx))(tb)
	s := enginetest.Must(newServer(ctx, a, &c.Serve))(tb)
	listening := &http.Server{Handler: s.handler()}
	go listening.Serve(listener) //nolint:errcheck // It ends when it is closed.
	a.onClose(func() { _ = listening.Close() })
	site.Engine = a.engine
	return site, s
}

func TestSurface(t *testing.T) {
	site, s := install(t, "--data", t.TempDir(), "--database-url", pgtest.URL(t))
	t.Run("Isolation", site.CheckIsolation)
	t.Run("Input", site.CheckInput)
	t.Run("Bodies", site.CheckBodies)
	t.Run("TableIsWhole", func(t *testing.T) {
		listed := slices.Clone(surface.Mounts)
		for _, e := range surface.Table {
			listed = append(listed, e.Name)
		}
		for _, name := range registered(t, site, s) {
			if !slices.Contains(listed, name) {
				t.Errorf("%q is missing from the table in test/surface", name)
			}
		}
	})
}

// registered names everything that a server answers, as the table does.
func registered(t *testing.T, site *surface.Installation, s *server) (names []string) {
	for _, owner := range []any{s, s.rest, s.site} {
		names = append(names, patterns(t, reflect.ValueOf(owner).Elem().FieldByName("mux").Elem())...)
	}
	for _, tool := range s.commands.Tools() {
		names = append(names, "tool "+tool.ToolName)
	}
	key := site.First().Key
	var lists struct {
		Result struct {
			Prompts, ResourceTemplates []struct{ Name, URITemplate string }
		}
	}
	for _, method := range []string{"prompts/list", "resources/templates/list"} {
		enginetest.Must(0, json.Unmarshal([]byte(site.Call(t, key, surface.Entry{Name: "method " + method}, "{}").Text), &lists))(t)
	}
	for _, prompt := range lists.Result.Prompts {
		names = append(names, "prompt "+prompt.Name)
	}
	for _, resource := range lists.Result.ResourceTemplates {
		names = append(names, "resource "+resource.URITemplate)
	}
	return names
}

// patterns reads the index of an http.ServeMux, which has no method that lists them.
func patterns(t *testing.T, mux reflect.Value) (all []string) {
	index := mux.FieldByName("index")
	lists := []reflect.Value{index.FieldByName("multis")}
	for _, list := range index.FieldByName("segments").Seq2() {
		lists = append(lists, list)
	}
	for _, list := range lists {
		for _, pattern := range list.Seq2() {
			all = append(all, pattern.Elem().FieldByName("str").String())
		}
	}
	if len(all) == 0 {
		t.Fatal("a mux shows no patterns")
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
