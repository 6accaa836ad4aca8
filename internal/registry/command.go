package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// runner is the program that fetches and runs one kind of package.
type runner struct {
	command string
	args    []string
	// pin joins a package to its version.
	pin string
	// dropped are the further words that entries declare for it, and that it must not get: other spellings of args, and a terminal.
	dropped []string
	// from are its flags that name the package, when the program has another name.
	from []string
}

var runners = map[string]runner{
	"npm":  {command: "npx", args: []string{"-y"}, pin: "@", dropped: []string{"--yes"}, from: []string{"-p", "--package"}},
	"pypi": {command: "uvx", pin: "==", from: []string{"--from"}},
	"oci":  {command: "docker", args: []string{"run", "-i", "--rm", "--init"}, dropped: []string{"--interactive", "-it", "-t", "--tty"}},
}

func (r runner) pinned(b bundle) string {
	if b.Version == "" || r.pin == "" {
		return b.Identifier
	}
	return b.Identifier + r.pin + b.Version
}

// names reports whether a word is the package, in any version. An image may lack its registry.
func (r runner) names(b bundle, word string) bool {
	bare := func(name string) string {
		if at := strings.LastIndex(name, cmp.Or(r.pin, ":")); at > 0 {
			name = name[:at]
		}
		return strings.TrimPrefix(name, "docker.io/")
	}
	return bare(word) == bare(b.Identifier)
}

// repeats reports whether an argument is one that Gyrus gives the runner anyway, or must not give it.
func (r runner) repeats(in input) bool {
	word := in.Name
	if in.Type != "named" {
		word = cmp.Or(in.Value, in.Default)
	}
	return word == r.command || slices.Contains(r.args, word) || slices.Contains(r.dropped, word)
}

// run makes the command line: the runner with its arguments, then the package with its own.
// Many entries spell out all of that in runtimeArguments.
func (p *plan) run(b bundle, r runner) {
	for _, variable := range b.EnvironmentVariables {
		if value := p.value(variable.Name, variable, sealed); value != "" {
			p.target.Env[variable.Name] = value
		}
	}
	declared := slices.DeleteFunc(slices.Clone(b.RuntimeArguments), r.repeats)
	before, after := p.arguments(declared), p.arguments(b.PackageArguments)
	program := []string{r.pinned(b)}
	if from := slices.IndexFunc(before, func(word string) bool { return slices.Contains(r.from, word) }); from >= 0 && from+1 < len(before) {
		if r.names(b, before[from+1]) {
			before[from+1] = r.pinned(b)
		}
		if program = []string{b.Identifier}; from+2 < len(before) && declared[len(declared)-1].Type != "named" {
			program = nil
		}
	} else if at := r.packageAt(b, declared, before); at >= 0 {
		before, after = before[:at], slices.Concat(before[at+1:], after)
	}

	// A server may read variables that its entry does not declare.
	for name, value := range p.given {
		if value != "" && !p.takes(name) {
			p.target.Env[name] = value
		}
	}
	if b.RegistryType == "oci" {
		for _, name := range slices.Sorted(maps.Keys(p.target.Env)) {
			if !slices.Contains(before, name) {
				before = append(before, "-e", name)
			}
		}
	}
	p.target.Command, p.target.Args = r.command, slices.Concat(r.args, before, program, after)
}

// packageAt returns where the runner's words name the package as a positional argument, or -1.
func (r runner) packageAt(b bundle, declared []input, words []string) int {
	for _, in := range declared {
		if word := cmp.Or(in.Value, in.Default); in.Type != "named" && r.names(b, word) {
			return slices.Index(words, word)
		}
	}
	return -1
}

func (p *plan) arguments(inputs []input) (args []string) {
	for _, in := range inputs {
		if in.Type == "named" {
			args = append(args, p.flag(in)...)
		} else if value := p.value(cmp.Or(in.Name, in.ValueHint), in, p.shown(verbatim)); value != "" {
			args = append(args, value)
		}
	}
	return args
}

// flag returns a named argument with its value, if it takes one. server.json has no mark for
// a flag that takes none. A name alone is such a flag. With only a description besides, it may
// be either, so the user decides: true gives the flag alone.
func (p *plan) flag(in input) []string {
	unclear := in.Value+in.Default+in.ValueHint+in.Placeholder+in.Format == "" && !in.IsSecret && len(in.Choices) == 0
	if unclear && in.Description == "" && p.given[in.Name] == "" {
		return []string{in.Name}
	}
	isSwitch := unclear || in.Format == "boolean"
	if unclear {
		in.Description += " (If this flag takes no value, give true.)"
	}
	switch value := p.value(in.Name, in, p.shown(verbatim)); {
	case value == "", isSwitch && value == "false":
		return nil
	case isSwitch && value == "true":
		return []string{in.Name}
	default:
		return []string{in.Name, value}
	}
}
