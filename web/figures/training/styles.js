// The styles of whatever trains, added once.
import { addStyles } from "../../styles/sheet.js";
import css from "../../styles/training.css";

addStyles(css);
