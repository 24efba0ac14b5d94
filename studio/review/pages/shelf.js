// What the browser keeps over a reload or a closed tab, for this class and marker alone.

/** Each thing has an entry of its own, so that two tabs do not overwrite each other's. */
export function shelf(name) {
  const prefix = `studio 1 ${document.body.dataset.sitting} ${name} `;
  const things = new Map();
  const refused = new Set();
  try {
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith(prefix)) things.set(key.slice(prefix.length), JSON.parse(text));
    }
  } catch {
    // Storage is turned off. Things then last as long as the page, which warns before it closes.
  }
  window.addEventListener("beforeunload", (event) => refused.size && event.preventDefault());

  /** `null` removes it. */
  function put(key, thing) {
    refused.delete(key);
    if (thing === null) things.delete(key);
    else things.set(key, thing);
    try {
      if (thing === null) localStorage.removeItem(prefix + key);
      else localStorage.setItem(prefix + key, JSON.stringify(thing));
    } catch {
      if (thing !== null) refused.add(key);
    }
  }

  return { put, get: (key) => things.get(key), all: () => [...things.values()] };
}
