locals {
  # Terraform fetches a git source's whole repository, so the code is there too.
  source_root = "${path.module}/.."

  # The archive is a list of what goes in, so nothing else that lies in a checkout can be uploaded.
  source_packages = [
    "functions/ingest", "functions/process", "functions/writeback",
    "internal/api", "internal/auth", "internal/cloud", "internal/grid", "internal/grid/disk", "internal/grid/sheets", "internal/job",
    "internal/ledger", "internal/ledger/firestore", "internal/logs", "internal/model", "internal/model/gemini", "internal/model/pace",
    "internal/model/price", "internal/names", "internal/names/near", "internal/names/realpath",
    "internal/preview", "internal/preview/stats",
    "internal/model/chat", "internal/model/router", "internal/model/media", "internal/model/media/fetch",
    "internal/problem", "internal/queue", "internal/queue/pubsub", "internal/table", "internal/words",
  ]
  source_files = concat(["function.go", "go.mod", "go.sum"], [for file in fileset(local.source_root, "internal/words/*/*.yaml") : file], flatten([
    for package in local.source_packages : [
      for file in fileset(local.source_root, "${package}/*.go") : file if !endswith(file, "_test.go")
    ]
  ]))
}

data "archive_file" "source" {
  type             = "zip"
  output_path      = "${path.root}/.terraform/${var.project}-${var.name}.zip"
  output_file_mode = "0644" # the buildpack writes to go.mod

  dynamic "source" {
    for_each = toset(local.source_files)
    content {
      filename = source.key
      content  = file("${local.source_root}/${source.key}")
    }
  }
}

resource "google_storage_bucket" "source" {
  project = var.project
  # Bucket names are global and short, and may not hold every word that a project's id can.
  name                        = "${var.name}-source-${substr(sha256("${var.project}/${var.region}"), 0, 16)}"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true
  labels                      = local.labels
  depends_on                  = [time_sleep.apis]
}

resource "google_storage_bucket_object" "source" {
  bucket = google_storage_bucket.source.name
  name   = "${data.archive_file.source.output_sha256}.zip" # a function is rebuilt only when this changes
  source = data.archive_file.source.output_path
}

resource "google_artifact_registry_repository" "images" {
  project       = var.project
  location      = var.region
  repository_id = var.name
  format        = "DOCKER"
  labels        = local.labels
  depends_on    = [time_sleep.apis]

  cleanup_policies {
    id     = "replaced"
    action = "DELETE"
    condition {
      tag_state  = "UNTAGGED"
      older_than = "${30 * 24 * 3600}s"
    }
  }
}

# The default build account has no rights in a new organisation, and far too many in an old one.
resource "google_service_account" "build" {
  project     = var.project
  account_id  = "${var.name}-build"
  description = "Builds the functions."
  depends_on  = [time_sleep.apis]
}

resource "google_artifact_registry_repository_iam_member" "build" {
  project    = var.project
  location   = var.region
  repository = google_artifact_registry_repository.images.name
  role       = "roles/artifactregistry.writer"
  member     = google_service_account.build.member
}

resource "google_project_iam_member" "build_logs" {
  project = var.project
  role    = "roles/logging.logWriter"
  member  = google_service_account.build.member
}

# The build reads a copy of the archive, in a bucket that does not exist before the first function does.
resource "google_project_iam_member" "build_source" {
  project = var.project
  role    = "roles/storage.objectViewer"
  member  = google_service_account.build.member

  condition {
    title = "Function sources only"
    expression = join(" || ", [
      for prefix in ["gcf-v2-sources-", "gcf-v2-uploads-", "run-sources-"] : "resource.name.startsWith(\"projects/_/buckets/${prefix}\")"
    ])
  }
}
