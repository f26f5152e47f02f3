// This device's preferences. They last only for the visit where storage is switched off.

const DEFAULTS = {
  theme: "system",
  sound: "off",
  game: "",
  level: "",
  bot: "adept",
  learnt: "",
  clubs: "",
  entered: "",
};
/** @type {Partial<typeof DEFAULTS>} */
const unsaved = {};

/** @param {keyof typeof DEFAULTS} name */
export function pref(name) {
  try {
    return unsaved[name] ?? localStorage.getItem(`wordrace.${name}`) ?? DEFAULTS[name];
  } catch {
    return DEFAULTS[name];
  }
}

/** @param {keyof typeof DEFAULTS} name @param {string} value */
export function setPref(name, value) {
  try {
    localStorage.setItem(`wordrace.${name}`, value);
  } catch {
    unsaved[name] = value;
  }
}
