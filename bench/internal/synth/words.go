package synth

// families are the scope families. In each, admin:NAME implies write:NAME,
// which implies read:NAME.
var families = []string{"stock", "orders", "fleet", "people", "money", "sites", "reports", "settings"}

var features = []string{"bulk_edits", "forecasts", "new_search"}

// A toolset is named by a region and a trade.
var (
	regions = []string{
		"north", "south", "east", "west", "harbor", "airport", "rail", "city", "rural", "island", "alpine",
		"coastal", "border", "central", "valley", "desert", "river", "lake", "forest", "plains", "polar",
	}
	trades = []string{
		"billing", "customs", "dispatch", "freight", "hiring", "insurance", "leasing", "loading", "mail", "packing",
		"parking", "planning", "quality", "repairs", "returns", "routing", "safety", "sales", "storage", "training",
	}
)

var nouns = []string{
	"booking", "carrier", "claim", "contract", "crate", "invoice", "label", "manifest",
	"pallet", "permit", "quote", "route", "schedule", "shipment", "ticket", "vehicle",
}

type verb struct{ name, access, opening string }

// verbs alternate, so that any run of them is about half read-only.
var verbs = []verb{
	{"list", "read", "Lists each %s that the caller may see, newest first."},
	{"create", "write", "Creates a %s and returns the number that it was given."},
	{"get", "read", "Returns one %s in full, with its history of changes."},
	{"update", "write", "Changes the given fields of a %s and keeps the rest."},
	{"find", "read", "Finds a %s by the words in its title and its notes."},
	{"delete", "destructive", "Deletes a %s for good, with all that is attached to it."},
	{"count", "read", "Counts how often a %s was opened in the last thirty days."},
	{"approve", "write", "Approves a %s on behalf of the caller and tells its owner."},
}

var remarks = []string{
	"The answer can be long, so narrow it where you can.",
	"Ask the user first if the request could mean more than one thing.",
	"Archived entries are left out unless they are named.",
	"It fails if the project is locked for its yearly audit.",
	"Dates are in the project's own time zone.",
	"A change can take a minute to show in search results.",
}

// requiredArguments and optionalArguments are drawn from for each tool, which also takes a project.
var (
	requiredArguments = []argument{
		{"number", "int", `minimum:"1"`, "The number of the %s in its project."},
		{"title", "string", `minLength:"1" maxLength:"256"`, "A one-line title for the %s."},
		{"query", "string", `maxLength:"1000"`, "Words that the %s must contain."},
		{"code", "string", `pattern:"^[A-Z]{2}-[0-9]+$"`, "The printed code of the %s, such as AB-12."},
	}
	optionalArguments = []argument{
		{"state", "RecordState", `default:"open"`, "The state that the %s is in."},
		{"sort", "string", `enum:"created,updated,title" default:"created"`, "What to order by, if more than one %s matches."},
		{"direction", "string", `enum:"asc,desc"`, "Which way to order each %s."},
		{"page", "int", `minimum:"1" default:"1"`, "The page on which the %s is expected."},
		{"per_page", "int", `minimum:"1" maximum:"100" default:"30"`, "How many entries of the %s to return."},
		{"weight", "float64", `minimum:"0" maximum:"40000"`, "The weight of the %s in kilograms."},
		{"labels", "[]string", `maxItems:"20"`, "Labels that the %s carries."},
		{"watchers", "[]int", `maxItems:"50"`, "The people to tell when the %s changes."},
		{"notes", "string", `maxLength:"65536"`, "Free text about the %s, in Markdown."},
		{"owner", "string", ``, "The login of whoever answers for the %s."},
		{"draft", "bool", ``, "Whether the %s is still a draft."},
		{"notify", "bool", `default:"true"`, "Whether to send mail about the %s."},
	}
	projectArgument = argument{"project", "string", `minLength:"1" maxLength:"100"`, "The project that holds the %s."}
)
