// What the page reads of schemas/report.schema.json.

type Measure = "locations" | "components" | "instructions" | "bytes";
type Counts = Record<Measure, number>;
type Change = { before: Counts; after: Counts };
type Reason = "unread" | "constant" | "duplicate" | "moved";
type Place = { name: string | null; location: number; component: number };

interface Scalar extends Place {
  fate: "kept" | Reason;
  width?: 2;
  lane?: number;
  unwritten?: true;
  left_alone?: true;
  patch?: true;
  new_location?: number;
  new_component?: number;
  recomputed?: true;
  value?: string;
  of?: Place;
  /** The page adds it: the scalar that `of` names. */
  original?: Scalar;
}

/** An output, a builtin or, with neither, a whole interface. */
type Subject = { builtin?: string; name?: string | null; location?: number };

interface Stage extends Change {
  stage: string;
  entry: string;
  outputs: Scalar[];
  eliminated: (Subject & { payload?: true; reason: Reason })[];
  live: { builtins: string[] };
  left_alone: (Subject & { reason: string; explanation: string })[];
}

interface Unused {
  name: string | null;
  kept: boolean;
}

interface Pipeline {
  name: string;
  depth_only: boolean;
  stages: Stage[];
  unused_attributes: (Unused & { location: number })[];
  unused_bindings: (Unused & { set: number; binding: number })[];
  unused_push_constants: Unused[];
}

interface Problem {
  kind: "failure" | "budget" | "warning";
  pipeline?: string;
  messages: string[];
}

// The page's own types.

type Fate = "kept" | "packed" | "alone" | "unwritten" | Reason;
type Child = Node | string | false;

/** A pipeline with its totals. `key` names it in links. */
type Entry = Change & { key: string; pipeline: Pipeline; problems: Problem[] };

/** What the address says after its "#". */
type View = Record<"pipeline" | "filter" | "show" | "sort" | "order" | "page", string>;
