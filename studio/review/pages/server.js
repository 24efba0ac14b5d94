// Requests to `studio review`. They say when it is slow, and follow it to its new address after a restart.

import { say } from "./dom.js";

const SLOW_MS = 4_000;
const GIVE_UP_MS = 30_000;
const { secret, hidden } = document.body.dataset;
const late = new Set();
let base = new URL(".", location).pathname;

function drawDelay() {
  say("stalled", late.size ? "studio review is not answering. What you have typed is kept here until it does." : "");
}

async function request(path, options = {}) {
  const slow = setTimeout(() => {
    late.add(slow);
    drawDelay();
  }, SLOW_MS);
  try {
    const response = await fetch(base + path, { ...options, signal: AbortSignal.timeout(GIVE_UP_MS) });
    return { response, text: await response.text() };
  } catch {
    throw new Error("There is no answer from studio review. If it has stopped, start it again.");
  } finally {
    clearTimeout(slow);
    late.delete(slow);
    drawDelay();
  }
}

const posting = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

/** The same token as `Launch.token` in address.py. */
async function tokenFor(salt) {
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(`${location.port} ${salt}`)));
  return [...signed.slice(0, 16)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function followRestart(salt) {
  base = `/${await tokenFor(salt)}/`;
  // The new launch knows nothing of the switch for names.
  const { response } = await request("names", posting({ hidden: hidden === "true" }));
  const page = location.pathname.split("/").pop();
  if (response.ok) history.replaceState(null, "", base + page + location.search + location.hash);
}

/** Resolves with the answer's text, and rejects with words that are fit to show. */
export async function ask(path, options) {
  let { response, text } = await request(path, options);
  if (response.headers.has("Studio-Salt")) {
    await followRestart(response.headers.get("Studio-Salt"));
    ({ response, text } = await request(path, options));
  }
  if (!response.ok) throw new Error(text);
  return text;
}

export const post = async (path, body) => JSON.parse(await ask(path, posting(body)));
