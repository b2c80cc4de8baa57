// The JSON of the server's API, as vizserver/internal/model/api defines it. Times are milliseconds since the epoch.

type Millis = number | null;
type StepStatus = 'running' | 'waiting' | 'pass' | 'fail' | 'done' | 'error' | 'interrupted';
type NodeStatus = StepStatus | 'retry' | 'pending' | 'skipped';
type RunStatus = 'running' | 'completed' | 'failed' | 'stopped' | 'interrupted' | 'preview';
type Counts = Partial<Record<StepStatus, number>>;
type Attention = 'waiting' | 'error' | 'fail' | 'quiet' | 'restarted';

interface Tokens {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

interface Summary {
  id: string;
  name: string;
  status: RunStatus;
  outcome: NodeStatus;
  cause?: string;
  verdict?: string;
  source: 'claude' | 'posted';
  project: string;
  session_id: string;
  started_at: Millis;
  ended_at: Millis;
  counts: Counts;
  tokens: Tokens | null;
  phase?: string;
  phase_number?: number;
  phase_count?: number;
  revision?: number;
}

interface RunPage {
  runs: Summary[];
  next: string | null;
}

interface Finding {
  code: string;
  line?: number;
  message: string;
}

interface Phase {
  title: string;
  counts: Counts;
  tokens: Tokens | null;
}

interface Head extends Summary {
  description?: string;
  waiting?: string;
  controls?: boolean;
  problems?: string[];
  phases: Phase[];
  models: { model: string; tokens: Tokens }[];
  tokens_per_minute: number;
  graph_source: 'config' | 'script' | 'linear';
  graph_note?: string;
  graph_file?: string;
  findings?: Finding[];
}

interface Run extends Head {
  graph: Graph;
  steps: Step[];
  actions: Action[];
}

type ActionKind = 'note' | 'stop' | 'gate' | 'ungate' | 'approve' | 'refuse';

interface ActionRequest {
  kind: ActionKind;
  agent_id?: string;
  node?: string;
  text?: string;
}

interface Action extends ActionRequest {
  index: number;
  at: Millis;
  delivery?: 'queued' | 'delivered' | 'too_late';
  reached?: number;
  delivered_at?: Millis;
}

interface Attempt {
  agent_id: string;
  status: StepStatus;
  cause?: string;
  started_at: Millis;
  ended_at: Millis;
}

interface Step extends Attempt {
  index: number;
  label: string;
  phase: string;
  node: string;
  verdict: string;
  attention?: Attention;
  attempts: number;
  round: number;
  slice?: string;
  superseded?: boolean;
  replaced?: boolean;
  held?: boolean;
  cached?: boolean;
  model?: string;
  tokens: Tokens | null;
  queued_at?: Millis;
  active_at?: Millis;
  tool?: { name: string; input: string; since: Millis };
  earlier?: Attempt[];
}

interface Graph {
  shape: string;
  entry: string;
  groups: Group[];
  nodes: GraphNode[];
  edges: Edge[];
  slices?: string[];
}

interface Group {
  id: string;
  label: string;
  detail?: string;
  parent?: string;
  workflow?: string;
}

interface GraphNode {
  id: string;
  label: string;
  kind: 'agent' | 'workflow' | 'branch' | 'fork' | 'join' | 'terminal';
  group?: string;
  line: number;
  call_line?: number;
  terminal: boolean;
  fan_out?: boolean;
  over?: string;
  expected?: number;
  gate?: boolean;
  looped?: boolean;
  max_rounds?: number;
  status: NodeStatus;
  round?: number;
  counts?: Counts;
  tally?: { word: string; count: number }[];
  tokens?: Tokens;
  history?: { at: Millis; status: NodeStatus; round?: number }[];
}

interface Edge {
  id: string;
  from: string;
  to: string;
  label?: string;
  back?: boolean;
  taken: boolean;
  taken_at?: Millis;
}

interface Patch {
  head: Head;
  steps?: Step[];
  actions?: Action[];
  nodes?: GraphNode[];
  edges?: Edge[];
  slices?: string[];
}

interface Details {
  script: string;
  script_path?: string;
  args?: unknown;
  result?: unknown;
  result_cut?: boolean;
  error?: string;
  error_line?: number;
  logs: string[] | null;
  resume?: string;
}

interface StepDetails {
  step: Step;
  prompt: string;
  result?: unknown;
  result_cut?: boolean;
  worktree?: string;
  agent_type?: string;
}

interface Transcript {
  entries: Entry[];
  before: string | null;
  after: string;
  more: boolean;
}

interface Entry {
  id: string;
  kind: 'prompt' | 'user' | 'text' | 'thinking' | 'tool_call' | 'tool_result' | 'error';
  at: Millis;
  text: string;
  size?: number;
  tool?: string;
  input?: string;
  tool_id?: string;
  is_error?: boolean;
}

interface Hello {
  version: string;
  instance: string;
  now: number;
  read_only: boolean;
}

interface Changes {
  runs: Summary[] | null;
  removed?: string[];
}
