// Languages, as the build publishes them.

/** The product's own text in one language. */
interface Catalogue {
  tag: string;
  direction: "ltr" | "rtl";
  /** The plural form for each count. Larger ones go as 100 to 199 do. */
  plurals: string;
  /** By the CRC-32 of the English. A list has the plural forms. */
  texts: Record<string, string | string[]>;
  /** The parts that have come, as Python is given them. */
  files: Record<string, () => Promise<Blob>>;
  addresses?: Record<CataloguePart, string>;
}
/** A catalogue comes in parts, so that a lesson does not wait for the other pages' text. */
type CataloguePart = "lesson" | "playground" | "class";
/** One that a site offers. The first is the one that its course is written in. */
interface Language {
  tag: string;
  /** In that language. */
  name: string;
  direction: "ltr" | "rtl";
  /** The address of each part. Without them, the controls and the tutor are in English. */
  words?: Record<CataloguePart, string>;
}
