// The views that an invitation has no need of, which are fetched together after it.

export { broadcast } from "./broadcast.js";
export { cancelled } from "./cancelled.js";
export { result } from "./result.js";
export { round } from "./round.js";
export { waiting } from "./waiting.js";
