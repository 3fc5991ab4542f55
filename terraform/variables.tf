variable "alert_channels" {
  description = "Existing notification channels for the alerts, as projects/PROJECT/notificationChannels/ID."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "alert_emails" {
  description = "Addresses that get the alerts."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "allowed_folders" {
  description = "The Drive folders whose files each spreadsheet's jobs may read. Spreadsheets and folders are given by URL or id."
  type        = map(set(string))
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for sheet in keys(var.allowed_folders) : try(contains(local.spreadsheets, regex(local.spreadsheet_pattern, sheet)[0]), false)
    ])
    error_message = "Each key is a spreadsheet that is in allowed_spreadsheets."
  }
  validation {
    condition     = alltrue(flatten([for folders in var.allowed_folders : [for folder in folders : can(regex(local.folder_pattern, folder))]]))
    error_message = "Give each folder by its id, or open it in Drive and copy the URL in the browser's address bar."
  }
}

variable "allowed_hosts" {
  description = "The web hosts whose pages and files every spreadsheet's jobs may read: NAME, NAME:PORT, *.NAME, or * for every public one."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for host in var.allowed_hosts : can(regex("^(\\*|(\\*\\.)?[\\pL\\pN_-]+(\\.[\\pL\\pN_-]+)*(:\\d+)?)$", host))])
    error_message = "Give each host with no scheme and no path, such as example.com, example.com:8443 or *.example.com."
  }
}

variable "allowed_locations" {
  description = "The locations of Vertex AI that jobs may name, besides vertex_location."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for location in var.allowed_locations : can(regex("^[a-z][a-z0-9-]{0,40}[a-z0-9]$", location))])
    error_message = "Give each location's id, such as asia-northeast1."
  }
  validation {
    condition     = length(var.allowed_locations) == 0 || local.uses_vertex
    error_message = "Only Vertex AI has locations. Add vertex to allowed_providers."
  }
}

variable "allowed_models" {
  description = "The models that jobs may use. Empty allows every model that has a price."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for model in var.allowed_models : can(regex("^[\\w./:@-]+$", model))])
    error_message = "Give each model's bare name, such as gemini-3.5-flash-lite."
  }
}

variable "allowed_providers" {
  description = "The providers that jobs may use: gemini, vertex, openai and openai-compatible. Empty allows vertex, or gemini if it has a key."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for name in var.allowed_providers : contains(["gemini", "vertex", "openai", "openai-compatible"], name)])
    error_message = "Each provider is gemini, vertex, openai or openai-compatible."
  }
  validation {
    condition     = length(var.allowed_providers) == 0 || contains(var.allowed_providers, "gemini") == (var.gemini_key_secret != null)
    error_message = "The provider gemini and gemini_key_secret go together. Give both or neither."
  }
  validation {
    condition     = contains(var.allowed_providers, "openai") == (var.openai_key_secret != null)
    error_message = "The provider openai and openai_key_secret go together. Give both or neither."
  }
  validation {
    condition     = contains(var.allowed_providers, "openai-compatible") == (var.model_server != null)
    error_message = "The provider openai-compatible and model_server go together. Give both or neither."
  }
}

variable "allowed_spreadsheets" {
  description = "The spreadsheets that this deployment serves, by URL or id."
  type        = set(string)
  nullable    = false

  validation {
    condition     = length(var.allowed_spreadsheets) > 0 && alltrue([for sheet in var.allowed_spreadsheets : can(regex(local.spreadsheet_pattern, sheet))])
    error_message = "List at least one spreadsheet, each by its id or by the URL in the browser's address bar."
  }
}

variable "audiences" {
  description = "OAuth client ids of the Apps Script projects that call ingest."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.audiences : can(regex("^[\\w-]+\\.apps\\.googleusercontent\\.com$", id))])
    error_message = "Each audience is an OAuth client id, which ends in .apps.googleusercontent.com."
  }
}

variable "daily_budget_usd" {
  description = "The most that one spreadsheet's runs may spend on models in a UTC day."
  type        = number
  default     = 50
  nullable    = false

  validation {
    condition     = var.daily_budget_usd > 0
    error_message = "The daily budget must be above 0. To stop spending, set paused."
  }
}

variable "gemini_key_secret" {
  description = "A Secret Manager secret in this project that holds a Gemini API key. Without one, process calls Vertex AI with no key."
  type        = object({ name = string, version = number })
  default     = null

  validation {
    condition     = var.gemini_key_secret == null || can(regex("^[\\w-]+$", var.gemini_key_secret.name))
    error_message = "Give the secret's short name, such as gemini-key, not its path."
  }
}

variable "invokers" {
  description = "Who may start, watch and cancel runs, as IAM members."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for member in var.invokers : can(regex("^(user|group|serviceAccount|domain):\\S+$", member))])
    error_message = "Each invoker starts with user:, group:, serviceAccount: or domain:. Ingest spends money, so it is never public."
  }
}

variable "language" {
  description = "The language of replies and rows' errors when a caller, such as a schedule or an AppSheet bot, names none."
  type        = string
  default     = "en"
  nullable    = false

  validation {
    condition     = contains(["en", "ja"], var.language)
    error_message = "The language must be en or ja."
  }
}

variable "max_run_budget_usd" {
  description = "The most that one run may spend on its model, whatever its job's budget says."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = var.max_run_budget_usd > 0
    error_message = "A run's budget must be above 0. To stop spending, set paused."
  }
}

