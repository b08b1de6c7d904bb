// An exercise's own `figure.py`.
import { html } from "lit";
import { define } from "../../components/part.js";
import { rich } from "../../components/text.js";
import { Figure } from "../figure.js";
import { ownControls, ownViews } from "../own-parts.js";

class OwnFigure extends Figure {
  render() {
    const { caption, problem } = this.model.view;
    return html`${ownControls(this)}${ownViews(this)}
    ${caption || problem || this.behind ? this.caption(rich(caption)) : null}`;
  }
}

define("forward-lab-own", OwnFigure);
