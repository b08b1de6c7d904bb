// The result of a run, as Python sends it.

interface Comparison {
  call: string;
  expected: string;
  got: string;
  case: number;
}
interface Test extends Partial<Comparison> {
  name: string;
  passed: boolean;
  /** Of a test cell that failed: its line and the values, each with what it is. */
  rows?: [string, string][];
  private?: boolean;
  question?: number;
  field?: string;
  answer?: string;
  diagnosis?: Diagnosis | null;
  /** A quiz's answer as it is stored. `answer` is the same in words. */
  saved?: string;
}
interface ValueGroup {
  title: string;
  places: string[];
  expected: Cell[];
  yours: Cell[];
  right: boolean[];
  differing: number;
  size: number;
}
interface ValueTable {
  example: number;
  groups: ValueGroup[];
}
interface ShapeClash {
  operator: string;
  operands: { text: string; shape: number[]; axis: number }[];
}
interface Diagnosis {
  id: string;
  kind?: string;
  message: string;
  title: string;
  /** The title in a form that is the same in every language. */
  source?: unknown;
  body: string;
  why?: string;
  more?: boolean;
  fix?: string | null;
  line: number | null;
  span?: Span | null;
  repair?: string | null;
  shapes?: ShapeClash | null;
  rows?: Test["rows"];
  case?: (Comparison & { name: string; drawable: boolean; table: ValueTable | null }) | null;
}
interface RunError {
  type: string;
  message: string;
  line: number | null;
  lines?: number[];
  traceback?: string;
}
interface TranscriptEntry {
  kind: "out" | "note" | "value" | "error" | "typed";
  text: string;
  picture?: Picture;
}
interface RunResult {
  exercise: string;
  passed: boolean;
  score: number;
  tests: Test[];
  diagnosis: Diagnosis | null;
  notes: string[];
  stdout: string;
  error: RunError | null;
  transcript: TranscriptEntry[];
  parts?: {
    name: string;
    points: number;
    passed: boolean;
    share: number;
    /** The name, translated. */
    label?: string;
    feedback: string | null;
  }[];
  /** Whose code each import of an earlier exercise got. */
  imports?: { id: string; source: string }[];
}
