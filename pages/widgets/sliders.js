// Draws labelled range inputs, and keeps each one between runs so that a drag is never cut short.

export default function ({ parentElement, data, setStateValue }) {
  const reporter = (parentElement.reporter ??= new Reporter());
  const rows = (parentElement.rows ??= {});
  reporter.connect(setStateValue, data);
  for (const { name, label, value, least, most, step, help, disabled } of data.sliders) {
    const { row, input, show } = (rows[name] ??= addSlider(parentElement, reporter, name, label));
    row.title = help;
    if (reporter.holds(name)) continue;
    Object.assign(input, { min: least, max: most, step, disabled });
    input.value = value;
    show(value);
  }
}

function addSlider(parent, reporter, name, label) {
  const row = add(parent, "div", { className: "tl-slider" });
  add(row, "span", { textContent: label });
  const figure = add(row, "b");
  const input = add(row, "input", { type: "range", ariaLabel: label });
  const show = (value) => (figure.textContent = Number(value.toPrecision(3)));
  reporter.follow(input, name, show);
  return { row, input, show };
}
