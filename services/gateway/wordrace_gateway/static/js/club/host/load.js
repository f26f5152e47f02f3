import { reloadRelease } from "../../lib/router.js";

/** The host's dialogs, which no other phone needs to fetch. */
export const hostTools = () => import("./tools.js").catch(reloadRelease);
