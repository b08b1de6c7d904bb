// An exercise, as the build publishes it.

interface ShapesQuestion {
  sizes: number[];
  examples?: number;
  convention: Convention;
  ask: string[];
}
/** `html` and each `feedback` are HTML that the build made. */
interface Question extends ShapesQuestion {
  kind?: "shapes" | "choices" | "number" | "code" | "written";
  /** On the teacher's own site alone. */
  model?: string;
  html?: string;
  feedback?: string;
  choices?: { key: string; label: string; html: string; feedback: string }[];
  several?: boolean;
  points?: number;
}
type LessonPart = { html: string } | { figure: string; caption: string };
interface Lesson {
  task: LessonPart[];
  /** `heading` is the title as HTML, and so is a figure's `caption`. */
  sections: {
    title: string;
    heading: string;
    parts: LessonPart[];
    open?: boolean;
    answer?: LessonPart[];
  }[];
  hints: LessonPart[][];
  solution: LessonPart[];
}
/** In a page's own copy of the course, a flag that is false is left out. */
interface ExerciseSummary {
  id: string;
  title: string;
  difficulty: string | null;
  minutes: number | null;
  points: number;
  convention: Convention | null;
  /** The site lacks something that counts when the class is graded. */
  private: boolean;
  withheld: boolean;
  /** Code that the teacher marks. */
  byHand?: boolean;
  /** The page cannot mark it: it is a withheld quiz, or is marked by hand. */
  unmarked: boolean;
  /** Changes with what grades the exercise. */
  version: string;
  /** Of the starter in each language. */
  starterSums: number[];
  questionKeys?: string[];
}
/** Each `introduction` is HTML that the build made. */
interface Unit {
  title: string;
  introduction: string;
  exercises: string[];
}
/** A published file, in the language that was chosen. */
interface Spoken {
  languages: Language[];
  language: Language;
  catalogue: Catalogue;
  /** The title in the course's own language, by which a hand-in file names its course. */
  ownTitle: string;
}
interface Course extends Spoken {
  title: string;
  introduction: string;
  logo: string | null;
  /** Whether it is a teacher's, and not the built-in one. */
  own: boolean;
  units: Unit[];
  exercises: ExerciseSummary[];
  first: string;
  /** Whether an exercise asks to be the one that a first visit opens on. */
  start: boolean;
  scorm: boolean;
}
interface Exercise extends ExerciseSummary, Spoken {
  /** The root of the site that it came from. */
  site: string;
  timeLimit: number;
  starter: string;
  showSolution: "after-try" | "after-pass" | "withheld";
  questions: Question[] | null;
  lesson: Lesson;
  figures: string[];
  openings: Record<string, any>;
  program: { course: string[]; imports: Record<string, string> };
  /** Both map a path in the sandbox to a URL on the site. */
  data: Record<string, string>;
  wheels: Record<string, string>;
}