variable "model_server" {
  description = "The server of the provider openai-compatible, and the Secret Manager secret in this project that holds its key, if it has one."
  type        = object({ url = string, key_secret = optional(object({ name = string, version = number })) })
  default     = null

  validation {
    condition     = var.model_server == null || can(regex("^https://[\\w.-]+(:\\d+)?(/[^?#\\s]*)?$", var.model_server.url))
    error_message = "The url is an https address with no password and no query, such as https://models.example.com/v1. Put a key in key_secret."
  }
  validation {
    condition     = can(regex("^[\\w-]+$", try(var.model_server.key_secret.name, "none")))
    error_message = "Give the secret's short name, such as model-key, not its path."
  }
}

variable "name" {
  description = "The start of every resource's name, and the name of the Firestore database."
  type        = string
  default     = "rowcall"
  nullable    = false

  validation {
    # The longest account, NAME-call-writeback, must fit in 30 characters.
    condition     = can(regex("^[a-z][a-z0-9-]{2,13}[a-z0-9]$", var.name))
    error_message = "The name is 4 to 15 lower-case letters, digits and inner hyphens, and starts with a letter."
  }
}

variable "openai_key_secret" {
  description = "A Secret Manager secret in this project that holds the key of the provider openai."
  type        = object({ name = string, version = number })
  default     = null

  validation {
    condition     = var.openai_key_secret == null || can(regex("^[\\w-]+$", var.openai_key_secret.name))
    error_message = "Give the secret's short name, such as openai-key, not its path."
  }
}

variable "paused" {
  description = "Refuses new runs and pauses the open ones, which go on when this is false again."
  type        = bool
  default     = false
  nullable    = false
}

variable "prices" {
  description = "US dollars a million tokens, by model, for models whose price rowcall lacks or has wrong."
  type        = map(object({ input = number, output = number }))
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for price in var.prices : price.input > 0 && price.output > 0])
    error_message = "Prices must be above 0, because budgets are counted in them."
  }
}

variable "process_instances" {
  description = "The most instances of process. One finds Gemini's limit soonest; each holds 4,000 row jobs."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = contains(range(1, 101), var.process_instances)
    error_message = "Process has a whole number of instances, from 1 to 100."
  }
}

variable "project" {
  description = "The id of the Google Cloud project."
  type        = string
  nullable    = false

  validation {
    # The accounts' addresses are worked out from it.
    condition     = can(regex("^([a-z0-9.-]+:)?[a-z][a-z0-9-]*$", var.project))
    error_message = "Give the project's id, such as my-project, not its number or its name. `gcloud projects list` shows it."
  }
}

variable "region" {
  description = "A region that has Cloud Run functions, Firestore and Cloud Scheduler, such as asia-northeast1."
  type        = string
  nullable    = false
}

variable "retention_days" {
  description = "How long the ledger keeps prompts, answers and closed runs. An answer that is needed after that is paid for again."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = contains(range(1, 1001), var.retention_days)
    error_message = "The retention is a whole number of days, from 1 to 1000."
  }
}

variable "runtime" {
  description = "The Go runtime of Cloud Run functions."
  type        = string
  default     = "go126"
  nullable    = false

  validation {
    condition     = can(regex("^go1(2[6-9]|[3-9]\\d)$", var.runtime))
    error_message = "The runtime is go126 or later."
  }
}

variable "schedules" {
  description = "Jobs to run on a cron, by a name of your choice."
  type = map(object({
    spreadsheet = string
    job         = string
    cron        = string
    time_zone   = optional(string, "Etc/UTC")
    refresh     = optional(bool, false)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.schedules) : can(regex("^[A-Za-z0-9_-]+$", name))])
    error_message = "A schedule's name is made of ASCII letters, digits, hyphens and underscores. Its job may have any name."
  }
  validation {
    condition = alltrue([
      for schedule in var.schedules : try(contains(local.spreadsheets, regex(local.spreadsheet_pattern, schedule.spreadsheet)[0]), false)
    ])
    error_message = "Each schedule's spreadsheet must be in allowed_spreadsheets."
  }
  validation {
    condition     = length(var.schedules) < 60
    error_message = "A deployment takes at most 59 schedules, so that each has a second of its own."
  }
}

variable "sheets_quota" {
  description = "The project's Sheets quota for one user, in requests a minute. Raise it here once Google has raised it."
  type        = object({ reads = optional(number, 60), writes = optional(number, 60) })
  default     = { reads = 60, writes = 60 }
  nullable    = false

  validation {
    condition     = alltrue([for quota in values(var.sheets_quota) : quota >= 60 && quota == floor(quota)])
    error_message = "Reads and writes are whole numbers of requests a minute, from Google's default of 60 up."
  }
}

variable "vertex_location" {
  description = "Where Vertex AI answers. Global has the most models and capacity, and may process a prompt in any country."
  type        = string
  default     = "global"
  nullable    = false
}

variable "writeback_memory_gib" {
  description = "Writeback's memory, which must hold every tab that has an open run."
  type        = number
  default     = 4
  nullable    = false

  validation {
    condition     = contains([2, 4, 8, 16, 32], var.writeback_memory_gib)
    error_message = "Writeback's memory is 2, 4, 8, 16 or 32 GiB."
  }
}
