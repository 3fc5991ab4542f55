mock_provider "archive" {}
mock_provider "time" {}
mock_provider "google" {
  source = "./tests/mocks"
}

variables {
  project              = "demo"
  region               = "asia-northeast1"
  allowed_spreadsheets = ["https://docs.google.com/spreadsheets/d/1reviews-0123456789abcdef/edit?gid=0#gid=0", "1orders_0123456789abcdefg"]
}

run "only_named_callers_get_in" {
  variables {
    invokers = ["group:support@example.com"]
  }

  assert {
    condition = { for grant in merge(google_cloud_run_service_iam_member.caller, { ingest = google_cloud_run_service_iam_member.ingest_caller }) : grant.service => "${grant.role} ${grant.member}" } == {
      rowcall-ingest-api = "roles/run.invoker serviceAccount:call-ingest@demo.invalid"
      rowcall-process    = "roles/run.invoker serviceAccount:call-process@demo.invalid"
      rowcall-writeback  = "roles/run.invoker serviceAccount:call-writeback@demo.invalid"
    }
    error_message = "Each function must have a caller of its own."
  }
  assert {
    condition     = [for grant in google_cloud_run_service_iam_member.invoker : "${grant.service} ${grant.role} ${grant.member}"] == ["rowcall-ingest-api roles/run.invoker group:support@example.com"]
    error_message = "Invokers may call ingest, and nothing else."
  }
  assert {
    condition     = alltrue([for function in concat(values(google_cloudfunctions2_function.function), [google_cloudfunctions2_function.ingest]) : function.service_config[0].ingress_settings == "ALLOW_INTERNAL_ONLY"])
    error_message = "Only ingest's service may be reached from the internet."
  }
  assert {
    condition = alltrue([for name, subscription in google_pubsub_subscription.push :
      subscription.push_config[0].oidc_token[0].service_account_email == "call-${name}@demo.invalid" &&
      subscription.push_config[0].oidc_token[0].audience == "https://${name}.invalid"
    ])
    error_message = "Each push must carry its caller's token, addressed to the service without a path."
  }
}

run "sheets_and_gemini_are_kept_apart" {
  assert {
    condition = { for name, function in google_cloudfunctions2_function.function : name => function.service_config[0].service_account_email } == {
      writeback = output.share_with
      process   = "gemini@demo.invalid"
    } && google_cloud_run_v2_service.ingest.template[0].service_account == output.share_with && output.share_with == "sheets@demo.invalid"
    error_message = "Ingest and writeback, and only they, must run as the account that sheets are shared with."
  }
  assert {
    condition     = google_project_iam_member.vertex[*].member == ["serviceAccount:gemini@demo.invalid"]
    error_message = "Only process may call Vertex AI."
  }
  assert {
    condition     = google_project_iam_member.vertex[0].role == google_project_iam_custom_role.vertex[0].name && google_project_iam_custom_role.vertex[0].permissions == toset(["aiplatform.endpoints.predict"])
    error_message = "Process may only ask Vertex AI for answers."
  }
  assert {
    condition     = alltrue([for grant in google_pubsub_topic_iam_member.publisher : grant.member == "serviceAccount:sheets@demo.invalid"])
    error_message = "Only ingest and writeback may publish to every topic."
  }
  assert {
    condition     = google_pubsub_topic_iam_member.waker.member == "serviceAccount:gemini@demo.invalid" && google_pubsub_topic_iam_member.waker.topic == "rowcall-wake"
    error_message = "Process may only wake writeback."
  }
}

run "grants_reach_no_further_than_the_deployment" {
  assert {
    condition     = alltrue([for grant in google_project_iam_member.ledger : one(grant.condition[*].expression) == "resource.name == \"projects/demo/databases/rowcall\""])
    error_message = "The functions may use their own database only."
  }
  assert {
    condition     = google_project_iam_member.build_source.role == "roles/storage.objectViewer" && strcontains(one(google_project_iam_member.build_source.condition[*].expression), "buckets/gcf-v2-sources-")
    error_message = "The build may read function sources, and no other bucket."
  }
  assert {
    condition     = alltrue([for function in concat(values(google_cloudfunctions2_function.function), [google_cloudfunctions2_function.ingest]) : function.build_config[0].service_account == "projects/demo/serviceAccounts/build@demo.invalid"])
    error_message = "Builds must run as the build account, named by its id."
  }
  assert {
    condition     = google_storage_bucket.source.public_access_prevention == "enforced" && google_storage_bucket.source.uniform_bucket_level_access
    error_message = "The source bucket must be private."
  }
  assert {
    condition     = alltrue([for topic in google_pubsub_topic.inbox : topic.message_storage_policy[0].allowed_persistence_regions == toset([var.region])])
    error_message = "Messages must be stored in the deployment's region."
  }
}

