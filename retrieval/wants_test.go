package retrieval

import "testing"

func TestWants(t *testing.T) {
	for want, queries := range map[wants][]string{
		{}: {"What do I run before deploying?", "Where are the original recordings?", "What is the last day for tickets?", "Which tool is used to run the tests?",
			"Which HTTP status does the gateway return?", "How long do we last in a blackout?", "How do I change the password?", "How do I get a change into production?", "What was I doing in Lisbon?",
			"What do you know about my bike?", "Who am I meeting tomorrow?", "Tell me about the user list"},
		{past: true}:                                     {"Where did I work before Acme?", "What did the port use to be?", "What was the original budget?", "what changed about the channel", "Which parser did we start with?", "Who was my first boss?"},
		{past: true, subjectless: true}:                  {"What changed?", "What has changed recently?"},
		{latest: true}:                                   {"What's the latest on the importer?", "status of the migration", "importer status"},
		{latest: true, subjectless: true}:                {"current status", "What's the latest?"},
		{latest: true, session: true, subjectless: true}: {"Where were we?", "last session", "pick up where we left off", "What were we working on last?", "What was I doing?", "How far did we get?"},
		{all: true}:                                      {"List our customers", "How many services are there?"},
		{aboutUser: true}:                                {"What do you know about me?", "Describe me in two lines", "what have you picked up about me?"},
	} {
		for _, query := range queries {
			if got := readWants(query); got != want {
				t.Errorf("%q: got %+v, want %+v", query, got, want)
			}
		}
	}
}
