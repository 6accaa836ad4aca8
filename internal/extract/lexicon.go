package extract

import (
	"strings"
	"sync"

	"gyrus/internal/text"
)

type lexicon struct {
	grammar, determiners, verbs, tasks, labels, components, products, filler map[string]bool
	// vague holds the stems of words that any subject attracts.
	vague map[string]bool
	// domains maps a stem to its domain.
	domains map[string]string
}

var words = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		grammar:     text.Set(grammar),
		filler:      text.Set(filler),
		determiners: text.Set("the a an my our your his her their its new of for about some"),
		verbs: text.Set(`is was has had will does did said says told asked wants likes dislikes prefers works lives owns uses runs
			needs leads manages reports joined left moved agreed promised thinks found wrote reviewed depends stores
			handles requires serves administers maintains owes approved confirmed suggested sent called fixed`),
		tasks: text.Set(`add ask back book build bump buy call cancel change check clean create delete deploy document draft email enable
			file finish fix follow install investigate look make merge migrate move open order pay prepare publish read release remove
			renew replace restart review rotate run schedule send set ship submit switch tell test update upgrade use verify write`),
		labels: text.Set(`todo fixme note notes action decision update status summary result outcome error warning lesson reminder
			done fixed fix cause gotcha tip rule problem incident postmortem standup retro next context goal answer question follow-up`),
		components: text.Set("api service svc db worker server cli app web ui gateway proxy bot sdk lib cluster queue prod staging dev"),
		products:   text.Set("postgres redis docker kubernetes terraform nginx kafka python stripe linux debian ubuntu grafana"),
		vague:      map[string]bool{}, domains: map[string]string{},
	}
	for word := range strings.FieldsSeq(vague) {
		l.vague[text.Stem(word)] = true
	}
	for domain, list := range domains {
		for word := range strings.FieldsSeq(list) {
			l.domains[text.Stem(word)] = domain
		}
	}
	return l
})

const grammar = `a an the this that these those i me my mine myself we us our ours ourselves you your yours yourself ya y he him his
	himself she her hers herself it its itself they them their theirs themselves em who whom whose which what when where why how
	am is are was were be been being have has had having do does did doing done will would shall should can cannot could may might must
	and or but nor so yet if then than because as while although though unless until till since once whether whatever whenever
	of in on at to from by for with without within into onto over under about above below between among through throughout during
	before after against along around across behind beyond near off out up down per via toward towards upon
	not no yes all any some each every both either neither none other others another such same own more most less least much many few
	several very too also just only even still already again ever never always often sometimes now here there instead however else
	one ones two three four five six seven eight nine ten first second third last next ago etc e.g i.e vs
	something anything everything nothing someone anyone everyone somebody nobody somewhere anywhere everywhere
	today tonight yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu fri
	january february march april june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec
	hey hi hello bye oh ah aw aww wow woah whoa yeah yep yup yay nope ok okay omg lol haha btw fyi thanks thank please cheers congrats
	gonna wanna gotta kinda lemme let todo fixme pm utc`

const vague = `get go come make take give keep put say tell talk chat speak ask know think feel see look seem sound hear want need like
	love enjoy hope wish try use find show mean help start begin stay bring happen turn wait share check catch believe bet guess
	agree appreciate remember remind forget mind care matter miss continue become leave live stand hold pick
	thing stuff way lot bit kind sort part time day week weekend month year hour minute moment morning afternoon evening night today
	life world people person folks guy man place point side idea reason chance fact case end rest couple bunch ton while
	journey passion joy happiness blast vibe luck pic picture photo work plan peace sense comfort beauty smile heart strength advice surprise`

// filler counts only as it is spelt, since its stems are those of real subjects: "important" and "import", "pumped" and "pump".
const filler = `good great nice cool awesome amazing wonderful fantastic incredible lovely beautiful gorgeous stunning cute sweet fun funny
	glad happy exciting excited excitement proud lucky grateful thankful sorry sure true real right wrong bad hard tough easy best better
	big little small huge long new old special important interesting interested different difference whole full able ready busy crazy
	super pretty quite totally definitely absolutely actually really especially recently recent lately finally soon later early well
	together forward back away maybe perhaps probably inspiring inspired inspire inspires inspiration motivate motivated motivates
	motivating motivation encourage encouraging encouragement support supportive supporting experience experiences positive positivity
	impact rewarding fulfilling meaningful powerful strong worth perfect favorite favorites favourite fave congratulations far enough
	exactly anyway plus usually currently simple similar certain unique stoked thrilled pumped psyched blessed honestly seriously truly
	constantly anytime everyday daily dedication purpose`

var domains = map[string]string{
	"software": `code bug refactor compile compiler lint linter commit merge branch repo repository api endpoint function library
		dependency frontend backend css typescript javascript python golang rust react sdk git github regression flaky parser test tabs`,
	"infrastructure": `deploy deployment server cluster kubernetes docker container terraform nginx dns staging production outage
		latency aws gcp azure pipeline ci rollback pod helm linux debian ubuntu port proxy cdn monitoring alert grafana`,
	"data": `database postgres postgresql mysql sqlite redis valkey sql query schema migration index backup replica warehouse
		dataset etl kafka analytics cache`,
	"security":  `security password authentication auth oauth vulnerability encryption certificate tls firewall credential phishing sso mfa`,
	"finance":   `invoice billing payment budget tax revenue salary price refund expense bank loan mortgage investment payroll accounting`,
	"business":  `customer client sales marketing contract campaign vendor roadmap startup business competitor partnership investor`,
	"work":      `meeting manager hiring interview colleague coworker onboarding standup promotion career job office deadline`,
	"legal":     `legal lawyer lawsuit compliance gdpr licence license patent regulation attorney`,
	"health":    `doctor health medication therapy hospital symptom allergy allergic dentist surgery injury diet patient disease`,
	"sport":     `gym workout yoga marathon basketball football soccer tennis swimming fitness tournament cycling coach`,
	"family":    `family kid child children daughter son mom dad mother father wife husband wedding parent sister brother adoption birthday`,
	"travel":    `travel trip flight hotel vacation holiday airport passport visa camping hiking roadtrip`,
	"food":      `recipe cooking baking restaurant dinner lunch breakfast coffee vegan vegetarian meal dessert`,
	"arts":      `art painting music concert guitar piano movie film novel poetry pottery dance photography song museum`,
	"education": `school university college exam student teacher homework lecture thesis semester`,
	"science":   `research experiment hypothesis protein gene molecule physics chemistry biology laboratory`,
	"home":      `apartment rent landlord garden furniture kitchen plumber renovation pet dog cat puppy`,
}
