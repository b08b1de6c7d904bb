// The playground's state, as `py/forward_lab/playground/state.py` defines and checks it.

interface PlaygroundData {
  source: string;
  count: number;
  noise: number;
  test: number;
  seed: number;
  points: number[][];
  table: {
    file: string;
    name?: string;
    target?: number;
    columns?: number[];
    classify?: boolean;
  } | null;
}
interface PlaygroundTraining {
  rate: number;
  batch: number;
  optimiser: string;
  l1: number;
  l2: number;
  init: string;
  seed: number;
  slow: boolean;
}
type CodeFile = "forward" | "backward";
/** The epoch, the training loss, and the test loss if any rows are held out. */
type CurvePoint = [number, Cell, Cell | null];
interface PlaygroundState {
  network: { base: Record<string, any>; edits: object[] };
  features: string[] | null;
  seeded: boolean;
  opened?: boolean;
  inputs: number[][] | null;
  box?: number[][] | null;
  /** As last run. Empty for a file that is not edited. */
  code: Record<CodeFile, string>;
  data: PlaygroundData;
  training: PlaygroundTraining;
  run: { origin: object; epoch: number; row: number; steps: number; record: object | null } | null;
  /** What only the page needs: this run's curve, the last run's, and the preset it all began as. */
  story: {
    curve: CurvePoint[];
    previous: CurvePoint[];
    preset?: string;
    altered?: boolean;
    /** It came in a link, and its reader has changed nothing. */
    asSent?: boolean;
  };
}
/** Something wrong in the code. The last place is the one to look at first. */
interface CodeFault {
  message: string;
  places: { file: CodeFile; line: number }[];
  matters?: boolean;
}
