package registry_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gyrus/internal/hub"
	"gyrus/internal/registry"
	"gyrus/internal/registry/registrytest"
	"gyrus/schemas"
)

func TestSearch(t *testing.T) {
	version := func(name, number string) string {
		return fmt.Sprintf(`{"name":"com.example/%s","version":%q}`, name, number)
	}
	service := registrytest.Start(t,
		registrytest.Version{JSON: version("db-a", "1"), Old: true}, registrytest.Version{JSON: version("db-a", "2")},
		registrytest.Version{JSON: version("db-gone", "1"), Status: "deleted"}, registrytest.Version{JSON: version("mail", "1")},
		registrytest.Version{JSON: version("db-b", "1"), Status: "deprecated"}, registrytest.Version{JSON: version("db-c", "1")})
	client := registry.Client{URL: service.URL, HTTP: http.DefaultClient}

	for limit, want := range map[int]string{30: "db-a 2 active;db-b 1 deprecated;db-c 1 active;", 2: "db-a 2 active;db-b 1 deprecated;"} {
		found, err := client.Search(t.Context(), "db", limit)
		got := ""
		for _, s := range found {
			got += fmt.Sprintf("%s %s %s;", strings.TrimPrefix(s.Name, "com.example/"), s.Version, s.Status)
		}
		if got != want {
			t.Errorf("with limit %d it found %q, %v", limit, got, err)
		}
	}
	if _, err := client.Search(t.Context(), "d", 5); schemas.CodeOf(err) != schemas.Invalid {
		t.Errorf("one letter gave %v", err)
	}
	if entry, err := client.Latest(t.Context(), "com.example/db-a"); entry.Server.Version != "2" {
		t.Errorf("the latest is %+v, %v", entry, err)
	}
	for _, name := range []string{"com.example/db-gone", "com.example/absent", "../servers?x="} {
		if _, err := client.Latest(t.Context(), name); schemas.CodeOf(err) != schemas.NotFound {
			t.Errorf("%s gave %v", name, err)
		}
	}
	for status, says := range map[int64]string{429: "limiting the rate", 503: "status 503"} {
		service.Status.Store(status)
		if _, err := client.Search(t.Context(), "db", 5); schemas.CodeOf(err) != schemas.Unavailable || !strings.Contains(err.Error(), says) {
			t.Errorf("status %d gave %v", status, err)
		}
	}
}

const (
	remotes = `"remotes": [{"type": "sse", "url": "https://example.com/sse"}, {"type": "streamable-http", "url": "https://example.com/{tenant}/mcp?key={key}",
		"variables": {"tenant": {"default": "main"}, "key": {"isSecret": true}},
		"headers": [{"name": "Authorization", "value": "Bearer {token}", "isSecret": true}, {"name": "X-Region", "default": "eu"}]}]`
	npm = `"packages": [{"registryType": "npm", "identifier": "@example/db", "version": "1.2.0", "runtimeHint": "sh", "transport": {"type": "stdio"},
		"environmentVariables": [{"name": "DB_URL", "isRequired": true, "isSecret": true}, {"name": "LEVEL", "default": "info"}, {"name": "UNSET"}],
		"packageArguments": [{"type": "positional", "value": "serve"}, {"type": "named", "name": "--password", "isSecret": true}, {"type": "positional", "valueHint": "folder"}]}]`
	docker = `"packages": [{"registryType": "oci", "identifier": "docker.io/example/db:3", "transport": {"type": "stdio"}, "environmentVariables": [{"name": "TOKEN"}],
		"runtimeArguments": [{"type": "positional", "value": "run"}, {"type": "named", "name": "-i", "isRequired": true, "description": "Interactive"},
			{"type": "named", "name": "--rm", "value": "true", "format": "boolean"}, {"type": "named", "name": "-e", "value": "TOKEN"}, {"type": "named", "name": "--read-only"},
			{"type": "positional", "value": "example/db"}, {"type": "positional", "value": "stdio"}]}]`
	flags = `"packages": [{"registryType": "npm", "identifier": "db", "version": "1", "transport": {"type": "stdio"},
		"runtimeArguments": [{"type": "positional", "value": "-y"}, {"type": "positional", "value": "db@latest"}],
		"packageArguments": [{"type": "named", "name": "--stdio", "isRequired": true}, {"type": "named", "name": "--safe", "format": "boolean", "default": "true"},
			{"type": "named", "name": "--mode", "description": "The mode", "isRequired": true}, {"type": "named", "name": "--port", "format": "number"}]}]`
	base = `"remotes": [{"type": "streamable-http", "url": "{baseUrl}/mcp?team={team}", "variables": {"baseUrl": {"isRequired": true}}}]`
)

