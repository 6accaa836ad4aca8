package doctext

import "testing"

func TestLabelRows(t *testing.T) {
	const want = "name, note\n\nname: Ana; note: Tea, no milk\n\nname: Bo\n"
	for text, want := range map[string]string{
		"name,note\nAna,\"Tea, no milk\"\nBo,\n":                       want,
		"\ufeffname;note\r\nAna;Tea, no milk\r\n;\r\nBo;\r\n":          want,
		"name\tnote\rAna\tTea, no milk\rBo\t\r":                        want,
		"sep=;\nname;note\nAna;Tea, no milk\nBo;":                      want,
		"Drinks,\n\nname, note\nAna, \"Tea, no milk\"\nBo,\n":          "Drinks\n\n" + want,
		"memory\nAna likes tea\n":                                      "memory\n\nmemory: Ana likes tea\n",
		"name,note\nAna,5\" disk,extra\n":                              "name, note\n\nname: Ana; note: 5\" disk; extra\n",
		"name;price, net\nTea;1,50\nCake, large;2,00\nBun, plain;1,00": "name, price, net\n\nname: Tea; price, net: 1,50\n\nname: Cake, large; price, net: 2,00\n\nname: Bun, plain; price, net: 1,00\n",
	} {
		if got, err := labelRows(text); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}
