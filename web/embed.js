import "./components/second-half.js";
import "./components/forward-lab.js";
