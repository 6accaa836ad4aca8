package quantity_test

import (
	"strings"
	"testing"

	"gyrus/internal/text/quantity"
)

func quantityOf(t *testing.T, text string) quantity.Quantity {
	t.Helper()
	found := quantity.Find("It is " + text)
	if len(found) != 1 {
		t.Fatalf("%q has the quantities %+v", text, found)
	}
	return found[0]
}

func TestQuantitiesAreComparedExactly(t *testing.T) {
	for want, pairs := range map[quantity.Agreement]string{
		quantity.Same: `10 minutes = 600s; 1.5 hours = an hour and a half; 1 hour 30 minutes = 90 min; 45 minutes = three quarters of an hour;
			two weeks = 14 days; a year = 12 months; daily = 24 hours; 2 GB = 2048 MB; 2 GB = 2000 MB; 1 g = 1000 mg; 100 °C = 212 °F;
			-80 °C = minus eighty degrees; 10,000 = 10k; two hundred and fifty = 250; a dozen = 12; 3e-5 = 0.00003; 25% = one in four;
			85% = 0.85; 0.50 = 0.5; 99.9% = three nines; $1.2 million = USD 1,200,000; €1,450 = 1450 euros; $0.02 = two cents; 23:00 = 11 pm;
			6:45 am = a quarter to seven in the morning; 12:00 = noon; 3 March 2026 = 2026-03-03; March 2031 = 03/2031;
			Q3 = the third quarter; v2.1 = version 2.1.0; 21st = twenty-first`,
		quantity.Different: `30 seconds = 30 ms; 30 days = a month; 100 MB = 100 Mb; $5 = €5; 9 am = 9 pm; 7 July = 17 July; 5 = -5;
			Python 3.1 = Python 3.10; upgraded to 3.1 = upgraded to 3.10;
			 1.2.3 = 1.2.4; 12345678901234567890 = 12345678901234567891; 3 March 2025 = 3 March 2026`,
		quantity.Looser:    `Postgres 16.2 = Postgres 16; 3 March 2026 = March 2026; 3 March 2026 = 3 March`,
		quantity.Tighter:   `Postgres 16 = Postgres 16.2; March 2026 = 3 March 2026`,
		quantity.Unrelated: `5 kg = 5 km`,
	} {
		for pair := range strings.SplitSeq(pairs, ";") {
			stored, incoming, _ := strings.Cut(strings.TrimSpace(pair), " = ")
			if got := quantityOf(t, incoming).Against(quantityOf(t, stored)); got != want {
				t.Errorf("%q against %q: got %d, want %d", incoming, stored, got, want)
			}
		}
	}
}

func TestSpans(t *testing.T) {
	const source = "Pay $1,200 for eu-west-1 by 3 May 2026; wait 30s (since yesterday)."
	var got []string
	for _, q := range quantity.Find(source) {
		got = append(got, q.Of(source))
	}
	if want := "$1,200|3 May 2026|30s"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("It can't cost $1.2M a year, from half past nine on 3 May 2026 to Q3, at 5 MB/s or minus two thirds of an hour.")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, q := range quantity.Find(text) {
			if q.Start < end || q.End <= q.Start || q.End > len(text) {
				t.Fatalf("%+v after byte %d", q, end)
			}
			end = q.End
		}
	})
}
