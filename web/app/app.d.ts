// The JSON of the app's server, and what the app's screens ask of each other.

interface Problem {
  /** What has to be connected before the call can work. */
  connect?: 'model' | 'sheets';
  /** The job whose file is not where it says. */
  relocate?: string;
}

type Target = {target: string, fresh?: boolean, sheet?: string} | {sample: true};

interface Recent {
  target: string;
  name: string;
  job: string;
  place: string;
  kind: 'file' | 'sheets';
  opened: string;
  missing: boolean;
}

interface FolderEntry {
  name: string;
  path: string;
  kind: 'folder' | 'csv' | 'workbook' | 'job';
  modified: string;
}

interface Folder {
  path: string;
  parent: string;
  crumbs: {name: string, path: string}[];
  places: {kind: string, name: string, path: string}[];
  entries: FolderEntry[];
  more: number;
}

/** A sheet that is open, with one of its jobs. */
interface Work {
  id: string;
  kind: 'file' | 'sheets' | 'sample';
  name: string;
  place: string;
  target: string;
  url?: string;
  tabs: string[];
  tab: string;
  job: {name: string, path: string, saved: boolean};
  jobs: {name: string, path: string}[];
  /** Set if the free tier's terms have yet to be shown, as for a key from the environment. */
  notice?: string;
}

interface TableColumn {
  name: string;
  letter: string;
  role: 'input' | 'output' | 'status' | 'other';
}

interface TableRow {
  row: number;
  /** Empty while there is no job. */
  state: string;
  cells: string[];
  error?: string;
}

/** Some of the rows that a filter lets through, and what is true of them all. */
interface TablePage {
  version: number;
  tab: string;
  columns: TableColumn[];
  total: number;
  counts: Record<string, number>;
  rows: TableRow[];
  running: boolean;
  problem?: Problem;
}

interface RowDetails {
  row: number;
  state: string;
  reason?: string;
  error?: string;
  cells: {column: string, value: string, role: TableColumn['role']}[];
  system?: string;
  prompt?: string;
  answer?: string;
  outputs?: {column: string, value: string, was?: string}[];
  usd?: number;
  input_tokens?: number;
  output_tokens?: number;
  model_version?: string;
  time?: string;
  asked?: boolean;
}

interface SampleCounts {
  triggers: number;
  sorts: number;
  paid: number;
  repeated: number;
  right: number;
  wrong: number;
}

type Provider = 'gemini' | 'vertex' | 'openai' | 'openai-compatible';

type Kept = 'keychain' | 'memory' | 'settings' | 'environment' | '';

interface Connection {
  keychain: boolean;
  models: {provider: Provider, connected: boolean, kept: Kept, url?: string}[];
  sheets: {connected: boolean, account: string, kept?: Kept};
}

/** What doctor found. */
interface Checked {
  healthy: boolean;
  checks: {name: string, outcome: 'ok' | 'failed' | 'skipped', detail: string}[];
}

/** A model that a job has to name in order to use it. */
interface ChosenModel {
  provider: Provider;
  model: string;
}

/** What the review can reach of the workspace. */
interface Workspace {
  work: Work;
  /** The state of the rows that the table shows, or '' for all. */
  filter(): string;
  /** Puts a screen in the place of the table and the panel. */
  cover(screen: Panel): void;
  /** Closes that screen, and brings the table and its counts up to date. */
  uncover(): Promise<void>;
}
