package models

import (
	"strings"
	"testing"
)

func TestEstimateTokensIsWithinHalfOfTheCount(t *testing.T) {
	tokenizer := must(defaults().embedder.get()).tokenizer
	for _, text := range []string{
		strings.Join(benchTexts(5), " "),
		strings.Repeat("1.", 200),
		"commit 9b01719c4480102b328707a55cbcf0c037c85bc1 fixes ERR_4012 in store/feed.go:78",
		"func (q Queries) Hits(ctx context.Context, ids []schemas.ID) error { return nil }",
		"Die Abrechnung läuft seit Montag in Frankfurt, und der Export ist früher fertig.",
		"请求服务在法兰克福运行,导出提前两小时完成。",
	} {
		if got, count := EstimateTokens(text), len(tokenizer.encode(text)); 2*got > 3*count || 3*got < 2*count {
			t.Errorf("estimated %d tokens, and there are %d in %q", got, count, text)
		}
	}
}
