locals {
  labels = { app = "rowcall", deployment = var.name }

  spreadsheet_pattern = "^(?:https://docs\\.google\\.com/(?:[^?#]*/)?spreadsheets/(?:u/\\d+/)?d/)?([\\w-]{20,})(?:[/?#].*)?$"
  spreadsheets        = distinct([for sheet in var.allowed_spreadsheets : regex(local.spreadsheet_pattern, sheet)[0]])

  folder_pattern = "^(?:https://drive\\.google\\.com/(?:[^?#]*/)?folders/)?([\\w-]{15,})/?(?:[?#].*)?$"
  # By id. One spreadsheet may be spelt in two ways.
  folder_lists = { for sheet, folders in var.allowed_folders :
    regex(local.spreadsheet_pattern, sheet)[0] => [for folder in folders : regex(local.folder_pattern, folder)[0]]... if length(folders) > 0
  }
  folders = { for sheet, lists in local.folder_lists : sheet => distinct(flatten(lists)) }

  # Worked out here, because the provider fails an apply whose plan had an unknown environment value
  # (hashicorp/terraform-provider-google#18747). A project example.com:shop has the domain shop.example.com.
  account_domain = "${join(".", reverse(split(":", var.project)))}.iam.gserviceaccount.com"

  # For the names that take no hyphen.
  snake_name = replace(var.name, "-", "_")
}

resource "google_project_service" "api" {
  for_each = toset(compact([
    "artifactregistry", "cloudbuild", "cloudfunctions", "cloudresourcemanager", "cloudscheduler", "firestore",
    "iam", "logging", "monitoring", "pubsub", "run", "sheets", "storage",
    local.uses_vertex ? "aiplatform" : "",
    length(local.process.secrets) > 0 ? "secretmanager" : "",
    length(local.folders) > 0 ? "drive" : "",
  ]))

  project            = var.project
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

# An API that has just been enabled can still answer 403, which the provider does not retry.
resource "time_sleep" "apis" {
  create_duration = "60s"
  triggers        = { apis = join(",", keys(google_project_service.api)) }
  depends_on      = [google_project_service.api]
}

resource "google_service_account" "runtime" {
  for_each = {
    # One account, because the two split one account's Sheets quota between them.
    sheets = "Runs ingest and writeback. Share spreadsheets with it."
    gemini = "Runs process. Share Drive folders with it, and no spreadsheet."
  }

  project     = var.project
  account_id  = "${var.name}-${each.key}"
  description = each.value
  depends_on  = [time_sleep.apis]
}

# A new grant takes about a minute to hold everywhere, and a build that starts sooner fails.
resource "time_sleep" "grants" {
  create_duration = "90s"
  triggers        = { build = google_service_account.build.unique_id, secret = join(",", [for secret in local.process.secrets : secret.name]) }

  depends_on = [
    google_artifact_registry_repository_iam_member.build,
    google_project_iam_member.build_logs,
    google_project_iam_member.build_source,
    google_project_iam_member.ledger,
    google_project_iam_member.vertex,
    google_pubsub_topic_iam_member.publisher,
    google_pubsub_topic_iam_member.waker,
    google_secret_manager_secret_iam_member.gemini_key,
    google_secret_manager_secret_iam_member.other_key,
  ]
}
