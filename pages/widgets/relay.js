// Lets the reporters of live.js run the page's live part, and tells them when it has run.

export default function ({ parentElement, data, setStateValue }) {
  const relay = (globalThis.timeloomRelay ??= {});
  Object.assign(relay, { element: parentElement, post: (move) => setStateValue("move", move) });
  relay.sender?.acknowledge(data.handled);
}
