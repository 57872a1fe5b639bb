// Shows an SVG from core.scoring.charts, which escapes all its text, and reports what is chosen.
export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".chart");
  if (frame.drawn !== data.svg) {
    const focused = frame.querySelector("[data-pick]:focus")?.dataset.pick;
    frame.innerHTML = frame.drawn = data.svg;
    [...frame.querySelectorAll("[data-pick]")].find((part) => part.dataset.pick === focused)?.focus();
  }
  const choose = (event) => {
    const part = event.target.closest("[data-pick]");
    if (part) {
      event.preventDefault();
      setTriggerValue("picked", JSON.parse(part.dataset.pick));
    }
  };
  frame.onclick = choose;
  frame.onkeydown = (event) => ["Enter", " "].includes(event.key) && choose(event);
}
