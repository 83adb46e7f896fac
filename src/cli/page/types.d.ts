// What the page reads of schemas/report.schema.json.

type Measure = "locations" | "components" | "instructions" | "bytes";
type Counts = Record<Measure, number>;
type Change = { before: Counts; after: Counts };
type Reason = "unread" | "constant" | "duplicate" | "moved";
type Place = { name: string | null; location: number; component: number };

interface Scalar extends Place {
  fate: "kept" | Reason;
  width?: 2;
  patch?: true;
  new_location?: number;
  new_component?: number;
  recomputed?: true;
  value?: string;
  of?: Place;
}

/** An output, a builtin or, with neither, a whole interface. */
type Subject = { builtin?: string; name?: string | null; location?: number };

interface Stage extends Change {
  stage: string;
  entry: string;
  outputs: Scalar[];
  eliminated: (Subject & { payload?: true; reason: Reason })[];
  live: { builtins: string[] };
  left_alone: (Subject & { explanation: string })[];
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

// The page's own types.

type Fate = "kept" | "packed" | Reason;
type Child = Node | string | false;

/** A pipeline with its totals. `key` names it in links. */
type Entry = Change & { key: string; pipeline: Pipeline };

/** What the address says after its "#". */
type View = Record<"pipeline" | "filter" | "show" | "sort" | "order" | "page", string>;
