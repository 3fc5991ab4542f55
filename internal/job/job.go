// Package job reads and checks jobs, turns a row's inputs into a request for the model,
// and turns the model's answer into cells. It reads job files and resolves paths, and does no other I/O.
package job

// A Job says what to ask about each row of a tab, and where the answers go.
// Jobs from [Load], [Parse] and [FromTab] are checked and have their defaults filled in.
type Job struct {
	Name            string      `json:"name"`
	Sheet           string      `json:"sheet,omitempty"` // see ParseSource; empty for a job from a tab
	Tab             string      `json:"tab,omitempty"`
	Model           string      `json:"model"`
	Provider        string      `json:"provider,omitempty"` // empty leaves it to the environment
	Location        string      `json:"location,omitempty"` // of Vertex AI
	Prompt          string      `json:"prompt"`
	System          string      `json:"system,omitempty"`
	Thinking        string      `json:"thinking,omitempty"` // empty leaves it to the model
	Tier            string      `json:"tier"`
	Key             string      `json:"key,omitempty"`     // the column of business ids
	GroupBy         []string    `json:"group_by,omitzero"` // empty, not nil, for one group of all rows
	Into            string      `json:"into,omitempty"`    // where the groups' rows go: a tab, or a file's absolute path
	StatusColumn    string      `json:"status_column"`
	ReceiptColumn   string      `json:"receipt_column"`
	Encoding        string      `json:"encoding,omitempty"`
	Outputs         []Output    `json:"outputs"`
	Examples        []Example   `json:"examples,omitempty"`
	Where           []Condition `json:"where,omitempty"`      // all must hold
	Files           []string    `json:"files,omitzero"`       // the inputs that are read as files; if it is empty but not nil, links to Drive are sent as text
	Folder          string      `json:"folder,omitempty"`     // that files must lie under: a link to Drive, or a path
	Hosts           []string    `json:"hosts,omitempty"`      // that are read even at a private address
	Budget          float64     `json:"budget"`               // US dollars a run
	HeaderRow       int         `json:"header_row,omitempty"` // from 1; 0 means find it
	MaxOutputTokens int         `json:"max_output_tokens"`
	Price           *Price      `json:"price,omitempty"`
	CreateColumns   bool        `json:"create_columns"`

	// Feeders are no key of a job: they come from the jobs that are kept or run with it.
	Feeders []Feeder `json:"feeders,omitempty"`
}

// DefaultModel answers a job that names no model.
const DefaultModel = "gemini-3.5-flash-lite"

// A job's own columns are by default its name and these.
const (
	StatusSuffix  = " status"
	ReceiptSuffix = " receipt"
)

// The tiers of service.
const (
	Standard = "standard"
	Flex     = "flex" // half the price, and a call may wait for minutes
)

// A Price is in US dollars a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// A Type is the kind of value that an output holds.
type Type string

// The types of output.
const (
	Text    Type = "text"
	Number  Type = "number"
	Integer Type = "integer"
	Boolean Type = "boolean"
	Date    Type = "date"
	Choice  Type = "choice" // among the output's [Output.Options]
	Rows    Type = "rows"   // items, which go to another tab; the column gets their number
)

// An Output is one field of the answer, and the column that it fills.
type Output struct {
	Name        string `json:"name"`
	Type        Type   `json:"type"`
	Description string `json:"description,omitempty"`
	Required    *bool  `json:"required,omitempty"` // nil for the type's default
	Min         string `json:"min,omitempty"`      // a number, or a day as 2027-03-01
	Max         string `json:"max,omitempty"`

	Choices  []string          `json:"choices,omitempty"`
	Meanings map[string]string `json:"meanings,omitempty"`     // of some of Choices
	From     *ListSource       `json:"choices_from,omitempty"` // in place of Choices
	Multiple bool              `json:"multiple,omitempty"`

	Rows []Output `json:"rows,omitempty"` // the fields of each item
	Into string   `json:"into,omitempty"` // the items' tab, or for a CSV job their file
}

// Optional reports whether the model may answer null, which leaves the cell empty.
// By default a number or a date may be: a model that must give one invents one.
func (o Output) Optional() bool {
	if o.Required != nil {
		return !*o.Required
	}
	return o.Type.optional() || o.near() != ""
}

func (o Output) near() string {
	if o.From == nil {
		return ""
	}
	return o.From.Near
}

// RequiredNumber reports whether the output is a number or a date that may not be null.
func (o Output) RequiredNumber() bool { return o.Type.optional() && !o.Optional() }

func (t Type) optional() bool { return t == Number || t == Integer || t == Date }

// An Example is a row with the answer that it should get. Its maps are keyed by
// the names in [Template.Inputs] and [Job.Outputs], spelt as they are there. An optional output's "" is null.
type Example struct {
	Inputs  map[string]string `json:"inputs"`
	Outputs map[string]string `json:"outputs"`
}
