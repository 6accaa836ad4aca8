package registry

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/hub"
	"gyrus/schemas"
)

// input is a header, variable or argument of server.json. Its Value is fixed,
// but for the {placeholders} that name its Variables; without one the user gives it.
type input struct {
	Type, Name, ValueHint       string
	Description, Value, Default string
	Format, Placeholder         string
	Choices                     []string
	IsRequired, IsSecret        bool
	Variables                   map[string]input
}

type remote struct {
	Type, URL string
	Variables map[string]input
	Headers   []input
}

type bundle struct {
	RegistryType, Identifier, Version                        string
	Transport                                                struct{ Type string }
	RuntimeArguments, PackageArguments, EnvironmentVariables []input
}

// plan is one way to run a server, filled in with the values that a user gave.
type plan struct {
	option  schemas.InstallOption
	target  hub.Target
	given   map[string]string
	missing []string
}

// Target returns the first way to run the server that is permitted and has the
// values that it needs, preferring one that has a use for all that were given.
func (e Entry) Target(config schemas.InstallConfig, permitted func(hub.Target) error) (hub.Target, error) {
	var refusal, lack error
	var usable []*plan
	for _, p := range e.plans(config.Env) {
		if config.Type != "" && config.Type != p.target.Type {
			continue
		}
		if len(p.missing) > 0 {
			lack = cmp.Or(lack, schemas.Errorf(schemas.Invalid, "config.env needs a value for %s", strings.Join(p.missing, ", ")))
		} else if err := permitted(p.target); err != nil {
			refusal = cmp.Or(refusal, err)
		} else {
			usable = append(usable, p)
		}
	}
	if len(usable) == 0 {
		return hub.Target{}, cmp.Or(lack, refusal,
			schemas.Errorf(schemas.Invalid, "%s has no such remote address, or npm, PyPI or OCI package that speaks stdio; add it by hand", e.Server.Name))
	}
	return usable[max(slices.IndexFunc(usable, (*plan).usesAll), 0)].target, nil
}

func (p *plan) usesAll() bool {
	for name, value := range p.given {
		if value != "" && !p.takes(name) {
			return false
		}
	}
	return true
}

func (p *plan) takes(name string) bool {
	return slices.ContainsFunc(p.option.Inputs, func(in schemas.InstallInput) bool { return in.Name == name })
}

// plans puts remote servers first, since they run nothing on the host.
func (e Entry) plans(given map[string]string) (plans []*plan) {
	start := func(kind schemas.ServerType, target string) *plan {
		plans = append(plans, &plan{
			option: schemas.InstallOption{Type: kind, Target: target, Inputs: []schemas.InstallInput{}}, given: given,
			target: hub.Target{Type: kind, Env: map[string]string{}, Headers: map[string]string{}},
		})
		return plans[len(plans)-1]
	}
	for _, kind := range []schemas.ServerType{schemas.HTTP, schemas.SSE} {
		for _, r := range e.Server.Remotes {
			if remoteTypes[r.Type] == kind {
				start(kind, r.URL).reach(r)
			}
		}
	}
	for _, b := range e.Server.Packages {
		runner, known := runners[b.RegistryType]
		if known && b.Transport.Type == "stdio" && b.Identifier != "" && b.Identifier[0] != '-' {
			start(schemas.Stdio, runner.command+" "+runner.pinned(b)).run(b, runner)
		}
	}
	return plans
}

var remoteTypes = map[string]schemas.ServerType{"streamable-http": schemas.HTTP, "sse": schemas.SSE}

