// Lets the reporters of live.js redraw the page's live part, and tells them when that is done.

export default function ({ parentElement, data, setStateValue }) {
  const relay = (globalThis.timeloomRelay ??= {});
  Object.assign(relay, { element: parentElement, offer: data.preview });
  relay.post = async (move) => {
    if (await preview(relay, move.values)) relay.sender.acknowledge(move.number);
    else setStateValue("move", move);
  };
  relay.sender?.acknowledge(data.handled);
}

// Asks pages/state/previews.py for the picture and the summary. Says whether they were drawn.
async function preview(relay, values) {
  const { offer } = relay;
  if (!offer || !Object.keys(values).every((name) => offer.sliders.includes(name))) return false;
  const parts = await fetch(`${offer.path}?${new URLSearchParams(values)}`, {
    method: "POST",
    headers: { "X-Preview": offer.token },
  })
    .then((response) => response.json())
    .catch(() => null);
  // If the page has run meanwhile, it may show another text.
  if (!parts || relay.offer !== offer || !relay.element.isConnected) return false;
  for (const [key, data] of Object.entries(parts.graphs)) {
    document.querySelector(`.st-key-${key} .tl-graph`)?.graph.change(data);
  }
  const [words, warns] = parts.summary;
  const summary = document.querySelector(".st-key-summary .tl-message");
  if (summary) {
    summary.textContent = words;
    summary.className = `tl-message tl-${warns ? "warning" : "info"}`;
  }
  return true;
}
