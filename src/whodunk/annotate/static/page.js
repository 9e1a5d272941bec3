// Every change goes to the server at once, and the page shows what the sheets then say.

import { STYLES, around, fit, paint, under } from "./draw.js";

const FINE_STEPS = 3; // from one sampled frame to the next
const LEAST_DRAG_PX = 6;
const MODES = {
  fix: "Click the actor, for this frame only.",
  onward: "Click the actor, for this frame and those further from the release.",
  draw: "Drag a box around the actor.",
};
const $ = (id) => document.getElementById(id);
const stage = $("stage");
const pictures = new Map();
const visited = [];
let clip, queue, step, mode, guessShown, pointer, pressed, onStage;
let waiting = Promise.resolve();

const frames = () => clip.times_s.map((_, frame) => frame);
const current = () => (step / FINE_STEPS in clip.times_s ? step / FINE_STEPS : null);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const corners = ([x, y], [u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];

// One task at a time, so that quick keys act on what the keys before them left.
function run(task) {
  waiting = waiting.then(task).catch((error) => say(error.message, true)).then(() => clip && show());
}

function say(text, failed = false) {
  Object.assign($("status"), { textContent: text, className: failed ? "failed" : "" });
}

async function ask(path, change) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(path, change && { method: "POST", headers, body: JSON.stringify(change) })
    .catch(() => Promise.reject(new Error("Not saved: whodunk annotate has stopped. Start it again.")));
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

async function save(change) {
  say("Saving…");
  Object.assign(clip, await ask(`/clips/${clip.name}`, { version: clip.version, ...change }));
  show();
  await listClips();
  say("Saved");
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
    step = FINE_STEPS * releaseFrame();
    guessShown = clip.split === "train"; // a test box must not lean on the model that it scores
    $("strip").replaceChildren(...frames().map((frame) => {
      const button = element("button", { tabIndex: -1 });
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

function releaseFrame() {
  const gaps = clip.times_s.map((time) => Math.abs(time - clip.release_s));
  return gaps.indexOf(Math.min(...gaps));
}

function timeShown() {
  const times = clip.times_s;
  const spacing = (times.at(-1) - times[0]) / (times.length - 1) || 0.1;
  const nearest = Math.max(0, Math.min(times.length - 1, Math.round(step / FINE_STEPS)));
  return times[nearest] + (step / FINE_STEPS - nearest) * spacing;
}

function picture(frame) {
  const name = frame ?? `at/${Math.max(0, timeShown()).toFixed(3)}`;
  const src = `/clips/${clip.name}/${clip.version}/${name}.jpg`;
  // Seeking in the video is slow, so a held key asks for one picture at a time.
  const busy = frame === null && [...pictures.values()].some(({ complete }) => !complete);
  if (!busy && !pictures.has(src)) pictures.set(src, element("img", { src, onload: show }));
  return pictures.get(src);
}

function followed(frame, candidate) {
  return clip.same[frame][candidate].map((slot, other) => clip.candidates[other][slot] ?? null);
}

function hint() {
  if (current() === null) return "Between or beyond the clip's frames. R puts the release here.";
  if (mode) return MODES[mode];
  if (clip.release_s !== clip.event_s) return `The release is now at ${clip.release_s.toFixed(2)} s. The next run cuts the clip again.`;
  const missing = clip.marks.filter((mark) => !mark).length;
  if (!missing) return "Check the frames below, then press Space.";
  if (missing < clip.marks.length) return `${missing} left: in a frame without a box, click the actor, draw, or press H.`;
  return clip.note || `Click the actor${guessShown && clip.guess ? ", or press Enter if the red guess is right" : ""}.`;
}

function show() {
  const frame = current();
  $("title").textContent = [clip.player, clip.action].filter(Boolean).join(": ");
  $("about").textContent = `${clip.name} · ${clip.split} · ${clip.video} at ${timeShown().toFixed(2)} s`;
  $("hint").textContent = hint();
  $("queue").value = clip.name;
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
    const words = [at === releaseFrame() ? "release" : at + 1, hidden && "hidden", !clip.marks[at] && "no box"];
    button.lastChild.textContent = words.filter(Boolean).join(" · ");
    button.className = `${at === frame ? "current" : ""} ${clip.marks[at] ? "" : "missing"}`;
  }
}

async function markFrame(mark) {
  if (current() === null) throw new Error("Only the clip's own frames take a box. Step back to one.");
  mode = null;
  await save({ marks: { [current()]: mark } });
}

const markSome = (marks, wanted) =>
  save({ marks: Object.fromEntries([...marks.entries()].filter(([at]) => wanted(at))) });
const markAll = (marks) => markSome(marks, () => true);
const fillGaps = (marks) => markSome(marks, (at) => marks[at] && !clip.given[at]);
const toggle = (wanted) => () => (mode = mode === wanted ? null : wanted);

// In a frame that has a box, a click names another actor. In one without, it adds to the work so far.
async function pick(point, alone) {
  const frame = current();
  const candidate = frame === null || mode === "draw" ? -1 : under(clip.candidates[frame], point);
  if (candidate < 0) return;
  if (alone || mode === "fix") return markFrame(clip.candidates[frame][candidate]);
  const marks = followed(frame, candidate);
  if (mode === "onward") {
    mode = null;
    return markSome(marks, (at) => (frame < releaseFrame() ? at <= frame : at >= frame));
  }
  await (clip.given[frame] ? markAll : fillGaps)(marks);
}

const KEYS = {
  " ": goOn,
  async enter() {
    if (guessShown && clip.guess && !clip.marks.some(Boolean)) await fillGaps(clip.guess);
    await goOn();
  },
  async b() {
    if (visited.length > 1) await open(visited.splice(-2)[0]);
  },
  async u() {
    const { name } = await ask("/undo", {});
    await listClips();
    await open(name);
    say("Undone");
  },
  arrowleft: () => (step = FINE_STEPS * (Math.ceil(step / FINE_STEPS) - 1)),
  arrowright: () => (step = FINE_STEPS * (Math.floor(step / FINE_STEPS) + 1)),
  ",": () => step--,
  ".": () => step++,
  f: toggle("fix"),
  o: toggle("onward"),
  d: toggle("draw"),
  escape: () => (mode = null),
  g: () => (guessShown = !guessShown),
  h: (all) => (all ? markAll(frames().map(() => "hidden")) : markFrame("hidden")),
  x: (all) => (all ? markAll(frames().map(() => null)) : markFrame(null)),
  r: () => save({ release_s: timeShown() }),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const action = event.ctrlKey || event.metaKey || event.altKey ? key === "z" && KEYS.u : KEYS[key];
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
  if (pressed) pressed.dragged ||= Math.hypot(event.x - pressed.x, event.y - pressed.y) > LEAST_DRAG_PX;
  show();
};
stage.onpointerup = (event) => {
  if (!pressed) return;
  const [{ point, dragged }, end, seen] = [pressed, pointOf(event), clip.name];
  pressed = null;
  run(() => seen === clip.name && (dragged ? markFrame(corners(point, end)) : pick(point, event.shiftKey)));
};
$("queue").onchange = ({ target }) => {
  const name = target.value;
  target.blur();
  run(() => open(name));
};
addEventListener("resize", () => clip && show());

run(async () => {
  await listClips();
  await open((queue.find(({ name }) => `#${name}` === location.hash) ?? queue[0]).name);
});