func (p *plan) reach(r remote) {
	// An address with a placeholder left in it would lead nowhere, so an undeclared one is asked for too.
	variables := placeholders(r.URL, input{})
	maps.Copy(variables, r.Variables)
	rest := r.URL
	if at := placeholder.FindStringIndex(rest); at != nil && at[0] == 0 {
		p.target.URL, _ = p.fill(rest[:at[1]], variables, true, p.placeBase)
		rest = rest[at[1]:]
	}
	path, query, hasQuery := strings.Cut(rest, "?")
	if path, _ = p.fill(path, variables, true, p.shown(url.PathEscape)); strings.HasPrefix(path, "/") {
		p.target.URL = strings.TrimRight(p.target.URL, "/")
	}
	if p.target.URL += path; hasQuery {
		query, _ = p.fill(query, variables, true, p.shown(url.QueryEscape))
		p.target.URL += "?" + query
	}
	for _, header := range r.Headers {
		if value := p.value(header.Name, header, sealed); value != "" {
			p.target.Headers[header.Name] = value
		}
	}
}

var (
	origin  = regexp.MustCompile(`^\w+://[^/?]+`)
	urlWord = regexp.MustCompile(`[^/?&=]+`)
)

// placeBase places the value with which an address starts, such as {baseUrl}. Of a
// secret one only the scheme and host are shown, since those are checked before it is used.
func (p *plan) placeBase(name, value string, secret bool) string {
	if !secret {
		return value
	}
	host, count := origin.FindString(value), 0
	return host + urlWord.ReplaceAllStringFunc(value[len(host):], func(word string) string {
		count++
		plain, _ := url.PathUnescape(word)
		return p.shown(verbatim)(fmt.Sprint(name, "_", count), cmp.Or(plain, word), true)
	})
}

// placing says what stands in a text for the value of an input.
type placing func(name, value string, secret bool) string

// sealed is for a text that is itself stored encrypted.
func sealed(_, value string, _ bool) string { return value }

func verbatim(text string) string { return text }

// shown is for a text that admins can read. A secret goes to env, and is referred to.
func (p *plan) shown(escape func(string) string) placing {
	return func(name, value string, secret bool) string {
		if !secret {
			return escape(value)
		}
		p.target.Env[name] = value
		return "${" + name + "}"
	}
}

// value returns an input's text, or "" if it is to be left out.
func (p *plan) value(name string, in input, place placing) string {
	if in.Value == "" {
		return p.ask(name, in, place)
	}
	variables := map[string]input{}
	// Entries often leave the placeholder of a secret undeclared, as in "Bearer {api_key}".
	if in.IsSecret {
		variables = placeholders(in.Value, input{Description: in.Description, IsSecret: true})
	}
	maps.Copy(variables, in.Variables)
	if text, whole := p.fill(in.Value, variables, in.IsRequired, place); whole {
		return text
	}
	return ""
}

var placeholder = regexp.MustCompile(`\{[\w.-]+\}`)

// placeholders declares each placeholder of a text as a variable like one.
func placeholders(text string, like input) map[string]input {
	variables := map[string]input{}
	for _, found := range placeholder.FindAllString(text, -1) {
		variables[strings.Trim(found, "{}")] = like
	}
	return variables
}

// fill replaces the placeholders of a text, and reports whether each had a value.
func (p *plan) fill(text string, variables map[string]input, required bool, place placing) (filled string, whole bool) {
	whole = true
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		name := strings.Trim(found, "{}")
		variable, declared := variables[name]
		if !declared {
			return found
		}
		variable.IsRequired = variable.IsRequired || required
		value := p.ask(name, variable, place)
		whole = whole && value != ""
		return value
	}), whole
}

// ask notes an input for the user, and returns what was given for it or its default.
func (p *plan) ask(name string, in input, place placing) string {
	value := cmp.Or(p.given[name], in.Value, in.Default)
	if !p.takes(name) {
		required := in.IsRequired && in.Value+in.Default == ""
		p.option.Inputs = append(p.option.Inputs, schemas.InstallInput{Name: name, Description: in.Description, Required: required, Secret: in.IsSecret})
		if required && value == "" {
			p.missing = append(p.missing, name)
		}
	}
	if value == "" {
		return ""
	}
	return place(name, value, in.IsSecret)
}
