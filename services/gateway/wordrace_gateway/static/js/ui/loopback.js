// Says that a link is of no use to another device, wherever one is offered.

import { h } from "../lib/dom.js";
import { isLoopback } from "../lib/site.js";

const FAULT = "No other device can open this address. To play over Wi-Fi, start the server with ";
const CURE = "wordrace serve --lan";

export const loopbackNote = () =>
  isLoopback() ? h("p", "loopback", FAULT, h("code", {}, CURE)) : null;

export const loopbackText = () => (isLoopback() ? FAULT + CURE : null);