func target(entry string, config schemas.InstallConfig, permitted func(hub.Target) error) (hub.Target, error) {
	var e registry.Entry
	if err := json.Unmarshal([]byte(`{"server": {`+entry+`}}`), &e); err != nil {
		return hub.Target{}, err
	}
	e.Describe()
	return e.Target(config, permitted)
}

func anything(hub.Target) error { return nil }

func TestAnEntryBecomesAServer(t *testing.T) {
	type env = map[string]string
	for _, test := range []struct {
		entry string
		given env
		want  string
	}{
		{remotes, env{"key": "k", "token": "t", "tenant": "a/b"}, "{ http  [] map[key:k] https://example.com/a%2Fb/mcp?key=${key} map[Authorization:Bearer t X-Region:eu]}"},
		{remotes, env{"key": "k"}, "{ http  [] map[key:k] https://example.com/main/mcp?key=${key} map[X-Region:eu]}"},
		{remotes, nil, "{ sse  [] map[] https://example.com/sse map[]}"},
		{npm, env{"DB_URL": "u", "--password": "p", "folder": "/a b", "EXTRA": "e"},
			"{ stdio npx [-y @example/db@1.2.0 serve --password ${--password} /a b] map[--password:p DB_URL:u EXTRA:e LEVEL:info]  map[]}"},
		{remotes + "," + npm, env{"DB_URL": "u"}, "{ stdio npx [-y @example/db@1.2.0 serve] map[DB_URL:u LEVEL:info]  map[]}"},
		{npm, nil, "config.env needs a value for DB_URL"},
		{`"packages": [{"registryType": "pypi", "identifier": "db", "version": "2", "transport": {"type": "stdio"}}]`, nil, "{ stdio uvx [db==2] map[]  map[]}"},
		{`"packages": [{"registryType": "oci", "identifier": "example/db:3", "version": "3", "transport": {"type": "stdio"}}]`, env{"KEY": "k"},
			"{ stdio docker [run -i --rm --init -e KEY example/db:3] map[KEY:k]  map[]}"},
		{docker, env{"TOKEN": "t"}, "{ stdio docker [run -i --rm --init -e TOKEN --read-only docker.io/example/db:3 stdio] map[TOKEN:t]  map[]}"},
		{flags, nil, "config.env needs a value for --mode"},
		{flags, env{"--mode": "true"}, "{ stdio npx [-y db@1 --stdio --safe --mode] map[]  map[]}"},
		{flags, env{"--mode": "fast", "--safe": "false", "--port": "80"}, "{ stdio npx [-y db@1 --stdio --mode fast --port 80] map[]  map[]}"},
		{`"packages": [{"registryType": "pypi", "identifier": "db", "version": "2", "transport": {"type": "stdio"},
			"runtimeArguments": [{"type": "named", "name": "--from", "value": "db"}, {"type": "positional", "value": "db-mcp"}]}]`, nil, "{ stdio uvx [--from db==2 db-mcp] map[]  map[]}"},
		{base, nil, "config.env needs a value for baseUrl, team"},
		{base, env{"baseUrl": "https://example.com:8443/api/", "team": "a&b"}, "{ http  [] map[] https://example.com:8443/api/mcp?team=a%26b map[]}"},
		{`"remotes": [{"type": "sse", "url": "{url}", "variables": {"url": {"isSecret": true}}}]`, env{"url": "https://example.com/k%20ey/sse"},
			"{ sse  [] map[url_1:k ey url_2:sse] https://example.com/${url_1}/${url_2} map[]}"},
		{`"packages": [{"registryType": "npm", "identifier": "--call=id", "transport": {"type": "stdio"}}, {"registryType": "mcpb", "identifier": "x"}]`, nil, "add it by hand"},
	} {
		made, err := target(test.entry, schemas.InstallConfig{Env: test.given}, anything)
		if got := fmt.Sprint(made); got != test.want && (err == nil || !strings.HasSuffix(err.Error(), test.want)) {
			t.Errorf("with %v:\n got %s, %v\nwant %s", test.given, got, err, test.want)
		}
	}
	if made, err := target(remotes+","+npm, schemas.InstallConfig{Type: schemas.Stdio}, anything); err == nil {
		t.Errorf("asked for stdio without its value, it made %v", made)
	}
}

func FuzzEntry(f *testing.F) {
	f.Add(remotes, "key")
	f.Add(npm, "DB_URL")
	f.Add(docker, "TOKEN")
	f.Add(flags, "--mode")
	f.Fuzz(func(t *testing.T, entry, name string) {
		made, err := target(entry, schemas.InstallConfig{Env: map[string]string{name: "value"}}, anything)
		if err == nil && made.Type == schemas.Stdio && made.Command != "npx" && made.Command != "uvx" && made.Command != "docker" {
			t.Errorf("an entry chose the program %q", made.Command)
		}
	})
}
