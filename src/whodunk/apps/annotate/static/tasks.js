// The queue of what the user asked for, the requests that it makes, and what the page says of them.

import { $, element } from "./dom.js";

export const tasks = []; // the first is running
export let failures = []; // each has a message, and the `parts` that went unsaved: frames, or fields

// One task at a time, so that quick keys act on what the keys before them left.
export async function run(task) {
  if (tasks.push(task) > 1) return;
  while (tasks.length) {
    await Promise.resolve().then(tasks[0]).catch(fail);
    tasks.shift();
    dispatchEvent(new Event("taskdone"));
  }
}

// Keys that were pressed ahead counted on the running task going through.
const dropWaiting = () => tasks.splice(1);

export const unlessFailed = (action) => (...given) => (failures.length ? dropWaiting() : action(...given));

function fail({ message, parts }) {
  dropWaiting();
  failures = [...failures.filter((other) => other.message !== message), { message, parts }];
  say("");
}

// A failure stays in sight until its change is saved after all, or Esc dismisses it.
export function forgive(parts) {
  failures = failures.filter((failure) => parts && !failure.parts?.every((part) => parts.includes(part)));
}

export function say(text, kind = "") {
  const lines = [...new Set(failures.flatMap(({ message }) => message.split("\n")))];
  if (lines.length > 3) lines.unshift("There are several problems. Scroll here to see them all.");
  if (lines.length && kind) lines.unshift(text);
  $("status").textContent = lines.join("\n") || text;
  $("status").className = lines.length ? "failed" : kind;
}

export const notice = (text) => say(text, "notice");

export async function request(path, change) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(path, change && { method: "POST", headers, body: JSON.stringify(change) })
    .catch(() => Promise.reject(new Error("whodunk annotate has stopped. Start it again.")));
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

export const ask = async (path, change) => (await request(path, change)).json();

// The place of the chosen answer. The first one has the focus, and is also what Esc gives.
export async function choose(question, answers) {
  const dialog = $("question");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("div").replaceChildren(...answers.map((textContent, value) => element("button", { textContent, value })));
  dialog.returnValue = "";
  say("");
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  document.activeElement.blur();
  dropWaiting();
  return Number(dialog.returnValue);
}

addEventListener("beforeunload", (event) => (failures.length || tasks.length) && event.preventDefault());
