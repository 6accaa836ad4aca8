package names

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
)

var (
	// commonList has the stems of words that notes write in lower case more often than with a capital.
	//go:embed common.txt
	commonList string
	//go:embed first_names.txt
	firstNameList string
	// productList has software and its makers. A number after one is a version.
	//go:embed products.txt
	productList string

	common     = sync.OnceValue(func() map[string]bool { return text.Set(commonList) })
	firstNames = sync.OnceValue(func() map[string]bool { return text.Set(firstNameList) })
	products   = sync.OnceValue(func() map[string]bool { return text.Set(productList) })
)

// isCommon reports whether a folded word is an ordinary English one.
func isCommon(word string) bool { return common()[text.Stem(word)] }

var endings = strings.Fields("ing ed ly tion tions sion ment ments ness ity ities able ible ous ive ize izes less ful ical ance ence ism ure")

// isRare reports whether a folded word is neither an ordinary one nor made like one.
func isRare(word string) bool {
	return len(word) > 2 && !isCommon(word) && !grammar[word] && !modifiers[word] &&
		!slices.ContainsFunc(endings, func(ending string) bool { return len(word) > len(ending)+3 && strings.HasSuffix(word, ending) })
}

// mayDescribe reports whether a folded word ends as an adjective or a verb does.
func mayDescribe(word string) bool {
	return slices.ContainsFunc([]string{"ic", "al", "ary", "ates", "ate", "izes"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func isComponent(word string) bool { return sorts[word] || environments[word] }

var (
	honorifics   = text.Set("mr mrs ms miss mx dr prof professor doctor sir dame madam rev sgt capt herr frau mme sr sra")
	indefinite   = text.Set("a an")
	prepositions = text.Set("at by for from in into of on to with without against behind near under via")
	articles     = text.Set("the our")
	particles    = text.Set("de del della der den di da do dos du la le van von bin ibn al el")

	// sorts say what sort of thing the word before them names.
	sorts = text.Set(`service svc api server worker gateway proxy database db cluster queue cache app bot cli sdk library lib
		package module repo repository pipeline team squad project platform dashboard`)
	// impliedSorts are often left out: "Billing" is the billing service, but not the billing team.
	impliedSorts = text.Set("service svc project library lib package module")
	environments = text.Set("prod staging dev web ui core client backend frontend job daemon operator")
	companyForms = text.Set("inc ltd llc llp gmbh ag plc corp corporation co")
	// bodies are the words of organizations' names, and placeWords those of places'.
	bodies = text.Set(`university college school institute academy bank ministry department office association society museum church
		hospital clinic council committee board bureau journal labs group company foundation systems logistics health capital partners
		studio studios industries technologies analytics robotics consulting airlines hotel hall house republic kingdom states battle`)
	placeWords = text.Set(`new san santa sao los las saint st mount mt lake fort port cape north south east west rio buenos hong tel
		sri costa puerto kuala abu river street road avenue park hill bay gulf isle island islands county city valley`)

	// numbered things are told apart by a number. The parts of a text are numbered too, and are no things.
	numbered = text.Set("service server worker node cluster shard room building floor team squad project rack host ward gate line site")
	parts    = text.Set(`step phase stage part section chapter figure table page option item note fact rule session day week month
		round level tier version task test case example question point priority top iteration attempt scenario`)
	units = text.Set("second minute hour day week month year time percent ms kb mb gb tb")

	calendar = text.Set(`monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
		mondays tuesdays wednesdays thursdays fridays saturdays sundays today tonight yesterday tomorrow
		january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec`)
	// generic are capitals that name a kind of thing, a unit or a remark.
	generic = text.Set(`api url uri id ui ux pr ci cd db cli sdk ide os io ip vm cpu gpu ram ssd kb mb gb tb ok am pm utc gmt cet est pst
		faq todo fixme wip tbd eta asap fyi btw omg lol n/a qa hr ceo cto cfo coo vp phd mvp poc kpi sla slo crud orm dto ttl uuid
		llm ai ml tv usd eur gbp pto eod ooo tl tldr ps nb ii iii iv dna regex env readme e2e i18n a11y u.s p.m a.m
		http https tcp udp dns ssl tls ssh ca sms sql json yaml toml xml html css csv pdf png svg jpg gif tui gui ctrl
		ddd tdd bdd rag prd adr cqrs rest restful spa tty iot p2p devops utf-8 utf8 ascii camelcase pascalcase snake_case`)
	peoples = text.Set(`english british american german french spanish italian portuguese dutch belgian swiss austrian irish scottish welsh
		swedish norwegian danish finnish polish czech russian ukrainian greek turkish arabic hebrew persian indian hindi chinese japanese
		korean thai vietnamese australian canadian mexican brazilian european african asian latin roman christian jewish muslim soviet`)

	// modifiers before "service" or "team" do not say which one.
	modifiers = text.Set(`new old same whole entire other main current previous next first second last only full real existing
		own original local remote right wrong internal external public private following standard active relevant running underlying target default
		per cross multi single self in on non sub end top pre post mid anti semi re co extra`)
	// actions are what a named thing does. After an ordinary word that opens a sentence, one shows it to be a name.
	actions = text.Set(`depends relies uses calls owns runs talks connects reads writes stores publishes consumes listens belongs
		reports works lives leads manages maintains employs hosts joined acquired`)
	verbs = text.Set(`is was has had will does did can cannot must should now also still sits said says told wants likes prefers needs
		left wrote went took got made heads handles requires serves sends keeps holds pulls gets takes makes comes goes operates
		depends relies uses calls owns runs talks connects reads writes stores publishes consumes listens belongs
		reports works lives leads manages maintains employs hosts`)
	// orders open an instruction.
	orders = text.Set(`add ask avoid book build bump buy call cancel change check clean configure contact create delete deploy email enable
		disable ensure fix follow go install keep make meet merge migrate move open pay ping prefer publish read release remove replace
		restart review run see send set ship start stop switch tell test thank try update upgrade use using verify visit write`)

	grammar = text.Set(`a an the this that these those i me my mine we us our you your he him his she her it its they them their
		who whom whose which what when where why how am is are was were be been being have has had do does did will would shall should
		can cannot could may might must and or but nor so yet if then than because as while although though unless until since once whether
		of in on at to from by for with without within into onto over under about above below between among through during
		before after against along around across behind beyond near off out up down per via not no yes all any some each every both
		either neither none other another such more most less much many few several very too also just only even still already again
		never always often sometimes now here there instead however one two three something anything everything nothing someone anyone
		everyone nobody hey hi hello dear bye oh ah aw wow yeah yep yup yay nope ok okay haha thanks please cheers congrats sorry vs etc`)
)
