// Types that several of the page's modules share.

type Children = import('preact').ComponentChildren;

/** A run as state/current.js keeps it, with the list that the server leaves out when it is empty. A past one has `at`. */
type Run = RunResponse & { actions: Action[]; at?: Millis };

/** What the address says. An absent field is the empty string. */
type Route = Record<
  | 'run' | 'workflow' | 'view' | 'node' | 'step' | 'agent' | 'entry' | 'mark' | 'slice' | 'at' | 'line' | 'file' | 'before' | 'after'
  | 'table' | 'where' | 'find' | 'order'
  | 'label' | 'status' | 'phase' | 'longer' | 'heavier' | 'sort'
  | 'search' | 'state' | 'project' | 'within' | 'first',
  string
>;

type Query = Record<string, string | number | null | undefined>;

interface Store<T> {
  get(): T;
  set(value: T): void;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (value: T) => void): () => void;
}

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

/** A stretch of time. */
interface Span {
  from: number;
  to: number;
}

/** What a tab tells the stream worker. */
interface TabMessage {
  token: string;
  run: string;
  /** When the tab last had the user's attention. */
  usedAt: number;
}

/** What the stream worker tells a tab: one of the server's events, `offline`, `unauthorized`, or `token` with a renewed one. */
interface StreamMessage {
  event: string;
  data: string;
  /** Set for the one tab that acts for all: it follows launches and raises notifications. */
  lead: boolean;
}
