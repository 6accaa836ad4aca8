package text

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns what the forms of a lower-case English word have in common.
// A word with anything but the letters a to z is returned as it is.
func Stem(word string) string {
	if base, ok := irregularPasts()[word]; ok {
		word = base
	} else if base, ok := otherIrregulars()[word]; ok {
		word = base
	}
	if len(word) < 3 || len(word) > termMax || !isLowerASCII(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func isLowerASCII(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// IsPast reports whether a lower-case word looks like a verb in the past.
func IsPast(word string) bool {
	return strings.HasSuffix(word, "ed") && len(word) > 4 || irregularPasts()[word] != ""
}

// IsStopWord reports whether a lower-case word is too common to search for.
func IsStopWord(word string) bool { return stopWords()[word] }

var stopWords = sync.OnceValue(func() map[string]bool {
	return Set(`
		a an the this that these those some any each such
		i me my mine myself we us our ours ourselves you your yours yourself yourselves
		he him his himself she her hers herself it its itself they them their theirs themselves
		what which who whom whose when where why how
		am is are was were be been being have has had having do does did doing
		will would shall should can cannot could might must
		and but or nor if because as so than then while
		of at by for with about into to from in on onto
		here there too very just also not`)
})

// irregularPasts maps the past forms that a stemmer cannot undo to their verb, so that
// "what did she buy" finds "I bought". Forms that are common words of their
// own, such as "left" and "bit", are not in it.
var irregularPasts = baseForms(`
	become:became begin:began,begun bend:bent bite:bitten bleed:bled blow:blew,blown break:broke,broken
	bring:brought build:built burn:burnt buy:bought catch:caught choose:chose,chosen come:came deal:dealt
	dig:dug draw:drew,drawn dream:dreamt drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen
	feed:fed feel:felt fight:fought find:found flee:fled fly:flew,flown forbid:forbade,forbidden
	forget:forgot,forgotten forgive:forgave,forgiven freeze:froze,frozen get:got,gotten give:gave,given
	go:went,gone grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known
	lead:led learn:learnt lend:lent lose:lost make:made mean:meant meet:met overcome:overcame
	override:overrode,overridden overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rerun:reran
	rewrite:rewrote,rewritten ride:rode,ridden ring:rang rise:risen run:ran say:said see:saw,seen seek:sought
	sell:sold send:sent shake:shook,shaken shoot:shot show:shown shrink:shrank,shrunk sing:sang,sung sink:sank,sunk
	sit:sat sleep:slept speak:spoke,spoken spend:spent spin:spun stand:stood steal:stole,stolen stick:stuck
	strike:struck swim:swam,swum take:took,taken teach:taught tear:tore,torn tell:told think:thought
	throw:threw,thrown understand:understood undergo:underwent,undergone wake:woke,woken wear:wore,worn win:won
	withdraw:withdrew,withdrawn write:wrote,written`)

// otherIrregulars has "add" because the stemmer makes "ad" of its forms.
var otherIrregulars = baseForms(`
	add:added,adding go:goes child:children man:men woman:women person:people foot:feet tooth:teeth mouse:mice
	index:indices wife:wives knife:knives shelf:shelves`)

// baseForms reads a list of "base:form,form" entries on first use.
func baseForms(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		bases := map[string]string{}
		for entry := range strings.FieldsSeq(list) {
			base, forms, _ := strings.Cut(entry, ":")
			for form := range strings.SplitSeq(forms, ",") {
				bases[form] = base
			}
		}
		return bases
	})
}
