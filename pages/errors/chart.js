// Shows an SVG from core.charts, in which Vega has escaped all text, and reports what is chosen.
export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".chart");
  if (frame.drawn !== data.svg) {
    const focused = frame.querySelector("[data-pick]:focus")?.dataset.pick;
    frame.innerHTML = frame.drawn = data.svg;
    for (const part of frame.querySelectorAll("[aria-label]")) {
      const about = part.getAttribute("aria-label");
      if (!Object.hasOwn(data.picks, about)) continue;
      part.dataset.pick = JSON.stringify(data.picks[about]);
      part.role = "button";
      part.tabIndex = 0;
      part.ariaPressed = part.getAttribute("stroke-width") !== "0";
      part.removeAttribute("aria-roledescription");
      part.appendChild(document.createElementNS(part.namespaceURI, "title")).textContent = about;
      if (part.dataset.pick === focused) part.focus();
    }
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
