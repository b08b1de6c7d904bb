// Grading a class.

/** A file that the teacher gave, or one from inside a zip. */
interface ClassFile {
  /** The name of each zip around it, and then its own path. */
  paths: string[];
  digest: string;
  /** Why it is not graded. */
  problem?: string;
  /** Why it needs a look, though it is graded. */
  note?: string;
  name?: string;
  id?: string;
  savedAt?: number;
  /** The exercises that it has an answer to. */
  answered?: string[];
  /** Only this is kept of its content, so that a large class takes little memory. */
  read?: () => Promise<Blob>;
}
interface ClassExercise extends Exercise {
  program: any;
  /** On the teacher's own site: what the public one has in its place, where that differs. */
  publicProgram?: any;
}
/** What a teacher marks by hand. `key` is empty for a whole exercise. */
interface Piece {
  key: string;
  points: number;
  index?: number;
  question?: Question;
}
interface FinalMark {
  /** NaN while there is none. */
  points: number;
  waits?: "unmarked" | "outdated" | "conflict";
  isTeachers: boolean;
  comments: string[];
}
interface CopiedPair {
  /** Their places in the class. */
  students: [number, number];
  /** The moments that they share, and the exercises that those are in. */
  times: number[];
  history: string[];
  alike: string[];
}
interface Copies {
  pairs: CopiedPair[];
  count: number;
  failure?: string;
}
interface NamedMistake {
  /** Of a quiz, from 0. */
  question?: number;
  id: string;
  /** Tells apart the sentences that one id has. */
  kind?: string;
  title: string;
  /** Of a quiz's wrong answer: the mistake as the student's own page named it. */
  general?: NamedMistake;
}
interface Mark {
  /** The share of the points, or null if it could not be judged. */
  score: number | null;
  passed?: boolean;
  /** Of the whole answer, and of each piece. One is empty where they wrote nothing. */
  digests?: Record<string, string>;
  /** Why it could not be judged. */
  fault?: string;
  answered: boolean;
  /** It ran out of time or crashed, and another student's code may have been the cause. */
  unsettled?: boolean;
  /** A quiz has changed since it was answered, and has a blank for that reason. */
  reworded?: boolean;
  met: NamedMistake[];
  mistakes?: NamedMistake[];
}
interface Evidence {
  code?: string;
  /** The latest draft, when other code got the mark. */
  latest?: string;
  tests?: Test[];
  parts?: RunResult["parts"];
  notes?: string[];
  /** By piece. */
  written?: Record<string, string>;
  /** What code that is marked by hand shows. */
  transcript?: TranscriptEntry[];
  /** Each time in their history, with what happened then. */
  moments?: [number, string][];
  error?: string | null;
  diagnosis?: Diagnosis | null;
  /** The earlier answers that it was run with. */
  answers?: Record<string, string>;
}
interface StudentResult {
  marks: Record<string, Mark>;
  /** JSON, by exercise. A browser may keep a Blob on disk. */
  evidence: Blob;
  /** Each exercise's score and points, if the same files have been graded here before. */
  before?: Map<string, [number | null, number]>;
  explained?: Promise<void>;
  isExplained?: boolean;
}
interface Student {
  name: string;
  id: string;
  late: boolean;
  source: string;
  typed: string;
  typedId: string;
  /** The name of their page of feedback. */
  page: string;
  identity: { student: string; file: string; files?: string[] };
  /** By exercise. */
  finals: Record<string, FinalMark>;
  /** The positions of their files, newest first, and the path of that one. */
  files: number[];
  path: string;
  result: StudentResult;
}
interface ClassNotice {
  file: string;
  who: string;
  reason: string;
  graded?: boolean;
}
interface ClassQuestion {
  key: string;
  text: string;
  files: string[];
  options: string[];
}
interface ClassChoices {
  leftOut: string[];
  /** Where the marks go in a Canvas sheet, and what a new assignment is called. */
  column?: number;
  title: string;
  scaled: boolean;
  /** Whether a mark that the platform has already may be replaced. */
  replace: boolean;
  replaceComments: boolean;
  /** In students' feedback. */
  showsPrivate: boolean;
  showsSolutions: boolean;
  /** The chosen option, by the question's key. */
  answers: Record<string, number>;
}
interface FilledSheet {
  platform: string;
  /** Each one's place, heading and number of marks. */
  columns: [number, string, number][];
  missing: string[];
  notices: ClassNotice[];
  questions: ClassQuestion[];
  /** What the teacher has yet to say. Until then, all that follows is absent. */
  needs?: string;
  csv?: string;
  outOf?: number;
  filled?: number;
  differing?: string[];
  barred?: string[];
  commented?: string[];
}
