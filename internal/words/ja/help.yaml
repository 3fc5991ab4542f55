help.usage: "使い方:"
help.commands: "コマンド:"
help.flags: "フラグ:"
help.examples: "例:"
help.help: "{1} のヘルプを表示します"
help.version: "rowcall のバージョンを表示します"
help.completion: "シェルの入力補完スクリプトを出力します"
help.verbose: "各リクエストのログを、JSON で標準エラー出力に書きます"
help.root_short: "Google スプレッドシートのすべての行に Gemini のプロンプトを実行します"
help.root_long: |-
  rowcall は、Google スプレッドシート、CSV、Excel ファイルのすべての行に Gemini のプロンプトを実行し、
  回答を書き戻します。正しい行に、支払いは 1 回だけ、何も失わず、割り当ての許す限り速く。
help.root_example: |2-
    rowcall open              ブラウザでファイルを選び、ジョブを作って実行します
    rowcall demo              アカウントもキーもなしで、動きを確かめます
    rowcall run triage.yaml   回答が必要なすべての行に回答します

help.run_short: "回答が必要なすべての行に回答します"
help.run_long: |-
  run は、回答が必要なすべての行に、このパソコンで回答します。デプロイは要りません。何度実行しても
  安全で、費用がかかるのは新しい行だけです。複数のジョブは順番に実行します。

  スプレッドシートの rowcall タブにあるジョブは、ジョブファイルの代わりに、スプレッドシートと
  ジョブの名前で指定します。--remote を付けると、デプロイがそのジョブを実行します。

  Ctrl-C を押すと、新しい呼び出しをやめ、支払い済みの回答を書き込んでから終了します。

  終了ステータス:
    0  対象の行に、未処理もエラーもありません
    1  終了しましたが、"error:" の行があります
    2  実行できませんでした。費用も書き込みも発生していません
    3  途中で停止しました。同じコマンドで続きから再開できます
help.run_example: |2-
    rowcall run triage.yaml --limit 5    最初の 5 行で試します
    rowcall run triage.yaml              残りの行に回答します
    rowcall run triage.yaml --refresh    stale の回答も置き換えます
    rowcall run triage.yaml reply.yaml   ジョブを順番に実行します
    rowcall run --remote https://INGEST.run.app 'URL' triage
help.run_limit: "回答が必要な行のうち、最初の `N` 行にだけ回答します"
help.run_refresh: "回答の後に行かジョブが変わったものを置き換えます"
help.run_key: "ジョブのキー列が `VALUE` の行にだけ回答します。繰り返し指定できます"
help.run_out: "ファイルのジョブの回答を `FILE` に書き、元のファイルは変更しません。- なら標準出力に書きます"
help.run_json: "ジョブごとの結果を 1 行の JSON で出力します"
help.run_remote: "ingest 関数がこの `URL` にあるデプロイで実行します"

help.plan_short: "実行した場合の内容と費用を表示します"
help.plan_long: |-
  plan は、実行した場合の各行の扱い、最初のプロンプト、呼び出しの回数、費用、必要な予算、所要時間を表示します。
  費用はかからず、何も書き込まず、キーも要りません。

  回答が保存されるまで、費用は推定です。rowcall try で数件の回答を得ると正確になります。
help.plan_example: |2-
    rowcall plan triage.yaml
    rowcall plan triage.yaml --refresh   stale の回答も置き換える場合を見積もります
    rowcall plan triage.yaml reply.yaml  続けて実行するジョブを、列ができる前に見積もります
help.plan_limit: "回答が必要な行のうち、最初の `N` 行だけを見積もります"
help.plan_refresh: "stale の回答の置き換えも見積もります"
help.plan_json: "見積もりを JSON で出力します"
help.read_out: "run --out で `FILE` に書き出したコピーを読みます"

help.try_short: "シートに書き込まずに、無作為に選んだ行で試します"
help.try_long: |-
  try は、未回答または stale の行から無作為に選んで回答し、今の内容と並べて表示します。そのトークン数から
  全体の費用も見積もります。シートには何も書き込みません。
  回答は保存されるので、実行時に再び費用がかかることはありません。終了ステータスは run と同じです。
help.try_example: |2-
    rowcall try triage.yaml
    rowcall try triage.yaml --sample 50 --seed 2   行数を増やし、別の行で試します
help.try_json: "試した結果と見積もりを JSON で出力します"
help.sample: "`N` 行に回答します"
help.seed: "`NUMBER` が同じなら、同じ行が選ばれます"

help.status_short: "ジョブの最新の実行を表示します"
help.status_long: |-
  status は、シートを開かずに、台帳からジョブの最新の実行を表示します。--remote を付けるとデプロイに
  問い合わせます。その場合は、スプレッドシートと、その rowcall タブにあるジョブの名前を指定します。
help.status_remote: "デプロイの ingest 関数の `URL`"
help.status_out: "この `FILE` に書き出す実行を対象にします"
help.status_json: "実行の状況を JSON で出力します"
help.cancel_short: "ジョブの実行を中止します"
help.cancel_long: |-
  cancel は、ジョブの実行に新しい呼び出しをやめさせ、その状況を表示します。支払い済みの回答は書き込まれます。
  --remote を付ける場合は、スプレッドシートと、その rowcall タブにあるジョブの名前を指定します。

help.forget_short: "台帳にあるスプレッドシートの記録を削除します"
help.forget_long: |-
  forget は、スプレッドシートやファイルについて保存した回答、実行、費用の記録を台帳から削除します。
  シートは変更せず、done の行もそのままですが、シートにない回答には再び費用がかかります。
  実行が書き込んでいる間は使えません。

  --sheet で得た回答はジョブのために保存されるので、ジョブファイルを指定してください。そのジョブの sheet の記録も削除します。

  --project を付けると、アプリケーションのデフォルト認証情報で、デプロイの Firestore を対象にします。
help.forget_json: "削除した件数を JSON で出力します"
help.project: "デプロイの Google Cloud プロジェクトの `ID`"
help.database: "デプロイの Firestore データベースの名前（`NAME`）"

help.version_short: "バージョンを表示します"
help.version_json: "JSON で出力します"