run "a_key_goes_by_name_to_process_alone" {
  variables {
    gemini_key_secret = { name = "gemini-key", version = 3 }
  }

  assert {
    condition = flatten([for name, function in google_cloudfunctions2_function.function : [
      for secret in function.service_config[0].secret_environment_variables : "${name} ${secret.key} ${secret.secret} ${secret.version}"
    ]]) == ["process GEMINI_API_KEY gemini-key 3"]
    error_message = "Process, and only process, must get the pinned version of the key."
  }
  assert {
    condition     = google_secret_manager_secret_iam_member.gemini_key[*].member == ["serviceAccount:gemini@demo.invalid"]
    error_message = "Only process may read the key."
  }
  assert {
    condition     = length(google_project_iam_member.vertex) == 0 && !contains(keys(local.environment.process), "GOOGLE_GENAI_USE_VERTEXAI")
    error_message = "With a key, Vertex AI must be neither allowed nor chosen."
  }
}

run "no_file_or_page_is_allowed_by_default" {
  assert {
    condition     = local.environment.ingest.ROWCALL_ALLOWED_FOLDERS == "{}" && !contains(keys(google_project_service.api), "drive")
    error_message = "With no folder, Drive must be neither allowed nor enabled."
  }
  assert {
    condition     = !contains(keys(google_cloudfunctions2_function.function["process"].service_config[0].environment_variables), "ROWCALL_ALLOWED_HOSTS")
    error_message = "Process may read no host unless it is given some."
  }
}

run "a_folder_is_allowed_for_its_own_spreadsheet" {
  variables {
    allowed_folders = {
      "https://docs.google.com/spreadsheets/d/1reviews-0123456789abcdef/edit" = ["https://drive.google.com/drive/u/1/folders/1photos-0123456789abcdef?usp=sharing"]
      "1reviews-0123456789abcdef"                                             = ["1photos-0123456789abcdef", "1scans_0123456789abcdefg"]
      "1orders_0123456789abcdefg"                                             = []
    }
    allowed_hosts = ["example.com", "*.example.org:8443"]
  }

  assert {
    condition = one([for env in google_cloud_run_v2_service.ingest.template[0].containers[0].env : env.value if env.name == "ROWCALL_ALLOWED_FOLDERS"]) == jsonencode({
      "1reviews-0123456789abcdef" = ["1photos-0123456789abcdef", "1scans_0123456789abcdefg"]
    })
    error_message = "Ingest must get each spreadsheet's folders, by id."
  }
  assert {
    condition     = google_cloudfunctions2_function.function["process"].service_config[0].environment_variables.ROWCALL_ALLOWED_HOSTS == "*.example.org:8443,example.com"
    error_message = "Process must get the hosts."
  }
  assert {
    condition     = google_project_service.api["drive"].service == "drive.googleapis.com"
    error_message = "Folders need Drive's API."
  }
  assert {
    condition     = output.share_folders_with == google_cloudfunctions2_function.function["process"].service_config[0].service_account_email && output.share_folders_with != output.share_with
    error_message = "Folders must be shared with process alone, which gets no spreadsheet."
  }
}

run "the_archive_holds_only_source" {
  assert {
    condition = alltrue([for file in data.archive_file.source.source :
      can(regex("^(go\\.mod|go\\.sum|function\\.go|internal/words/(en|ja)/\\w+\\.yaml|(functions|internal)/[a-z/]+/\\w+\\.go)$", file.filename)) && !endswith(file.filename, "_test.go")
    ])
    error_message = "The archive may hold only the module's files and Go source."
  }
  assert {
    condition     = contains(data.archive_file.source.source[*].filename, "internal/ledger/firestore/firestore.go")
    error_message = "The archive must hold the packages that the functions import."
  }
  assert {
    condition     = strcontains(google_storage_bucket_object.source.name, data.archive_file.source.output_sha256)
    error_message = "New code must have a new object name, or it is not deployed."
  }
}
