package merge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		base, ours, theirs, want string
		clashes                  bool
	}{
		{"a\nb", "a\nB", "a\nb\nlog", "a\nB\nlog", false},
		{"a\n", "a\nmine\n", "a\nlog\n", "a\nmine\nlog\n", false},
		{"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", false},
		{"a\nb\n", "a\nB\n", "a\nB\nlog\n", "a\nB\nlog\n", false},
		{"", "mine", "log", "mine\nlog", false},
		{"a\nb\nc\n", "a\nmine\nc\n", "a\ntheirs\nc\nlog\n", "a\nmine\nc\nlog\n", true},
		{"a\nb\n", "a\n", "a\nB\n", "a\n", true},
	} {
		if got, clashed := Lines(c.base, c.ours, c.theirs); got != c.want || clashed != c.clashes {
			t.Errorf("Lines(%q, %q, %q) = %q, %v", c.base, c.ours, c.theirs, got, clashed)
		}
	}
}

// Unless it reports a clash, a merge has every line that either side added, and none that either removed.
func TestMergeLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var base string
		var sides [2]string
		for line := range random.IntN(8) {
			base += fmt.Sprintf("line %d\n", line)
		}
		for side := range sides {
			for line := range strings.Lines(base) {
				switch random.IntN(8) {
				case 0:
				case 1:
					sides[side] += fmt.Sprintf("side %d changed %s", side, strings.ToUpper(line))
				case 2:
					sides[side] += line + fmt.Sprintf("side %d added after %s", side, strings.ToUpper(line))
				default:
					sides[side] += line
				}
			}
		}
		merged, clashed := Lines(base, sides[0], sides[1])
		for line := range strings.Lines(base + sides[0] + sides[1]) {
			ours, theirs := strings.Contains(sides[0], line), strings.Contains(sides[1], line)
			want := ours && theirs || !strings.Contains(base, line)
			if got := strings.Contains(merged+"\n", line); got != want && (!clashed || ours && want) {
				t.Fatalf("Lines(%q, %q, %q) = %q, which is wrong about %q", base, sides[0], sides[1], merged, line)
			}
		}
	}
}
