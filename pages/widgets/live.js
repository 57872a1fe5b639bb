// Sends a control's values to Python. While one report is being handled, newer values wait.

const REST_MS = 500; // after the last key press or the release, the whole page runs
const PATIENCE_MS = 15000; // a report that is never answered must not lock the controls

class Reporter {
  values = {};

  // Called on every run of the page, with the number of the last report that Python handled.
  connect(setStateValue, { key, handled }) {
    this.key = key;
    this.post = (move) => setStateValue("move", move);
    this.acknowledge(handled);
  }

  acknowledge(handled) {
    if (this.awaited && handled === this.awaited) this.release();
  }

  // Whether Python's value for this control is older than the one on the screen.
  holds(name) {
    return name in this.values || Boolean(this.awaited && name in this.sent);
  }

  follow(input, name, show) {
    input.oninput = () => {
      clearTimeout(this.resting);
      show(input.valueAsNumber);
      this.report(name, input.valueAsNumber, false);
    };
    input.onchange = () => {
      clearTimeout(this.resting);
      this.resting = setTimeout(() => this.report(name, input.valueAsNumber, true), REST_MS);
    };
    // A drag that ends where it began fires no change.
    input.onpointerup = () => name in this.values && input.onchange();
  }

  report(name, value, rested) {
    this.values[name] = value;
    this[rested ? "restDue" : "moveDue"] = true;
    if (!rested) this.restDue = false;
    if (!this.awaited) this.send();
  }

  // The last move goes before the rest: a run that changes nothing would leave an older preview.
  send() {
    const rested = !this.moveDue;
    this[rested ? "restDue" : "moveDue"] = false;
    this.sent = { ...this.values };
    if (rested) this.values = {};
    this.awaited = Math.random();
    this.timer = setTimeout(() => this.release(), PATIENCE_MS);
    const move = { key: this.key, number: this.awaited, values: this.sent, rested };
    const relay = globalThis.timeloomRelay;
    if (rested || !relay?.element.isConnected) return this.post(move);
    relay.sender = this;
    relay.post(move);
  }

  release() {
    clearTimeout(this.timer);
    this.awaited = null;
    if (this.moveDue || this.restDue) this.send();
  }
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
