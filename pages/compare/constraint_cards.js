// Draws a card for each constraint, and keeps it between runs so that a drag is never cut short.

export default function ({ parentElement, data, setStateValue }) {
  const reporter = (parentElement.reporter ??= new Reporter());
  const frame = (parentElement.frame ??= add(parentElement, "div", { className: "tl-cards" }));
  reporter.connect(setStateValue, data);
  const known = new Map([...frame.children].map((card) => [card.dataset.id, card]));
  const cards = data.cards.map((item) => known.get(item.id) ?? newCard(item, reporter));
  for (const card of known.values()) if (!cards.includes(card)) card.remove();
  cards.forEach((card, place) => {
    if (frame.children[place] !== card) frame.insertBefore(card, frame.children[place] ?? null);
    card.show(data.cards[place]);
  });
}

function newCard({ id, name, types, label }, reporter) {
  const card = Object.assign(document.createElement("div"), { className: "tl-card" });
  card.dataset.id = id;
  const [top, middle, bottom] = [0, 1, 2].map(() => add(card, "div"));
  const title = add(top, "label", { title: name });
  const box = add(title, "input", { type: "checkbox", ariaLabel: name });
  add(title, "span", { textContent: types });
  const remove = add(top, "button", { textContent: "×", title: "Remove", ariaLabel: `Remove ${name}` });
  add(middle, "b", { textContent: label });
  const prior = add(middle, "input", { type: "range", min: 0, max: 1, step: 0.01, ariaLabel: `Prior of ${name}` });
  const figure = add(middle, "span", { title: "The prior" });
  const [badge, result] = [add(bottom, "em"), add(bottom, "span")];
  const undo = add(bottom, "button", { textContent: "↺" });

  const showPrior = (value) => (figure.textContent = `${Math.round(100 * value)}%`);
  reporter.follow(prior, `prior ${id}`, showPrior);
  box.onchange = () => reporter.report(`on ${id}`, box.checked, true);
  remove.onclick = () => reporter.report(`remove ${id}`, true, true);
  undo.onclick = () => reporter.report(`prior ${id}`, null, true);
  card.show = (item) => {
    if (!reporter.holds(`on ${id}`)) box.checked = item.on;
    if (!reporter.holds(`prior ${id}`)) showPrior((prior.value = item.prior));
    prior.disabled = !item.on;
    card.dataset.status = badge.textContent = item.status;
    result.textContent = item.result;
    bottom.title = item.reason || "The share before and after, and the multiplier";
    undo.hidden = item.trained === null;
    undo.title = undo.ariaLabel = `Go back to the training data's prior, ${Math.round(100 * item.trained)}%`;
  };
  return card;
}
