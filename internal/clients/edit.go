package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// What an editor says when it changes nothing.
const (
	upToDate   = "up to date"
	nothingOwn = "nothing of setup's is in it"
	notOwn     = "left alone, because it has a server named gyrus that setup did not add"
)

// document is a JSON file, with its comments and its layout. After a failure it makes no more changes.
type document struct {
	root hujson.Value
	err  error
}

func parseDocument(text []byte) *document {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{\n}\n")
	}
	d := &document{}
	if d.root, d.err = hujson.Parse(bytes.Clone(text)); d.err == nil && d.root.Value.Kind() != '{' {
		d.err = errors.New("it is not a JSON object")
	}
	return d
}

// get returns the value at a JSON pointer as compact JSON, or "" if there is none.
func (d *document) get(pointer string) string {
	if d.err != nil || d.root.Find(pointer) == nil {
		return ""
	}
	value := d.root.Find(pointer).Clone()
	value.Minimize()
	return value.String()
}

func (d *document) patch(operation, pointer string, value any) {
	patch, _ := json.Marshal([]object{{"op": operation, "path": pointer, "value": value}}) // It holds only plain values.
	if d.err == nil {
		d.err = d.root.Patch(patch)
	}
}

// member returns the object that a pointer leads into, or nil, and the name and the place of the member, or -1.
func (d *document) member(pointer string) (parent *hujson.Object, name string, at int) {
	if d.err != nil {
		return nil, "", -1
	}
	cut := strings.LastIndex(pointer, "/")
	if found := d.root.Find(pointer[:cut]); found != nil {
		parent, _ = found.Value.(*hujson.Object)
	}
	if name = pointer[cut+1:]; parent == nil {
		return nil, name, -1
	}
	return parent, name, slices.IndexFunc(parent.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
}

// add puts a value at a pointer. A new member comes first and on its own line, which moves no comment and no comma.
func (d *document) add(pointer string, value any) {
	if parent, name, at := d.member(pointer); parent != nil && at < 0 {
		indent := hujson.Extra("\n" + strings.Repeat("  ", strings.Count(pointer, "/")))
		parent.Members = slices.Insert(parent.Members, 0, hujson.ObjectMember{
			Name: hujson.Value{BeforeExtra: indent, Value: hujson.String(name)}, Value: hujson.Value{Value: hujson.Literal("null")},
		})
	}
	d.patch("add", pointer, value)
}

func (d *document) ensure(pointer string, empty any) {
	if found := d.get(pointer); found == "" || found == "null" {
		d.add(pointer, empty)
	}
}

// remove takes out a value, and then those around it that have become empty.
func (d *document) remove(pointer string) {
	if parent, _, at := d.member(pointer); at >= 0 && len(bytes.TrimSpace(parent.Members[at].Name.BeforeExtra)) == 0 {
		parent.Members = slices.Delete(parent.Members, at, at+1)
	} else {
		d.patch("remove", pointer, nil)
	}
	if parent := pointer[:strings.LastIndex(pointer, "/")]; parent != "" && d.isEmpty(parent) {
		d.remove(parent)
	}
}

// isEmpty reports whether an object or a list has neither values nor comments.
func (d *document) isEmpty(pointer string) bool {
	return d.err == nil && strings.Trim(d.root.Find(pointer).String(), "{}[] \t\r\n") == ""
}

// text is nil for a document with nothing in it.
func (d *document) text() []byte {
	if d.err != nil || d.isEmpty("") {
		return nil
	}
	return d.root.Pack()
}

func compact(value any) string {
	text, _ := json.Marshal(value) // It holds only plain values.
	return string(text)
}

// serverEditor edits the server named gyrus in a section of a JSON file.
func (s SetupArgs) serverEditor(section string, server object) editor {
	return func(before []byte) ([]byte, string, error) {
		d, pointer := parseDocument(before), "/"+section+"/gyrus"
		found := d.get(pointer)
		isOwn := strings.Contains(found, `"stdio","--data"`)
		switch {
		case s.Undo && !isOwn:
			return before, nothingOwn, d.err
		case s.Undo:
			d.remove(pointer)
			return d.text(), "remove the server gyrus", d.err
		case found == compact(server):
			return before, upToDate, nil
		case found != "" && !isOwn:
			return before, notOwn, nil
		}
		d.ensure("/"+section, object{})
		d.add(pointer, server)
		return d.text(), "add the server gyrus " + compact(server), d.err
	}
}

// ownHook matches a hook command that setup or connect wrote.
var ownHook = regexp.MustCompile(`gyrus[^/]* hook --data `)

// editHooks edits Gyrus's hooks in Claude Code's settings.
func (s SetupArgs) editHooks(before []byte) ([]byte, string, error) {
	command := ShellLine(slices.Concat([]string{s.Program, "hook", "--data", s.Data}, s.HookFlags)...)
	d, changed := parseDocument(before), false
	for _, event := range hookEvents(true) {
		pointer := "/hooks/" + event
		var groups []struct{ Hooks []struct{ Command string } }
		_ = json.Unmarshal([]byte(d.get(pointer)), &groups) // What is no list has no hook of Gyrus's, and refuses one below.
		missing := !s.Undo && slices.Contains(hookEvents(s.Capture), event)
		for i, group := range slices.Backward(groups) {
			for j, hook := range slices.Backward(group.Hooks) {
				switch {
				case hook.Command == command && missing:
					missing = false
				case !ownHook.MatchString(hook.Command) && hook.Command != command:
				case len(group.Hooks) == 1:
					d.remove(fmt.Sprintf("%s/%d", pointer, i))
					changed = true
				default:
					d.remove(fmt.Sprintf("%s/%d/hooks/%d", pointer, i, j))
					changed = true
				}
			}
		}
		if missing {
			d.ensure("/hooks", object{})
			if d.ensure(pointer, []any{}); !strings.HasPrefix(d.get(pointer), "[") && d.err == nil {
				d.err = fmt.Errorf("hooks.%s is not a list", event)
			}
			d.add(pointer+"/-", hookGroup(command))
			changed = true
		}
	}
	switch {
	case s.Undo && changed:
		return d.text(), "remove the hooks of Gyrus", d.err
	case s.Undo:
		return before, nothingOwn, d.err
	case changed:
		return d.text(), fmt.Sprintf("run `%s` on %s", command, strings.Join(hookEvents(s.Capture), ", ")), d.err
	}
	return before, upToDate, d.err
}

var ownTable = regexp.MustCompile(`\n?\[mcp_servers\.gyrus\]\r?\ncommand = .*\nargs = \["stdio","--data".*\n?`)

// editCodex edits the table of the server named gyrus, which it writes at the file's end.
func (s SetupArgs) editCodex(before []byte) ([]byte, string, error) {
	without := ownTable.ReplaceAll(before, nil)
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(without, &config); err != nil {
		return nil, "", err
	}
	// A JSON string or list of strings is also one in TOML.
	table := fmt.Sprintf("\n[mcp_servers.gyrus]\ncommand = %s\nargs = %s\n", compact(s.Program), compact(s.relayArgs()))
	switch {
	case s.Undo && len(without) == len(before):
		return before, nothingOwn, nil
	case bytes.Contains(before, []byte(table)) && !s.Undo:
		return before, upToDate, nil
	case config.Servers["gyrus"] != nil || hasFurtherKeys(before):
		return before, "left alone, because its server named gyrus is not as setup writes it", nil
	case s.Undo:
		return without, "remove the server gyrus", nil
	}
	after := append(without, table...)
	return after, "add the server gyrus " + ShellLine(slices.Concat([]string{s.Program}, s.relayArgs())...), toml.Unmarshal(after, &config)
}

// hasFurtherKeys reports whether somebody added to setup's table. Taking out its first lines would give those keys to the table before.
func hasFurtherKeys(text []byte) bool {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	return toml.Unmarshal(text, &config) == nil && len(config.Servers["gyrus"]) > len([]string{"command", "args"})
}
