package main

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"gyrus/test/gyrustest"
)

func TestSettingsReference(t *testing.T) {
	model := newParser(&cli{}).Model
	var page strings.Builder
	page.WriteString("# Commands and settings\n\n`gyrus COMMAND --help` lists a command's options. Every command takes `--data DIR` and `--json`, and works beside a running server.\n\n")
	page.WriteString("`remember`, `search` and `briefing` run in the data folder's server if there is one, and otherwise by themselves. " +
		"Only `serve` and the commands that add something create a database: `remember`, `import`, `demo`, `restore`, `connect`, `sign-in`, `key create` and `workspace create`.\n\n")
	page.WriteString("| Command | Does |\n|---|---|\n")
	flags := slices.Clone(model.Flags)
	for _, command := range model.Leaves(true) {
		page.WriteString(gyrustest.Row("`gyrus "+strings.TrimSuffix(command.Summary(), " [flags]")+"`", command.Help))
		flags = append(flags, command.Flags...)
	}
	page.WriteString("\n## Settings\n\nEach variable is also the flag shown, which outranks it. Keep secrets in variables, since other users can see flags.\n\n")
	page.WriteString("| Variable | Flag | Default | Meaning |\n|---|---|---|---|\n")
	flags = slices.DeleteFunc(flags, func(flag *kong.Flag) bool { return len(flag.Envs) == 0 })
	slices.SortStableFunc(flags, func(a, b *kong.Flag) int { return cmp.Compare(a.Envs[0], b.Envs[0]) })
	for _, flag := range slices.CompactFunc(flags, func(a, b *kong.Flag) bool { return a.Envs[0] == b.Envs[0] }) {
		help, fallback, _ := strings.Cut(flag.Help, " Default: ")
		page.WriteString(gyrustest.Row("`"+flag.Envs[0]+"`", "`--"+flag.Name+"`", cmp.Or(flag.Default, strings.TrimSuffix(fallback, ".")), help))
	}
	gyrustest.Generated(t, "../../docs/settings.md", page.String())
}
