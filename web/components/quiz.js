// A quiz's questions, which stand where an exercise has its editor.
import { answersIn } from "../state/answers.js";
import { say } from "../words.js";
import { define, Part } from "./part.js";
import { questionFields } from "./question.js";

class Quiz extends Part {
  /** @type {import("../state/session.js").Session} */
  session = /** @type {any} */ (null);

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.session, "change", signal);
  }

  render() {
    const { work, result, unreadable, exercise } = this.session;
    const [questions, answers] = [exercise.questions ?? [], answersIn(work.code)];
    return questions.map((question, index) =>
      questionFields(
        say("Question {number}", { number: index + 1 }),
        question,
        answers[index],
        (result?.tests ?? unreadable).filter((test) => test.question === index),
        (name, text) => {
          work.code = JSON.stringify(
            questions.map((_, i) => ({ ...answers[i], ...(i === index && { [name]: text }) })),
          );
        },
        exercise.language,
      ),
    );
  }
}

define("forward-lab-quiz", Quiz);
