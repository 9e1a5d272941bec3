// Every change goes to the server at once, and the page shows what the sheets then say.

import { STYLES, around, fit, paint, under } from "./draw.js";
import { followed, hasMark, madeByHand, releaseFrame } from "./marks.js";

const FINE_STEPS = 3; // from one sampled frame to the next
const MIN_DRAG_PX = 20; // on the screen; a shorter move is a click that slipped
const MIN_SIDE_PX = 8; // of a drawn box, on the screen
const MODES = {
  fix: "Click the actor, for this frame only.",
  onward: "Click the actor, for this frame and those further from the release.",
  draw: "Drag a box around the actor.",
};
const $ = (id) => document.getElementById(id);
const stage = $("stage");
const pictures = new Map();
const visited = [];
const tasks = []; // the first is running
let clip, queue, step, mode, guessShown, pointer, pressed, onStage, typing;
let failures = []; // each has a message, and the `parts` that went unsaved: frames, or "release_s"

const frames = () => clip.times_s.map((_, frame) => frame);
const current = () => (step / FINE_STEPS in clip.times_s ? step / FINE_STEPS : null);
const nearest = () => Math.max(0, Math.min(clip.times_s.length - 1, Math.round(step / FINE_STEPS)));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const corners = ([x, y], [u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];

// One task at a time, so that quick keys act on what the keys before them left.
async function run(task) {
  if (tasks.push(task) > 1) return;
  while (tasks.length) {
    await Promise.resolve().then(tasks[0]).then(show).catch(fail);
    tasks.shift();
  }
}

// Keys that were pressed ahead counted on the running task going through.
const dropWaiting = () => tasks.splice(1);

function fail({ message, parts }) {
  dropWaiting();
  failures = [...failures.filter((other) => other.message !== message), { message, parts }];
  say("");
  show();
}

// A failure stays in sight until its change is saved after all, or Esc dismisses it.
function say(text) {
  $("status").textContent = failures.map(({ message }) => message).join("\n") || text;
  $("status").className = failures.length ? "failed" : "";
}

const unlessFailed = (action) => (...given) => (failures.length ? dropWaiting() : action(...given));

function unsaved(reason, parts) {
  const where = String(parts) === String(current()) ? ` in frame ${current() + 1}` : "";
  return Object.assign(new Error(`Not saved${where}: ${reason}`), { parts: parts.map(String) });
}

async function ask(path, change) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(path, change && { method: "POST", headers, body: JSON.stringify(change) })
    .catch(() => Promise.reject(new Error("whodunk annotate has stopped. Start it again.")));
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

async function save(change) {
  const { name, version, revision } = clip;
  const parts = Object.keys(change.marks ?? change);
  say("Saving…");
  try {
    Object.assign(clip, await ask(`/clips/${name}`, { version, revision, ...change }));
  } catch (error) {
    const now = await ask(`/clips/${name}`).catch(() => null); // it may have been changed elsewhere
    if (now?.version === version) clip = now;
    throw unsaved(error.message, parts);
  }
  failures = failures.filter((failure) => !failure.parts?.every((part) => parts.includes(part)));
  show();
  await listClips();
  say(clip.revision === revision ? "Nothing changed" : "Saved");
}

async function agrees(question) {
  const dialog = $("question");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  say("");
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  document.activeElement.blur();
  dropWaiting();
  return dialog.returnValue === "discard";
}

async function listClips() {
  const overview = await ask("/clips");
  queue = overview.queue;
  $("progress").replaceChildren();
  for (const { action, train, test } of overview.progress) {
    const row = $("progress").insertRow();
    row.insertCell().append(action);
    for (const [value, max] of [train, test]) {
      row.insertCell().append(element("progress", { value, max }), `${value}/${max}`);
    }
  }
  $("queue").replaceChildren(...queue.map(({ name, action, player, split, done }) =>
    new Option(`${done ? "✓ " : ""}${name} ${action} (${split}) ${player}`, name)));
}

async function open(name) {
  const opened = await ask(`/clips/${name}`);
  if (name !== clip?.name || opened.version !== clip.version) {
    clip = opened;
    pictures.clear();
    step = FINE_STEPS * releaseFrame(clip);
    guessShown = clip.split === "train"; // a test box must not lean on the model that it scores
    $("strip").replaceChildren(...frames().map((frame) => {
      const button = element("button", { tabIndex: -1 });
      button.onfocus = () => button.blur(); // the keys stay with the page
      button.onclick = () => run(() => (step = FINE_STEPS * frame));
      button.append(element("canvas", { width: 130, height: 160 }), element("span"));
      return button;
    }));
  }
  [clip, mode] = [opened, null];
  if (visited.at(-1) !== name) visited.push(name);
  history.replaceState(null, "", `#${name}`);
  say("");
}

async function goOn() {
  const left = queue.filter((other) => other.name !== clip.name);
  const lastSeen = (other) => visited.lastIndexOf(other.name);
  const [next] = left.sort((a, b) => lastSeen(a) - lastSeen(b));
  if (next) await open(next.name);
  if (queue.every((other) => other.done)) say("Every clip is done");
}

function timeShown() {
  const times = clip.times_s;
  const spacing = (times.at(-1) - times[0]) / (times.length - 1) || 0.1;
  return times[nearest()] + (step / FINE_STEPS - nearest()) * spacing;
}

function picture(frame) {
  const name = frame ?? `at/${Math.max(0, timeShown()).toFixed(3)}`;
  const src = `/clips/${clip.name}/${clip.version}/${name}.jpg`;
  // Seeking in the video is slow, so a held key asks for one picture at a time.
  const busy = frame === null && [...pictures.values()].some(({ complete }) => !complete);
  if (!busy && !pictures.has(src)) pictures.set(src, element("img", { src, onload: show }));
  return pictures.get(src);
}

function hint() {
  if (document.activeElement === $("queue")) return "The keys now go to the list of clips. Press Esc to leave it.";
  if (failures.some(({ parts }) => parts)) return "Make the change again, or press Esc to go on without it.";
  if (failures.length) return "Press Esc to go on.";
  if (current() === null) return "Between or beyond the clip's frames. R puts the release here.";
  if (mode) return MODES[mode];
  if (clip.release_s !== clip.event_s) return `The release is now at ${clip.release_s.toFixed(2)} s. The next run cuts the clip again.`;
  const missing = clip.marks.filter((mark) => !mark).length;
  if (!missing) return "Check the frames below, then press Space.";
  if (missing < clip.marks.length) return `${missing} left: in a frame without a box, click the actor, draw, or press H.`;
  return clip.note || `Click the actor${guessShown && clip.guess ? ", or press Enter if the red guess is right" : ""}.`;
}

function show() {
  if (!clip) return;
  const frame = current();
  $("title").textContent = [clip.player, clip.action].filter(Boolean).join(": ");
  $("about").textContent = `${clip.name} · ${clip.split} · ${clip.video} at ${timeShown().toFixed(2)} s`;
  $("hint").textContent = hint();
  if (tasks.length <= 1) $("queue").value = clip.name; // else a later choice may be waiting
  stage.className = mode ?? "";
  stage.width = stage.clientWidth * devicePixelRatio;
  stage.height = stage.clientHeight * devicePixelRatio;

  const guess = (at) => (guessShown && !clip.marks[at] ? clip.guess?.[at] : null);
  const marked = (at) => [[guess(at), STYLES.guess], [clip.marks[at], clip.given[at] ? STYLES.given : STYLES.between]];
  const boxes = [];
  if (frame !== null) {
    const offered = mode === "draw" ? [] : clip.candidates[frame];
    const hovered = pointer && (pressed?.dragged ? corners(pressed.point, pointer) : offered[under(offered, pointer)]);
    boxes.push(...offered.map((box) => [box, STYLES.candidate]), [hovered, STYLES.hovered], ...marked(frame));
  }
  const whole = [0, 0, ...clip.size];
  const ready = picture(frame)?.complete;
  if (ready || frame !== null) onStage = picture(frame);
  else $("hint").textContent = "Reading the video…";
  paint(stage, onStage, whole, boxes, !ready || clip.marks[frame] === "hidden");
  for (const [at, button] of [...$("strip").children].entries()) {
    const box = clip.marks[at] ?? guess(at);
    const hidden = box === "hidden";
    paint(button.firstChild, picture(at), Array.isArray(box) ? around(box) : whole, marked(at), hidden);
    const words = [at === releaseFrame(clip) ? "release" : at + 1, hidden && "hidden", !clip.marks[at] && "no box"];
    button.lastChild.textContent = words.filter(Boolean).join(" · ");
    button.className = `${at === frame ? "current" : ""} ${clip.marks[at] ? "" : "missing"}`;
  }
}

// `marks` has pairs of a frame and its new mark. A change `aimed` at the frame in view may replace hand-made work.
async function mark(marks, aimed = false) {
  const changed = marks.filter(([at, wanted]) => !hasMark(clip, at, wanted));
  const byHand = aimed ? [] : madeByHand(clip);
  const losses = [
    changed.some(([at]) => byHand.includes(at)) && "frames that were drawn, hidden or corrected by hand",
    changed.some(([at, wanted]) => !wanted && clip.noted[at]) && "cells in your own columns of boxes.csv",
  ].filter(Boolean);
  mode = null;
  if (losses.length && !(await agrees(`This would discard ${losses.join(", and ")}.`))) return say("Nothing changed");
  await save({ marks: Object.fromEntries(marks) });
}

function markFrame(wanted) {
  if (current() === null) throw unsaved("Only the clip's own frames take a box. Step back to one.", [nearest()]);
  return mark([[current(), wanted]], true);
}

const markSome = (marks, wanted) => mark([...marks.entries()].filter(([at]) => wanted(at)));
const markAll = (marks) => markSome(marks, () => true);
const fillGaps = (marks) => markSome(marks, (at) => marks[at] && !clip.marks[at]);
const toggle = (wanted) => () => (mode = mode === wanted ? null : wanted);

// A click on the boxed player, or in an empty frame, adds to the work so far. Any other names a new actor.
async function pick(point, alone) {
  const frame = current();
  const candidate = frame === null ? -1 : under(clip.candidates[frame], point);
  if (candidate < 0) return say("No candidate is there. Drag to draw a box.");
  const marks = followed(clip, candidate);
  if (alone || mode === "fix") return markFrame(marks[frame]);
  if (mode === "onward") return markSome(marks, (at) => (frame < releaseFrame(clip) ? at <= frame : at >= frame));
  await (!clip.marks[frame] || hasMark(clip, frame, marks[frame]) ? fillGaps : markAll)(marks);
}

function draw(start, end) {
  const inside = (point) => point.map((value, at) => Math.max(0, Math.min(value, clip.size[at])));
  const box = corners(inside(start), inside(end));
  const { scale } = fit(stage, [0, 0, ...clip.size]);
  if ((Math.min(box[2] - box[0], box[3] - box[1]) * scale) / devicePixelRatio < MIN_SIDE_PX) {
    throw unsaved("That box is too small, or outside the picture. Draw it again.", [nearest()]);
  }
  return markFrame(box);
}

const KEYS = {
  " ": unlessFailed(goOn),
  enter: unlessFailed(async () => {
    if (guessShown && clip.guess && !clip.marks.some(Boolean)) await fillGaps(clip.guess);
    await goOn();
  }),
  b: unlessFailed(async () => {
    if (visited.length < 2) return;
    await open(visited.at(-2));
    visited.splice(-2);
  }),
  u: unlessFailed(async () => {
    const { name } = await ask("/undo", {});
    await listClips();
    await open(name);
    say("Undone");
  }),
  arrowleft: () => (step = FINE_STEPS * (Math.ceil(step / FINE_STEPS) - 1)),
  arrowright: () => (step = FINE_STEPS * (Math.floor(step / FINE_STEPS) + 1)),
  ",": () => step--,
  ".": () => step++,
  f: toggle("fix"),
  o: toggle("onward"),
  d: toggle("draw"),
  escape() {
    [mode, failures] = [null, []];
    say("");
  },
  g: () => (guessShown = !guessShown),
  h: (all) => (all ? markAll(frames().map(() => "hidden")) : markFrame("hidden")),
  x: (all) => (all ? markAll(frames().map(() => null)) : markFrame(null)),
  r: () => save({ release_s: timeShown() }),
};

addEventListener("keydown", (event) => {
  if (!clip || $("question").open || event.target.closest("input, select, textarea, button")) return;
  const key = event.key.toLowerCase();
  const undoing = key === "z" && !event.shiftKey && !event.altKey; // with Shift it would mean redo
  const action = event.ctrlKey || event.metaKey || event.altKey ? undoing && KEYS.u : KEYS[key];
  if (!action || (event.repeat && !/^(arrow|[,.])/.test(key))) return;
  event.preventDefault();
  run(() => action(event.shiftKey));
});

function pointOf(event) {
  const { scale, x, y } = fit(stage, [0, 0, ...clip.size]);
  return [(event.offsetX * devicePixelRatio - x) / scale, (event.offsetY * devicePixelRatio - y) / scale];
}

stage.onpointerdown = (event) => {
  if (!clip || event.button) return;
  stage.setPointerCapture(event.pointerId);
  pressed = { point: pointOf(event), x: event.x, y: event.y };
};
stage.onpointermove = (event) => {
  if (!clip) return;
  pointer = pointOf(event);
  if (pressed) pressed.dragged ||= Math.hypot(event.x - pressed.x, event.y - pressed.y) >= MIN_DRAG_PX;
  show();
};
stage.onpointerup = (event) => {
  if (!pressed) return;
  const [{ point, dragged }, end, seen] = [pressed, pointOf(event), clip.name];
  pressed = null;
  run(() => seen === clip.name && (dragged || mode === "draw" ? draw(point, end) : pick(point, event.shiftKey)));
};
stage.onpointercancel = () => (pressed = null);

// A choice with the mouse hands the keys back. A typed one must not, as more letters may follow.
$("queue").addEventListener("pointerdown", () => (typing = false));
$("queue").onkeydown = ({ key, target }) => {
  typing = true;
  if (key === "Escape") target.blur();
};
$("queue").onchange = ({ target }) => {
  const name = target.value;
  if (!typing) target.blur();
  run(unlessFailed(() => open(name)));
};
$("queue").onfocus = $("queue").onblur = show;
addEventListener("resize", show);
addEventListener("beforeunload", (event) => (failures.length || tasks.length) && event.preventDefault());

run(async () => {
  await listClips();
  await open((queue.find(({ name }) => `#${name}` === location.hash) ?? queue[0]).name);
});
