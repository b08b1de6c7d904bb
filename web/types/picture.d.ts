// The views and controls of py/forward_lab/tutor/views/.

interface PictureAxis {
  label?: string;
  low?: number | null;
  high?: number | null;
  log?: boolean;
  ticks?: number[] | null;
  names?: string[] | null;
  rules?: number[];
}
interface PlotSeries {
  name: string;
  role?: string;
  style: "line" | "points" | "bins";
  /** For bins, their edges. */
  xs: Cell[];
  ys: Cell[];
}
interface PictureMap {
  title: string;
  cells: Cell[][];
  wrong: number[][];
  marked: number[][];
  groups?: number[][];
  texts?: string[][];
}
interface GraphNode {
  name: string;
  lines: string[];
  column: number;
  wrong: boolean;
  marked: boolean;
}
interface Picture {
  kind:
    | "plot"
    | "maps"
    | "bars"
    | "table"
    | "tokens"
    | "passage"
    | "progress"
    | "graph"
    | "grid"
    | "nothing";
  title: string;
  notes: string[];
  /** Whether the learner's values in it are the reference's. */
  right: boolean | null;
  series?: PlotSeries[];
  x?: PictureAxis;
  y?: PictureAxis;
  maps?: PictureMap[];
  shape?: number[];
  ends?: number[];
  /** The values that have the palest and the fullest shades. */
  limits?: number[];
  rows?: string[] | null;
  columns?: string[] | null;
  labels?: string[];
  values?: Cell[];
  pieces?: string[];
  /** A passage's runs of letters, each after its kind. */
  parts?: string[][];
  share?: number;
  unfinished?: boolean;
  weights?: Cell[] | null;
  marked?: number[];
  wrong?: number[];
  header?: string[];
  body?: (string | number)[][];
  wrongCells?: number[][];
  nodes?: GraphNode[];
  edges?: number[][];
  views?: Picture[];
  /** How many views stand side by side, where there is room. */
  across?: number;
}
interface OwnControl {
  kind: "slider" | "number" | "button" | "choice" | "text" | "file";
  key: string;
  label: string;
  value?: any;
  min?: number;
  max?: number;
  step?: number;
  reading?: string | null;
  options?: [unknown, string][];
  longest?: number;
  accept?: string;
  megabytes?: number;
  several?: boolean;
  paste?: string;
}
