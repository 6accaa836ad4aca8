package tools

import (
	"maps"
	"testing"
)

func FuzzPairs(f *testing.F) {
	f.Add("A=b=c\n\n  KEY = ******** \r\n")
	f.Fuzz(func(t *testing.T, text string) {
		values, err := pairs("variables", text, "=")
		written := ""
		for name, value := range values {
			written += name + "=" + value + "\n"
		}
		if again, _ := pairs("variables", written, "="); err == nil && !maps.Equal(values, again) {
			t.Errorf("%q came back as %q", values, again)
		}
	})
}
