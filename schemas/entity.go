package schemas

import "time"

// Mention says that one statement names an entity, for one period in which the
// statement held. The mentions of a statement make an edge between their entities.
type Mention struct {
	Statement
	// Key is the same for all spellings of Name.
	Key, Name string
	// Sure is false for words that are a name only if some other mention is sure of it.
	Sure bool
}

// Statement is a claim, or a sentence of a memory that has no claims, during one period.
type Statement struct {
	MemoryID ID
	// Place is the claim's id, or else the byte of the body at which the sentence starts. It runs until End.
	Place, End int
	// Until is zero while it holds.
	From, Until time.Time
	// Relation is the edge's name, such as works_at, if it has one.
	Relation string
	// About is set if the entity in question is what the statement is about.
	About bool
}

// NoPlace is the Place of an object's mention of itself, which states nothing.
const NoPlace = -1

// Alias says that a memory gives reason to take one name for another. Both are keys.
type Alias struct {
	Key, Target string
	Basis       AliasBasis
	MemoryID    ID
}

// AliasBasis is the reason for an alias. Of a name's aliases, only those with the highest basis count.
type AliasBasis int

// The bases.
const (
	// ShortForm is a first name, or a name without a word such as "service".
	ShortForm AliasBasis = iota
	// StatedAlias was given in a text, as in "also known as".
	StatedAlias
	// ObjectAlias is one of an object's aliases, and ObjectName its name, which is its own target.
	ObjectAlias
	ObjectName
)

// When selects statements by time. The zero value selects the current ones.
type When struct {
	// At, unless zero, selects those that held then.
	At time.Time
	// Past also selects those that had ended.
	Past bool
}

// NameFilter selects names. With Keys it selects those, and else the sure ones whose key has Contains in it.
type NameFilter struct {
	Keys     []string
	Contains string
}

// NameTally counts the statements that have a name.
type NameTally struct {
	Key, Name  string
	Statements int
	// Relations are the distinct names of those that have one, in order.
	Relations []string
}

// Entity is a thing that memories name.
type Entity struct {
	// ID is its object's, if somebody has described it, and else the key of its name.
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	// Type is its object's.
	Type string `json:"type,omitempty"`
}

// EntityArgs ask for what is known of an entity.
type EntityArgs struct {
	OptionalWorkspace
	Entity      string `json:"entity" validate:"notblank,max=200" doc:"Its name, an alias or its id."`
	AsOf        string `json:"as_of,omitempty" validate:"omitempty,time" doc:"Show what held at this time (ISO 8601)."`
	IncludePast bool   `json:"include_past,omitempty" doc:"Also the claims that have ended, latest change first."`
	Depth       *int   `json:"depth,omitempty" validate:"omitnil,min=1,max=2" doc:"With 2, also what the related entities are related to. Default: 1."`
	Limit       *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=200" doc:"How many claims, and how many related entities. Default: 20."`
}

// EntityDetail is an entity with its edges.
type EntityDetail struct {
	Entity Entity `json:"entity"`
	// Claims has the first of very many, and MoreClaims counts the rest.
	Claims     []EntityClaim   `json:"claims"`
	MoreClaims int             `json:"more_claims,omitempty"`
	Related    []RelatedEntity `json:"related"`
}

// EntityClaim is one thing that is said of an entity.
type EntityClaim struct {
	Text     string    `json:"text"`
	MemoryID ID        `json:"memory_id"`
	ClaimID  string    `json:"claim_id,omitempty"`
	Relation string    `json:"relation,omitempty"`
	From     time.Time `json:"valid_from"`
	// Until is null while the claim holds.
	Until *time.Time `json:"valid_until"`
}

// RelatedEntity is an entity with a count of claims: those that it shares with another, or in a list all of its own.
type RelatedEntity struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Claims    int      `json:"claims"`
	Relations []string `json:"relations,omitempty"`
	// Via is the related entity that it shares them with, if it is two steps away.
	Via string `json:"via,omitempty"`
}

// ListEntitiesArgs ask for the entities with the most current claims.
type ListEntitiesArgs struct {
	OptionalWorkspace
	Query string `json:"query,omitempty" validate:"max=200" doc:"Only those with this in a name."`
	AsOf  string `json:"as_of,omitempty" validate:"omitempty,time" doc:"Count what held at this time (ISO 8601)."`
	Limit *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=500" doc:"How many. Default: 50."`
}

// EntityList is the answer to ListEntitiesArgs.
type EntityList struct {
	Entities []RelatedEntity `json:"entities"`
	// More is set if the limit left some out.
	More bool `json:"more,omitempty"`
}

// JoinArgs name an entity, and another name that is to be, or is no longer to be, one of its own.
type JoinArgs struct {
	OptionalWorkspace
	Entity string `json:"entity" validate:"notblank,max=200" doc:"The entity that keeps its name: its name, an alias or its id."`
	Name   string `json:"name" validate:"notblank,max=200" doc:"The other name."`
}

// JoinResult says what a join or a parting did. Reverting the decision undoes it.
type JoinResult struct {
	Entity     Entity `json:"entity"`
	DecisionID ID     `json:"decision_id"`
}

// PathStep is one step of the path to a hit: a memory, and the entity in it that leads to the next.
type PathStep struct {
	MemoryID ID     `json:"memory_id"`
	Entity   string `json:"entity"`
}
