package web

import "regexp"

const anyID = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:\.\d+)?`

// rewordings turn the engine's messages, which are written for agents, into ones for a person. They apply in order.
var rewordings = []struct {
	pattern *regexp.Regexp
	words   string
}{
	{regexp.MustCompile(`^(\w+) ` + anyID + ` was not found.*`), "this $1 no longer exists, or is not yours to see"},
	{regexp.MustCompile(`^workspace_id .* was not found.*`), "there is no such workspace, or you are not a member of it"},
	{regexp.MustCompile(`^(there is no \w+) "` + anyID + `".*`), "$1 at this address"},
	{regexp.MustCompile(`^\S+ must be an id that Gyrus returned.*|^cursor must be .*`), "there is nothing at this address"},
	{regexp.MustCompile(`^(this needs \w+ access, and you have read access to workspace) (".*")`), "you are a viewer of $2, so you can read it but not change it"},
	{regexp.MustCompile(`decision ` + anyID + ` (\(.*\)) stands in the way; revert`), "a later decision $1 stands in the way; undo"},
	{regexp.MustCompile(`^the decision was already reverted`), "this was already undone"},
	{regexp.MustCompile(`when you revert the`), "when you undo the"},
	{regexp.MustCompile(` \(memory ` + anyID + `\)|; list or search to see those that exist`), ""},
	{regexp.MustCompile(`\b(memory|claim|decision) ` + anyID), "this $1"},
	{regexp.MustCompile(` must come in either content or content_base64, and not be empty`), " is empty"},
	{regexp.MustCompile(`^(body|content) `), "the text "},
	{regexp.MustCompile(`^tags\[\d+\] `), "each tag "},
	{regexp.MustCompile(`^(occurred_at|as_of) must be .*`), "the date must be written like 2024-03-10"},
	{regexp.MustCompile(`^url `), "the address "},
	{regexp.MustCompile(`^env: `), "variables: "},
	{regexp.MustCompile(`^command is required for a stdio server`), "name the program to run"},
	{regexp.MustCompile(`^max_(steps|seconds) `), "the number of $1 "},
}

// Reword returns one of the engine's messages as a sentence for a person, without ids and the names of tools or arguments.
func Reword(message string) string {
	for _, rewording := range rewordings {
		message = rewording.pattern.ReplaceAllString(message, rewording.words)
	}
	return Sentence(message)
}
