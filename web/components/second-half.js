// What <forward-lab> needs beyond the lesson and its figures. Every page that has the element imports
// this too, and the course page does so once its lesson is drawn.
import "../runtime/starter.js";
import "./divider.js";
import "./further-reading.js";
import "./workbench.js";
