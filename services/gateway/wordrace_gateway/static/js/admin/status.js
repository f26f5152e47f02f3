// What `wordrace status` prints.

import { h } from "../lib/dom.js";
import { momentText, plural, points } from "../lib/format.js";
import { figure } from "../ui/players.js";
import { admin } from "./api.js";

const UNKNOWN = "Unknown";
const UNITS = ["bytes", "kB", "MB", "GB", "TB"];
/** @type {Record<string, string>} */
const SERVICE_NAMES = {
  gateway: "Gateway",
  game: "Game",
  leaderboard: "Leaderboard",
  nats: "NATS",
  postgres: "PostgreSQL",
};

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${UNITS[power]}`;
}

/** @param {Wire.Service} service */
function serviceText({ up, processes }) {
  if (!up) return up == null ? UNKNOWN : h("span", "error", "Down");
  return processes && processes > 1 ? `Up, ${processes} processes` : "Up";
}

/** @param {Wire.Disk} disk */
const diskText = ({ used_bytes: used, free_bytes: free }) =>
  used == null || free == null ? UNKNOWN : `${sizeText(used)} used, ${sizeText(free)} free`;

/** @param {Wire.Disk} disk */
const logText = ({ log_bytes: size, log_limit_bytes: limit }) =>
  size == null ? UNKNOWN : `${sizeText(size)}${limit ? ` of ${sizeText(limit)}` : ""}`;

/** @param {Wire.Lag | null | undefined} lag */
function lagText(lag) {
  if (!lag) return UNKNOWN;
  return lag.entries ? `${lag.seconds.toFixed(1)} s, entries: ${points(lag.entries)}` : "None";
}

/** @param {Wire.Backup | null | undefined} backup */
const backupText = (backup) =>
  backup
    ? `${momentText(backup.made_at)}${backup.damaged ? ", of damaged data" : ""}`
    : "None known";

export async function statusReport() {
  const status = await admin.status();
  const { services = {}, disk = {}, problems = [] } = status;
  const rows = [
    ...(status.url ? [["Address", status.url]] : []),
    ...Object.entries(services).map(([id, each]) => [SERVICE_NAMES[id] ?? id, serviceText(each)]),
    ["Disk", diskText(disk)],
    ["Log", logText(disk)],
    ["Projection lag", lagText(status.projection_lag)],
    ["Last backup", backupText(status.last_backup)],
  ].map(([name, value]) => h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, value)));
  return [
    h("p", {}, h("b", {}, problems.length ? plural(problems.length, "problem") : "No problems")),
    problems.map(({ code, detail }) => h("p", "callout", detail, " ", h("code", {}, `(${code})`))),
    h(
      "dl",
      "figures",
      figure("Players", points(status.players)),
      figure("Matches", points(status.matches)),
      figure("Open matches", points(status.open_matches)),
    ),
    h("table", {}, h("tbody", {}, rows)),
  ];
}
