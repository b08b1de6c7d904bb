// What is amiss on a page in the made-up language: see browser/test_made_up_language.py.
async ({ asWritten, notWords, leftToRight, panes }) => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame().then(frame).then(frame); // a diagram is laid out again after a change of width
  const faults = new Set();
  const below = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) =>
      each.shadowRoot ? [each, ...below(each.shadowRoot)] : each,
    );
  const around = (element) =>
    element ? [element, ...around(element.parentElement ?? element.getRootNode().host)] : [];
  const named = (element) => [element.localName, ...element.classList].join(".");
  const report = (kind, element, text) =>
    faults.add(
      `${kind}: ${around(element).slice(0, 2).reverse().map(named).join(" > ")}: ${text.trim().slice(0, 120)}`,
    );
  const boxOf = (node, from, length = 1) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, from + length);
    return range.getBoundingClientRect();
  };

  const NOT_WORDS = new RegExp(notWords, "g");
  function checkWords(element, text) {
    const words = text.replace(NOT_WORDS, " ").match(/[A-Za-z]{2,}/g);
    if (words) report("escaped", element, `${words.slice(0, 5)} in ${text}`);
  }

  // A shape or a list, a signed number, a sum, and thousands.
  const ARITHMETIC =
    /[([][−\d.]+,[−\d.,\s]*[)\]]|(?<![\p{L}\d])[−+-]\d[\d.]*\b|\d(\s?[×→=+−/]\s?−?[\d.]*\d)+|\d\s\d{3}\b/gu;
  function checkOrder(element, node) {
    if (element.closest(".tok-comment") && /[א-ת]/.test(node.data)) return; // as in any editor
    for (const { 0: text, index } of node.data.matchAll(ARITHMETIC)) {
      const boxes = [...text].flatMap((sign, n) => (sign.trim() ? boxOf(node, index + n) : []));
      const goesBack = (box, n) =>
        n && Math.abs(box.top - boxes[n - 1].top) < 3 && box.left < boxes[n - 1].left - 1;
      if (boxes.some(goesBack)) report("scrambled", element, `${text} in ${node.data}`);
    }
    const end = /[א-ת][.?!…]\s*$/.exec(node.data)?.index;
    if (end && boxOf(node, end + 1).left > boxOf(node, end).left)
      report("ends on the right", element, node.data);
  }

  /** Text stays inside each box around it, unless that is made to scroll or to end in dots. */
  function checkRoom(element, node) {
    const whole = boxOf(node, 0, node.length);
    const boxes = around(element).map((box) => [box, getComputedStyle(box)]);
    const isMeant = ([box, { overflowX, textOverflow }]) =>
      (/auto|scroll/.test(overflowX) && !box.matches(panes)) ||
      (overflowX === "hidden" && textOverflow === "ellipsis");
    const last = boxes.findIndex(isMeant);
    if (last >= 0 && element.closest(".matrix")) return;
    for (const [box, style] of last < 0 ? boxes : boxes.slice(0, last)) {
      if (/^(inline|contents)$/.test(style.display) || box.ownerSVGElement) continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const isOut = (text) =>
        text.width &&
        (text.left < left - 1 ||
          text.right > right + 1 ||
          (/hidden|clip/.test(style.overflowY) &&
            (text.top < top - 4 || text.bottom > bottom + 4)));
      // The spaces at the end of a line may hang outside.
      const words = isOut(whole) ? [...node.data.matchAll(/\S+/g)] : [];
      if (words.some((word) => isOut(boxOf(node, word.index, word[0].length))))
        return report(`sticks out of ${named(box)}`, element, node.data);
      if (/absolute|fixed/.test(style.position) || box.matches(panes)) break;
    }
    if (last < 0 && (whole.left < -8 || whole.right > innerWidth + 8))
      report("off the screen", element, node.data);
  }

  /** For screen readers only. */
  const isSpoken = (box) =>
    box.matches(".hidden") || (box.matches(".python") && box.clientWidth <= 10);

  const root = document.documentElement;
  checkWords(root, document.title);
  if (root.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  for (const element of below(document.body)) {
    if (element.matches("script, style, noscript")) continue;
    for (const { name, value } of element.attributes)
      if (/^(aria-(label|valuetext|description)|title|placeholder|alt|label)$/.test(name))
        checkWords(element, value);
    const isShown = element.checkVisibility({ visibilityProperty: true });
    for (const node of element.shadowRoot ? [] : element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      if (!element.closest(asWritten)) checkWords(element, node.data);
      if (!isShown || element.closest("math") || around(element).some(isSpoken)) continue;
      checkOrder(element, node);
      checkRoom(element, node);
    }
    if (isShown && element.matches(leftToRight) && getComputedStyle(element).direction !== "ltr")
      report("mirrored", element, element.textContent);
  }
  return [...faults];
};
