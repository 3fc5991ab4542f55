openapi: 3.1.0
info:
  title: rowcall ingest
  version: "1"
  summary: Start, watch, cancel, preview and try the jobs that a spreadsheet keeps in its rowcall tab.
  description: |
    A request to /run, /status or /cancel names a spreadsheet and a job, never a prompt. Its reply holds
    no row's inputs or answers, though a problem's message may quote a heading, a key or a part of the job.
    /jobs, /preview and /try return cells, so they take a `proof` that the caller can edit the spreadsheet.

    Messages and notes are in English or Japanese, by `Accept-Language` or else by the deployment's `language`.
    With `Rowcall-Client: sidebar`, their advice is for someone who edits the job in the sidebar's form.
    A run words its rows' errors by these headers too, as its latest trigger with either gave them.

    Cloud Run checks the caller first, and its own refusals (401 and 403) are not JSON.
    Any other path or method gets a 404 with the code `not_found`.
  license: {name: Apache 2.0, identifier: Apache-2.0}
servers:
  - url: https://{host}
    variables:
      host: {default: ingest.invalid, description: The host in Terraform's output ingest_url.}
security:
  - identityToken: []

paths:
  /run:
    post:
      operationId: run
      summary: Start a run, or join the job's open one
      description: |
        Checks the job and the sheet first, so a refusal has spent and written nothing.
        Sending a request twice pays once; with `redo`, that takes a `request_id`.
      requestBody: {$ref: "#/components/requestBodies/Request"}
      responses:
        "200": {$ref: "#/components/responses/Reply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /status:
    post:
      operationId: status
      summary: Report on the job's latest run
      description: Uses only `spreadsheet` and `job`, and none of the Sheets quota.
      requestBody: {$ref: "#/components/requestBodies/Request"}
      responses:
        "200": {$ref: "#/components/responses/Reply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /cancel:
    post:
      operationId: cancel
      summary: Stop the job's run
      description: |
        Uses only `spreadsheet` and `job`. Answers that have been paid for are still
        written, and a run that has ended stays as it is.
      requestBody: {$ref: "#/components/requestBodies/Request"}
      responses:
        "200": {$ref: "#/components/responses/Reply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /jobs:
    post:
      operationId: jobs
      summary: List the jobs in the rowcall tab
      description: |
        Jobs with faults are listed too.
      requestBody: {$ref: "#/components/requestBodies/JobsRequest"}
      responses:
        "200": {$ref: "#/components/responses/JobsReply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /preview:
    post:
      operationId: preview
      summary: Check a job, and outline its tab
      description: |
        Reads only the top of the tab. A job that is unfinished or wrong gets a 200 with a `problem`.
      requestBody: {$ref: "#/components/requestBodies/DraftRequest"}
      responses:
        "200": {$ref: "#/components/responses/PreviewReply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /try:
    post:
      operationId: try
      summary: Answer five rows, and project the cost of the rest
      description: |
        Draws from the rows that are unanswered or stale, in a tab of up to 100,000 rows, and writes nothing.
        It keeps to the job's budget and the daily one. After 35 seconds it stops with `unavailable` in
        `run.stop`, and waits 10 more for calls in flight. A repeat draws the same rows, and a repeat or a run gets their answers free.
      requestBody: {$ref: "#/components/requestBodies/DraftRequest"}
      responses:
        "200": {$ref: "#/components/responses/Trial"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /count:
    post:
      operationId: count
      summary: Count the rows that a run, a refresh or a try would answer, and price them
      description: |
        Free. Reads the whole of a tab of up to 100,000 rows. Each offer's `order` holds the keys to send to /run.
      requestBody: {$ref: "#/components/requestBodies/DraftRequest"}
      responses:
        "200": {$ref: "#/components/responses/Quote"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /sweep:
    post:
      operationId: sweep
      summary: Resume paused runs and wake quiet ones
      description: For Cloud Scheduler, which calls it each minute. Only the deployment's own account may.
      responses:
        "200": {$ref: "#/components/responses/Reply"}
        "400": {$ref: "#/components/responses/Invalid"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /topup:
    post:
      operationId: topUp
      summary: Give out more of a run's rows
      description: For rowcall's own Pub/Sub push subscription. Only the deployment's own account may call it.
      responses:
        "204": {description: "Whatever came of it, since a refusal would slow the subscription."}
        "403": {$ref: "#/components/responses/Forbidden"}

components:
  securitySchemes:
    identityToken:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: |
        A Google identity token of one of Terraform's `invokers`. Its audience is `ingest_url`
        or one of `audiences`.

  requestBodies:
    Request:
      required: true
      description: At most 1 MiB.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Request"}
          examples:
            all: {value: {spreadsheet: SPREADSHEET_ID, job: triage}}
            firstRows: {value: {spreadsheet: SPREADSHEET_ID, job: triage, limit: 10, refresh: true}}
            selection: {value: {spreadsheet: SPREADSHEET_ID, job: triage, rows: [2, 3]}}
            oneRowNow: {value: {spreadsheet: SPREADSHEET_ID, job: triage, keys: [A-17], wait: true, redo: true, request_id: press-42}}
    JobsRequest:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/JobsRequest"}
    DraftRequest:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/DraftRequest"}

  responses:
    JobsReply:
      description: The jobs.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/JobsReply"}
    PreviewReply:
      description: What rowcall makes of the job.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/PreviewReply"}
    Quote:
      description: The count.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Quote"}
    Trial:
      description: What `rowcall try --json` prints.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Trial"}
    Reply:
      description: The request was taken. A run that stops early says why in `run.stop`.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Reply"}
    Invalid:
      description: Any code not named under another status, most often `bad_request`, `bad_job` or `bad_sheet`.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Forbidden:
      description: "`not_allowed`, `no_proof`, or `not_shared`, whose message has the address to share with."
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    NotFound:
      description: "`not_found`: there is no such spreadsheet, tab, job, key or run."
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Busy:
      description: "`busy`: the run holds as many requests as it can. Send this one again."
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Unavailable:
      description: "`unavailable`: send the request again."
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}

  schemas:
    Request:
      type: object
      additionalProperties: false
      required: [spreadsheet, job]
      properties:
        spreadsheet: {type: string, description: Its URL or id.}
        job: {type: string, description: "A name in the rowcall tab, in any case or width."}
        limit:
          type: integer
          minimum: 0
          description: Answer only the first so many rows that need it; 0 is all. Not with `keys` or `rows`.
        refresh: {type: boolean, description: Replace stale answers too.}
        accept:
          type: boolean
          description: |
            Buy nothing, and mark stale answers as current: of all rows, or of `keys` or `rows`. Not with `limit`,
            `refresh` or `redo`. While another run of the job is open, the refusal is `busy`.
        keys:
          type: array
          items: {type: string}
          minItems: 1
          maxItems: 1000
          uniqueItems: true
          description: |
            Values of the job's key column, as the sheet shows them; case counts. Only these rows
            are run, ahead of any others. Each key must be in exactly one row.
        rows:
          type: array
          items: {type: integer, minimum: 1}
          minItems: 1
          maxItems: 1000
          description: Row numbers, in place of `keys`, for a selection that someone has just made.
        redo: {type: boolean, description: Buy new answers for the rows in `keys` and replace their outputs.}
        wait: {type: boolean, description: "Hold the reply until the rows are written, for up to 25 seconds."}
        request_id:
          type: string
          description: A request that repeats one of the job's last 1,000 ids starts nothing, whatever else it says.

    Reply:
      type: object
      properties:
        run:
          $ref: "#/components/schemas/Run"
          description: Absent when the named rows need nothing.
        rows:
          type: array
          items: {$ref: "#/components/schemas/RowStatus"}
          description: One for each of `keys` or `rows`, in order.

    RowStatus:
      type: object
      required: [row, status]
      properties:
        key: {type: string, description: As the request gave it.}
        row: {type: integer, description: From 1.}
        status:
          type: string
          enum: [queued, done, edited, stale, error, skipped, waiting, remaining, withdrawn]
          description: A row that is `remaining` needs an answer and has none on its way. One that is `waiting` needs another job's answer first.
        reason: {$ref: "#/components/schemas/SkipReason"}

    SkipReason:
      type: string
      enum: [typed_skip, blank_inputs, already_filled, where, merged_cells, not_data, typed_status, not_a_group]

    Provider:
      type: string
      description: Where the rows go.
      enum: [gemini, vertex, openai, openai-compatible]

    Run:
      type: object
      required: [id, job, state, started, progress, usage]
      properties:
        id: {type: string, description: A paused run takes a new one when it resumes.}
        job: {type: string}
        state:
          type: string
          enum: [running, stopping, paused, stopped, complete]
          description: A `paused` run resumes by itself at `stop.retry_at`; a `stopped` one waits for a request.
        stop: {$ref: "#/components/schemas/Problem"}
        started: {type: string, format: date-time}
        ended: {type: string, format: date-time}
        progress: {$ref: "#/components/schemas/Progress"}
        counts:
          $ref: "#/components/schemas/Counts"
          description: |
            The whole tab's rows, whichever the run is for. A run for `keys` does not read all of a
            tab of over 5,000 rows: it keeps the last count of the same job, or has none.
        selected:
          $ref: "#/components/schemas/Counts"
          description: In a run for `keys` or `rows` only, those that it has dealt with.
        error_causes:
          type: array
          maxItems: 5
          description: The commonest causes among the errors of `counts`, those of earlier runs included, commonest first.
          items:
            type: object
            required: [cause, rows, first_row]
            properties:
              cause: {type: string, description: "In the caller's language. Where the status quotes a cell or Gemini, this has `…`."}
              rows: {type: integer}
              first_row: {type: integer, description: From 1.}
        items:
          type: object
          description: The rows that this run has added to the targets of outputs with `rows`, and those that it has withdrawn.
          required: [added, withdrawn]
          properties:
            added: {type: integer}
            withdrawn: {type: integer}
        accepted: {$ref: "#/components/schemas/Acceptance"}
        notes: {type: array, items: {type: string}, description: "What the job's owner should know. A note may name a cell, and never quotes one."}
        usage: {$ref: "#/components/schemas/Usage"}
        provider: {$ref: "#/components/schemas/Provider"}
        location: {type: string, description: "Of Vertex AI, or a compatible server's host."}
        model_versions: {type: array, items: {type: string}, description: Those that have answered in this run.}
        earlier_model_versions: {type: array, items: {type: string}, description: Those of the job's last run that paid for anything.}

    Acceptance:
      type: object
      required: [rows]
      properties:
        rows: {type: integer, description: The stale rows that were marked as current.}
        left:
          type: object
          description: The others, by reason.
          propertyNames: {enum: [inputs_changed, inputs_unknown, unfit, typed_status]}
          additionalProperties: {type: integer}

    Progress:
      type: object
      required: [total, written, touched]
      properties:
        total: {type: integer, description: The rows that the run has set out to answer.}
        written: {type: integer, description: Answers and errors alike.}
        touched: {type: boolean, description: "Whether the run has changed the sheet at all. For a try, whether it has asked anything."}

    Counts:
      type: object
      description: "`rows` is the sum of `done`, `edited`, `stale`, `error`, `skipped`, `waiting`, `withdrawn` and `remaining`."
      required: [rows, done, edited, stale, error, remaining]
      properties:
        rows: {type: integer}
        done: {type: integer}
        edited: {type: integer}
        stale: {type: integer}
        error: {type: integer}
        skipped:
          type: object
          propertyNames: {$ref: "#/components/schemas/SkipReason"}
          additionalProperties: {type: integer}
        waiting: {type: integer, description: Rows that need a cell which another job has yet to fill.}
        withdrawn: {type: integer, description: Groups that have no rows left.}
        remaining: {type: integer}
        outdated: {type: integer, description: "Of `edited`, the rows that have changed since, and hold nothing for a refresh to replace."}
        kept_out: {type: integer, description: "Answers, not rows: those that a filled cell kept out of the sheet."}

    Usage:
      type: object
      required: [calls, input_tokens, output_tokens, usd, in_doubt, in_doubt_usd]
      properties:
        calls: {type: integer, description: Paid calls. An answer that was already in the ledger is not one.}
        input_tokens: {type: integer}
        output_tokens: {type: integer, description: Thinking included.}
        usd: {type: number}
        in_doubt: {type: integer, description: Calls whose replies were lost. Each may have been billed.}
        in_doubt_usd: {type: number, description: The most that those can have cost.}

    Proof:
      type: string
      description: |
        The time in Unix seconds, a dot, and a random secret of 32 characters or more. It is good for an hour.
        First write the SHA-256 of the spreadsheet's id, a space and the proof, in lower-case hex, in a cell of
        A1:A200 of the tab `rowcall access`. Without that the refusal is `no_proof`.

    Fields:
      type: object
      description: A job's cells, by key.
      additionalProperties: {type: string}

    JobsRequest:
      type: object
      additionalProperties: false
      required: [spreadsheet, proof]
      properties:
        spreadsheet: {type: string, description: "Its URL or id."}
        proof: {$ref: "#/components/schemas/Proof"}
        names: {type: array, items: {type: string}, description: "Names to be told the ids of."}

    DraftRequest:
      type: object
      additionalProperties: false
      required: [spreadsheet, proof, job]
      properties:
        spreadsheet: {type: string, description: "Its URL or id."}
        proof: {$ref: "#/components/schemas/Proof"}
        job: {type: string, description: "Its name."}
        fields: {$ref: "#/components/schemas/Fields", description: "All of the job's. Without them, the job in the rowcall tab is meant."}
        outputs: {type: array, items: {$ref: "#/components/schemas/Output"}, description: "In place of those in `fields`."}
        where: {type: array, items: {$ref: "#/components/schemas/Condition"}, description: "In place of that in `fields`."}
        files: {type: array, items: {type: string}, description: "In place of that in `fields`. An empty list sends links as text."}
        group_by: {type: array, items: {type: string}, description: "In place of that in `fields`. An empty list makes one group."}
        hosts: {type: array, items: {type: string}, description: "In place of that in `fields`. A job here may name none."}
        price: {$ref: "#/components/schemas/FormPrice", description: "In place of that in `fields`."}
        examples: {type: array, items: {$ref: "#/components/schemas/FormExample"}, description: "In place of those in `fields`."}
        rows: {type: array, items: {type: integer}, description: "For /count: only these rows, from 1."}

    FormPrice:
      type: object
      required: [input, output]
      properties:
        input: {type: string}
        output: {type: string}

    FormExample:
      type: object
      description: The text of each input and output, by column.
      additionalProperties: {type: string}

    Output:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string, description: "text, number, integer, date, boolean, choice or rows."}
        description: {type: string}
        required: {type: boolean}
        min: {type: string, description: "A number, or a day as 2027-03-01."}
        max: {type: string}
        choices: {type: array, items: {type: string}}
        meanings: {type: object, additionalProperties: {type: string}, description: "The descriptions of some of `choices`."}
        choices_from: {$ref: "#/components/schemas/ListSource"}
        multiple: {type: boolean}
        rows: {type: array, items: {$ref: "#/components/schemas/Output"}, description: "The fields of each item."}
        into: {type: string, description: "The items' tab."}

    ListSource:
      type: object
      required: [column]
      properties:
        tab: {type: string}
        column: {type: string}
        description: {type: string, description: "The column of descriptions."}
        near: {type: string, description: "A column of the job's own tab."}
        sheet: {type: string, description: "Refused: a job here reads only its own spreadsheet."}
        id: {type: string, description: "Ignored: the list is always read from its tab."}

    Condition:
      type: object
      required: [column, values]
      properties:
        column: {type: string}
        test: {type: string, description: "not, contains, lt, lte, gt or gte. Without it, the column must hold one of the values."}
        values: {type: array, items: {type: string}, description: "One, for lt, lte, gt and gte. An empty text means blank."}

    JobsReply:
      type: object
      required: [tab, header_row, keys, jobs, ids]
      properties:
        tab: {type: string, description: "The rowcall tab's title; empty if there is none."}
        header_row: {type: integer, description: "From 1; 0 if there is none."}
        keys: {type: array, items: {type: string}, description: "The key of each column; empty for none."}
        jobs: {type: array, items: {$ref: "#/components/schemas/Listed"}}
        ids: {type: array, items: {type: string}, description: "One for each of `names`."}

    Listed:
      type: object
      required: [row, id, fields]
      properties:
        row: {type: integer, description: "From 1."}
        id: {type: string, description: "The same for every spelling of its name."}
        fields: {$ref: "#/components/schemas/Fields"}

    PreviewReply:
      type: object
      required: [outputs, outputs_cell, where, where_cell, files, files_cell, group_by, group_by_cell, hosts, price, examples, cells, options]
      properties:
        outputs: {type: array, items: {$ref: "#/components/schemas/Output"}, description: "Or null, if a form of one-line fields would lose some of the cell."}
        outputs_cell: {type: string, description: "The outputs as YAML."}
        where: {type: array, items: {$ref: "#/components/schemas/Condition"}, description: "Or null, as for `outputs`."}
        where_cell: {type: string, description: "The conditions as YAML."}
        files: {type: array, items: {type: string}, description: "Or null, as for `outputs`. Empty for an empty cell too."}
        files_cell: {type: string}
        group_by: {type: array, items: {type: string}, description: "As for `files`."}
        group_by_cell: {type: string}
        hosts: {type: array, items: {type: string}, description: "As for `files`."}
        price: {$ref: "#/components/schemas/FormPrice", description: "Or null, as for `outputs`."}
        examples: {type: array, items: {$ref: "#/components/schemas/FormExample"}, description: "Or null, as for `outputs`."}
        cells: {$ref: "#/components/schemas/Fields", description: "The text of every key, as it would be published."}
        options:
          type: object
          required: [defaults, models, max_rows]
          properties:
            max_rows: {type: integer, description: "The most rows of a tab, blank ones included, that /count and /try read."}
            defaults: {$ref: "#/components/schemas/Fields"}
            models:
              type: array
              description: Those with a built-in price, in US dollars a million tokens.
              items:
                type: object
                required: [name, input, output]
                properties: {name: {type: string}, input: {type: number}, output: {type: number}}
        tab: {$ref: "#/components/schemas/Outline", description: "Absent if the tab is not found."}
        summaries: {$ref: "#/components/schemas/Outline", description: "For a job with `group_by`, the tab that has its statuses, even before a run makes it."}
        problem: {$ref: "#/components/schemas/Problem", description: "Why /run would refuse the job."}

    Outline:
      type: object
      required: [id, title, header_row, first_row, status_column, columns, likely]
      properties:
        id: {type: integer}
        title: {type: string}
        header_row: {type: integer, description: "From 1. A guess until the prompt names columns that are there."}
        first_row: {type: integer, description: "From 1."}
        status_column: {type: integer, description: "From 1; 0 until it is added."}
        columns: {type: array, items: {type: string}, description: "The headings, but for the job's status and receipt."}
        likely:
          type: object
          description: The columns that seem to hold the most text and files, and whether that text seems to be in ja or en.
          properties: {text: {type: string}, file: {type: string}, language: {type: string}}

    Quote:
      type: object
      required: [model, budget, measured, grouped, counts]
      properties:
        model: {type: string}
        budget: {type: number}
        measured: {type: boolean, description: "Whether the costs go by stored answers, or are a guess."}
        grouped: {type: boolean}
        counts: {$ref: "#/components/schemas/Counts"}
        stuck:
          type: array
          description: The first three rows in error that no run would ask about again.
          items:
            type: object
            required: [row, error]
            properties: {row: {type: integer}, error: {type: string}}
        run: {$ref: "#/components/schemas/Offer", description: "The rows with no answer, or an error that may pass. An offer with no rows is absent."}
        refresh: {$ref: "#/components/schemas/Offer", description: "The stale rows; as `whole` if they are groups, or over 1,000."}
        try: {$ref: "#/components/schemas/Offer", description: "What /try would answer."}
        whole: {$ref: "#/components/schemas/Offer", description: "The rows of `run`, and the stale ones."}

    Offer:
      type: object
      required: [rows, usd, order]
      properties:
        rows: {type: integer}
        usd: {type: number}
        time: {type: string, description: "How long a run should take and what limits it, in the caller's language."}
        order:
          type: object
          properties: {refresh: {type: boolean}, limit: {type: integer}, rows: {type: array, items: {type: integer}}}

    Trial:
      type: object
      required: [sample, pool, rows, run, stale, plan]
      properties:
        sample: {$ref: "#/components/schemas/Sample"}
        pool: {type: integer, description: "The rows that the sample was drawn from."}
        rows: {type: array, items: {$ref: "#/components/schemas/TriedRow"}}
        run: {$ref: "#/components/schemas/Run", description: "The try's own. It never resumes."}
        stale: {type: integer, description: "The rows of the plan that only a refresh answers."}
        plan: {$ref: "#/components/schemas/Plan", description: "Of a run with `refresh`, after this try."}
        before_run: {type: string, description: "What a copy of another job must change before it can run."}

    Sample:
      type: object
      required: [size, seed]
      properties:
        size: {type: integer}
        seed: {type: integer}

    TriedRow:
      type: object
      required: [row, inputs, outputs]
      properties:
        row: {type: integer, description: "From 1."}
        key: {type: string}
        members: {type: integer, description: "For a group, its number of rows. Its `inputs` are then its `group_by` values."}
        inputs: {type: array, items: {$ref: "#/components/schemas/Value"}}
        outputs: {type: array, items: {$ref: "#/components/schemas/Value"}}
        error: {type: string}

    Value:
      type: object
      required: [column, old]
      properties:
        column: {type: string}
        old: {type: string, description: "What the sheet holds."}
        new: {type: string, description: "The answer, if there is one."}
        kept: {type: boolean, description: "A run would fill only the row's other cells, so `new` is `old`."}
        items: {type: array, items: {type: array, items: {$ref: "#/components/schemas/Value"}}, description: "For an output with `rows`, each item's fields."}

    Plan:
      type: object
      required: [job, model, tab, answer, others, cost]
      properties:
        items:
          type: array
          description: Where the items of each output with `rows` would go.
          items:
            type: object
            required: [output, into]
            properties:
              output: {type: string}
              into: {type: string}
              new: {type: boolean, description: A run would make the tab.}
        job: {type: string}
        model: {type: string}
        provider: {$ref: "#/components/schemas/Provider"}
        location: {type: string, description: "Of Vertex AI, or a compatible server's host."}
        tab: {type: string}
        answer: {$ref: "#/components/schemas/PlannedRows"}
        others: {$ref: "#/components/schemas/Counts", description: "The rows that get no answer."}
        first_prompt: {$ref: "#/components/schemas/Prompt"}
        cost: {$ref: "#/components/schemas/Cost"}
        time: {$ref: "#/components/schemas/Time"}
        sheets_requests: {$ref: "#/components/schemas/SheetsRequests"}
        notes: {type: array, items: {type: string}, description: "On the rows that `where` leaves out."}

    PlannedRows:
      type: object
      required: [rows, calls, repeats, stored, replaced, retried]
      properties:
        rows: {type: integer, description: "The sum of `calls`, `repeats` and `stored`."}
        calls: {type: integer}
        repeats: {type: integer}
        stored: {type: integer}
        replaced: {type: integer}
        added: {type: integer, description: "The rows that keep their answer, and get only their empty cells filled."}
        retried: {type: integer}

    Prompt:
      type: object
      required: [row, prompt]
      properties:
        row: {type: integer}
        system: {type: string}
        prompt: {type: string}
        examples: {type: integer}

    Cost:
      type: object
      required: [measured, input_tokens, output_tokens, usd, worst_usd, budget, budget_needed, reserved_usd, calls_at_once, price]
      properties:
        measured: {type: integer, description: "The stored answers that it goes by; with none it is a guess."}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        usd: {type: number}
        worst_usd: {type: number}
        budget: {type: number}
        budget_needed: {type: number}
        reserved_usd: {type: number}
        calls_at_once: {type: integer}
        files: {type: boolean, description: "The job reads files, so even `worst_usd` is an estimate."}
        price: {$ref: "#/components/schemas/Price"}
        coming_price: {$ref: "#/components/schemas/Price"}

    Price:
      type: object
      required: [input, output]
      properties:
        input: {type: number, description: "US dollars a million tokens."}
        output: {type: number}

    Time:
      type: object
      description: How long the run should take. A plan has none if there is nothing to do, or no budget for one call.
      required: [seconds, limit, call_seconds, measured]
      properties:
        seconds: {type: number}
        limit: {type: string, enum: [call, window, budget, sheets, server, last_run]}
        stops_after: {type: integer, description: "The calls after which the budget stops the run. `seconds` is until then."}
        call_seconds: {type: number}
        measured: {type: integer, description: "The stored answers that `call_seconds` goes by. With none it is assumed."}
        flex: {type: boolean}
        calls_at_once: {type: integer, description: "Under `window` and `budget`."}
        calls_per_minute: {type: number, description: "Under `server` and `last_run`."}
        if_quota:
          type: object
          description: The time under an example of a quota, while the provider's has not been seen.
          required: [calls_per_minute, seconds]
          properties: {calls_per_minute: {type: integer}, seconds: {type: number}}

    SheetsRequests:
      type: object
      required: [about, per_minute]
      properties:
        about: {type: integer}
        per_minute: {type: integer}

    Refusal:
      type: object
      required: [error]
      properties:
        error: {$ref: "#/components/schemas/Problem"}

    Problem:
      type: object
      required: [code, message]
      properties:
        code:
          type: string
          description: Stable, unlike the message.
          enum:
            - bad_request
            - bad_job
            - bad_sheet
            - not_found
            - not_shared
            - credentials
            - bad_model
            - billing
            - not_allowed
            - no_proof
            - budget
            - daily_budget
            - daily_quota
            - unavailable
            - busy
            - bad_ledger
            - unsettled
            - cancelled
            - newer_version
        message: {type: string, description: "The cause and the fix, in the caller's language."}
        retry_at: {type: string, format: date-time, description: When the problem should have passed by itself.}
