# Each function has one topic. Its subscription is our own, because Eventarc's has a fixed ack deadline.
resource "google_pubsub_topic" "inbox" {
  for_each = local.functions

  project    = var.project
  name       = local.topics[each.value.topic]
  labels     = local.labels
  depends_on = [time_sleep.apis]

  message_storage_policy {
    allowed_persistence_regions = [var.region] # a row job holds its prompt
  }
}

resource "google_pubsub_topic_iam_member" "publisher" {
  for_each = google_pubsub_topic.inbox

  project = var.project
  topic   = each.value.name
  role    = "roles/pubsub.publisher"
  member  = google_service_account.runtime["sheets"].member
}

# Process wakes a writeback that rests. It may send nothing else, so that it cannot give itself work.
resource "google_pubsub_topic_iam_member" "waker" {
  project = var.project
  topic   = google_pubsub_topic.inbox["writeback"].name
  role    = "roles/pubsub.publisher"
  member  = google_service_account.runtime[local.process.account].member
}

# Messages are hints, and the sweep makes up for any that is lost. So they
# are kept for as short a time as Pub/Sub allows, with no dead-letter topic.
resource "google_pubsub_subscription" "push" {
  for_each = local.functions

  project                    = var.project
  name                       = google_pubsub_topic.inbox[each.key].name
  topic                      = google_pubsub_topic.inbox[each.key].id
  ack_deadline_seconds       = local.ack_deadline_seconds
  message_retention_duration = "600s"
  labels                     = local.labels

  push_config {
    push_endpoint = "${local.services[each.key].uri}${each.value.path}"

    oidc_token {
      service_account_email = google_service_account.caller[each.key].email
      audience              = local.services[each.key].uri
    }
  }

  # Only Cloud Run refuses a push, as when an instance is starting. A ticket is good for a minute.
  retry_policy {
    minimum_backoff = "2s"
    maximum_backoff = "20s"
  }

  expiration_policy {
    ttl = "" # or a month without a run would delete the subscription
  }

  depends_on = [google_cloud_run_service_iam_member.caller, google_cloud_run_service_iam_member.ingest_caller]
}
