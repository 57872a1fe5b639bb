// Follows the vis-network script, which has by now set globalThis.vis.
window.dispatchEvent(new Event("timeloom-graph-library"));
export default function () {}
