// The host's dialogs, gathered so that one import fetches them all.

export { openMember, openPlayers } from "./member.js";
export { openPlan } from "./plan.js";
export { openScreen } from "./screen.js";
export { openSettings } from "./settings.js";
