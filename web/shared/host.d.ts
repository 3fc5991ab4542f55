// What the editor and the run panel need of the page that shows them. The data is Go's JSON: the page only passes it on.

/** Every method of a host rejects with one of these. */
interface Problem {
  code: string;
  message: string;
  retry_at?: string;
}

/** A job's settings by key, each as the text of a cell in the rowcall tab. */
type Fields = Record<string, string>;

interface ListSource {
  tab?: string;
  sheet?: string;
  column: string;
  description?: string;
  near?: string;
}

interface Output {
  name: string;
  type: string;
  description?: string;
  required?: boolean;
  min?: string;
  max?: string;
  choices?: string[];
  meanings?: Record<string, string>;
  choices_from?: ListSource;
  multiple?: boolean;
  rows?: Output[];
  into?: string;
}

/** With no test, the column is one of the values. */
interface Condition {
  column: string;
  test?: string;
  values: string[];
}

/** The settings that hold YAML, as the form has them: job.Parts. */
interface Parts {
  outputs: Output[];
  where: Condition[];
  files: string[];
  group_by: string[];
  hosts: string[];
  price: {input: string, output: string};
  examples: Record<string, string>[];
}

/** A job as someone is writing it: job.Form. A part takes the place of its field. */
type Form = {fields: Fields} & Partial<Parts>;

/** A form, and the keys in which it differs from the saved job. Only those keys have parts, and only they are written. */
type Draft = Form & {edited: string[]};

interface Outline {
  title: string;
  header_row: number;
  first_row: number;
  status_column: number;
  columns: string[];
  /** The columns that a template should start from. */
  likely?: {text?: string, file?: string, language?: string};
}

/** What Go makes of a form: ingest.PreviewReply. A part is null if it can only be edited as text. */
type Preview = {[K in keyof Parts]: Parts[K] | null} & {
  cells: Fields,
  tab?: Outline,
  summaries?: Outline,
  problem?: Problem,
  options: {defaults: Fields, models: {name: string, input: number, output: number}[], max_rows: number},
};

interface Counts {
  rows: number;
  done: number;
  edited: number;
  stale: number;
  error: number;
  remaining: number;
  skipped?: Record<string, number>;
  outdated?: number;
  kept_out?: number;
  waiting?: number;
  withdrawn?: number;
}

/** What to run: these keys of api.Request. */
interface Order {
  refresh?: boolean;
  accept?: boolean;
  limit?: number;
  rows?: number[];
}

/** What one button would answer and cost. */
interface Offer {
  rows: number;
  usd: number;
  /** How long a run takes and what limits it, in the reader's language. */
  time?: string;
  order: Order;
}

/** A free count of the tab as it is now, or of some rows of it: preview.Quote. An offer with no rows is left out. */
interface Quote {
  model: string;
  budget: number;
  /** Whether the costs go by answers that were bought, or are a guess. */
  measured: boolean;
  grouped: boolean;
  counts: Counts;
  /** The rows that have no answer, or an error. */
  run?: Offer;
  /** The stale rows; with those of `run` too, if its rows outnumber counts.stale. */
  refresh?: Offer;
  try?: Offer;
  /** Those of `run` and the stale ones together. */
  whole?: Offer;
  /** The first few rows in error that no run would ask about again. */
  stuck?: {row: number, error: string}[];
}

interface Bounds {
  rows: number;
  /** Null if the job's cell is not a plain number. */
  budget: number | null;
}

/** ledger.Report */
interface Run {
  id: string;
  state: string;
  stop?: Problem;
  counts?: Counts;
  selected?: Counts;
  notes?: string[];
  items?: {added?: number, withdrawn?: number};
  error_causes?: {cause: string, rows: number, first_row: number}[];
  accepted?: {rows: number, left?: Record<string, number>};
  progress: {total: number, written: number, touched: boolean};
  usage: {calls: number, usd: number};
}

interface Status {
  run?: Run;
  /** Why the run is held up. */
  waiting?: string;
}

interface TriedCell {
  column: string;
  old: string;
  new?: string;
  items?: TriedCell[][];
}

interface TriedRow {
  row: number;
  members?: number;
  inputs: TriedCell[];
  outputs: TriedCell[];
  error?: string;
}

/** preview.Trial */
interface Trial {
  rows: TriedRow[] | null;
  run: Pick<Run, 'stop' | 'usage'>;
  plan?: {model: string, answer: {rows: number}, cost: {usd: number, measured: number, budget: number}} | null;
}

interface Opened {
  /** The saved job with this user's draft over it. `fields` has the name and, for a job file, the sheet. */
  draft: Draft;
  /** Whether the job has been saved, so that it can run. */
  live: boolean;
  /** The tabs that a job can run on; none for a CSV file. */
  tabs: string[];
  /** Those that can hold a list, hidden ones too. */
  listTabs: string[];
}

/** One job, which need not have been saved yet. */
interface Host {
  /** Where the job is kept: in a job file, or in the rowcall tab. */
  kind: 'file' | 'tab';
  /** The same for this job whenever the page is opened, and for no other. */
  id: string;
  /** The job's name, for the panels' titles. */
  name: string;

  open(): Promise<Opened>;
  /** Free. A fault in the job is the reply's `problem`, not a rejection. */
  preview(form: Form): Promise<Preview>;
  /** The headings of a tab or file that holds a list. */
  listColumns(source: {tab?: string, sheet?: string}): Promise<string[]>;
  /** Keeps the draft, whatever its faults, in place of the last. Runs do not see it. */
  keep(draft: Draft): Promise<void>;
  discard(): Promise<void>;
  /**
   * Checks the draft, writes its edited keys to the job and drops the draft. `name` may be among them.
   * Rejects with the code `conflict` if someone else has changed one of those keys meanwhile, unless `overwrite` is set.
   */
  publish(draft: Draft, overwrite: boolean): Promise<void>;
  try(form: Form): Promise<Trial>;
  /** Free, and never from a cache. With no form it counts the saved job. Rows are numbered from 1. */
  count(about: {form?: Form, rows?: number[]}): Promise<Quote>;
  /** The most that a run could answer and spend, if the job's tab is too tall to count. */
  bounds?(): Promise<Bounds | null>;

  run(order: Order): Promise<Status>;
  /** Has no run if the job has never run. */
  status(): Promise<Status>;
  cancel(): Promise<Status>;
  /** The rows that the user has selected. Rejects with `no_selection` if there are none. */
  selection?(): Promise<number[]>;
  /** Shows the next row in error, if there is one. */
  nextError?(): Promise<{row: number, status: string, number: number, count: number} | null>;
}

/** A screen of one column, from 300 px wide, which fills its parent's height and scrolls within it. */
interface Panel {
  node: HTMLElement;
  /** Stops its timers and keeps what is unsaved. Call it before taking the node away; it rejects if the draft could not be kept. */
  close(): Promise<void>;
}

interface EditorEvents {
  /** Adds a back button. */
  back?(): unknown;
  /** The job was saved under this name, or its draft dropped. The panel has closed itself. */
  done(outcome: 'published' | 'discarded', name: string): unknown;
  /** The editor has a new preview, perhaps of another tab. */
  previewed?(preview: Preview): void;
}

interface RunEvents {
  back?(): unknown;
  edit(): unknown;
  /** Called with every report, so also when a run starts or ends. */
  reported?(run: Run | undefined): unknown;
  /** A line on what the job does. */
  about?: string;
  /** The page's own controls, which go below the panel's. */
  extra?: Node[];
}

type Child = Node | string | false | null | undefined;
