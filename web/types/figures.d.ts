// The numbers behind the figures, as Python sends them.

/** JSON has no NaN or infinity, so they are spelt out. */
type Cell = number | "NaN" | "Infinity" | "-Infinity";
/** Line, column, end line, end column. */
type Span = [number, number, number, number];
type Convention = "rows" | "columns";

/** A matrix with one example (or one input) per row. A large one keeps every `steps`-th entry. */
interface Grid {
  shape: [number, number];
  steps: [number, number];
  cells: Cell[][];
}
interface PassLayer {
  activation: string;
  weightsName: string;
  biasName: string;
  weights: Grid;
  bias: Grid | null;
  sums: Grid;
  values: Grid;
}
interface Pass {
  convention: Convention;
  inputName: string;
  inputs: Grid;
  layers: PassLayer[];
  inputNames?: string[];
  inputShape?: number[];
  argumentShapes?: [number[], number[]][];
}
interface TheirStage {
  cells: Cell[][];
  right: boolean[][];
  span: Span | null;
  /** What their code has yet to divide this gradient by. */
  scale?: number;
}
/** `null` is a stage that the learner's code never forms. */
interface TheirLayer {
  sums: TheirStage | null;
  values: TheirStage | null;
}
interface LineNote {
  line: number;
  text: string;
}
interface NetworkView {
  pass: Pass;
  case?: number;
  cases?: { index: number; name: string }[];
  yours?: TheirLayer[];
  lines?: LineNote[];
  problem?: string | null;
}
/** `dA` and `slopes` are null where the loss and the last activation are differentiated as one. */
interface BackwardLayer {
  dA: Grid | null;
  slopes: Grid | null;
  dZ: Grid;
  dW: Grid;
  db: Grid;
  /** The loss with each weight in turn raised by `nudge`. */
  nudged: Cell[][] | null;
}
/** With no targets, the last `dA` was handed in, and the pass goes on to the inputs. */
interface Backward {
  loss: Cell;
  targets: Grid | null;
  nudge: number;
  layers: BackwardLayer[];
  dX: Grid | null;
}
