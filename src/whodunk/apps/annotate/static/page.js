// Every change goes to the server at once, and the page shows what the sheets then say.

import { $, clockTime, element, offer, useWords, worded } from "./dom.js";
import { fit, under } from "./draw.js";
import { clips, following, listed, markCurrent, setClips, showList } from "./list.js";
import { followed, hasMark, madeByHand, releaseFrame } from "./marks.js";
import { show, showStage, state, wholePicture } from "./show.js";
import { ask, choose, forgive, notice, run, say, tasks, unlessFailed } from "./tasks.js";
import { atEnd, leap, setVideos, step, videoPath, view, viewClip, viewFrame, viewMoment } from "./view.js";

const MIN_DRAG_PX = 20; // on the screen; a shorter move is a click that slipped
const MIN_SIDE_PX = 8; // of a drawn box, on the screen
const stage = $("stage");
const visited = [];
let actions, blind, pressed, typing;

const frames = () => [...state.clip.times_s.keys()];
const corners = ([x, y], [u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];

// Whatever the user does stops the video, and takes away the last notice.
function act(task) {
  state.playing = false;
  run(() => {
    state.missed = null;
    if ($("status").className === "notice") say("");
    return task();
  });
}

function unsaved(reason, parts) {
  const where = String(parts) === String(view.frame) ? ` in frame ${view.frame + 1}` : "";
  return Object.assign(new Error(`Not saved${where}: ${reason}`), { parts: parts.map(String) });
}

async function save(change) {
  const { name, version, revision } = state.clip;
  const parts = Object.keys(change.marks ?? change);
  say("Saving…");
  const saved = await ask(`/clips/${name}`, { version, revision, ...change }).catch(async (error) => {
    const now = await ask(`/clips/${name}`).catch(() => null); // it may have been changed elsewhere
    if (now?.version === version) state.clip = now;
    throw unsaved(error.message, parts);
  });
  forgive(parts);
  if (saved.name === name) Object.assign(state.clip, saved);
  show();
  await listClips();
  if (saved.name !== name) await open(saved.name); // its release has left the clip
  say(saved.revision === revision ? "Nothing changed" : "Saved");
}

async function listClips() {
  const overview = await ask("/clips");
  ({ actions, blind } = overview);
  useWords(overview.words);
  setVideos(overview.videos);
  setClips(overview);
  offer($("action"), actions.map((action) => [action, action]));
  offer($("video"), overview.videos.map(({ name }) => [name, name]));
}

async function open(name) {
  const clip = await ask(`/clips/${name}`);
  if (name !== state.clip?.name || clip.version !== state.clip.version) {
    await viewClip(clip, releaseFrame(clip), show);
    state.guessShown = clip.split === "train" || !blind;
    $("strip").replaceChildren(...clip.times_s.map((_, value) => {
      const button = element("button", { value, tabIndex: -1 });
      button.append(element("canvas", { width: 130, height: 160 }), element("span"));
      return button;
    }));
  }
  Object.assign(state, { clip, mode: null });
  if (visited.at(-1) !== name) visited.push(name);
  history.replaceState(null, "", `#${name}`);
  markCurrent(name);
  say("");
}

async function goOn() {
  const next = following(state.clip.name, (name) => visited.lastIndexOf(name));
  if (!next) return notice("The list has no further clip.");
  await open(next.name);
  if (listed().every(({ done, dropped }) => done || dropped)) say("Every clip is done");
}

async function goBack() {
  // A clip that was never cut goes when its release moves, or its adding is undone.
  const at = visited.slice(0, -1).findLastIndex((name) => name !== state.clip.name && clips.some((clip) => clip.name === name));
  if (at < 0) return;
  await open(visited[at]);
  visited.splice(at + 1);
}

// `marks` has pairs of a frame and its new mark. A change `aimed` at the frame in view may replace hand-made work.
async function mark(marks, aimed = false) {
  const { clip } = state;
  const changed = marks.filter(([at, wanted]) => !hasMark(clip, at, wanted));
  const byHand = aimed ? [] : madeByHand(clip);
  const losses = [
    changed.some(([at]) => byHand.includes(at)) && "frames that were drawn, hidden or corrected by hand",
    changed.some(([at, wanted]) => !wanted && clip.noted[at]) && "cells in your own columns of boxes.csv",
  ].filter(Boolean);
  state.mode = null;
  const question = `This would discard ${losses.join(", and ")}.`;
  if (losses.length && !(await choose(question, ["Keep them", "Discard them"]))) return say("Nothing changed");
  await save({ marks: Object.fromEntries(marks) });
  if (changed.some(([at, wanted]) => !wanted && clip.marks[at] === "hidden")) {
    notice("Saved as hidden, since an empty frame between two boxes would be interpolated.");
  }
}

const offClip = () => notice("Only the clip's own frames take a box. Choose one below.");
const markFrame = (wanted) => (view.frame === null ? offClip() : mark([[view.frame, wanted]], true));
const markSome = (marks, wanted) => mark([...marks.entries()].filter(([at]) => wanted(at)));
const markAll = (marks) => markSome(marks, () => true);
const fillGaps = (marks) => markSome(marks, (at) => marks[at] && !state.clip.marks[at]);
const toggle = (wanted) => () => (state.mode = state.mode === wanted ? null : wanted);

// A click on the boxed player, or in an empty frame, adds to the work so far. Any other names a new actor.
async function pick(point, alone) {
  const [{ clip, mode }, { frame }] = [state, view];
  const candidate = frame === null ? -1 : under(clip.candidates[frame], point);
  if (candidate < 0) {
    state.missed = point;
    return frame === null ? offClip() : notice("No candidate is there. Drag to draw a box.");
  }
  const marks = followed(clip, candidate);
  const isGap = clip.marks[frame] === "hidden" && clip.marks.some(Array.isArray);
  if (alone || mode === "fix" || (isGap && !mode)) return markFrame(marks[frame]);
  if (mode === "onward") return markSome(marks, (at) => (frame < releaseFrame(clip) ? at <= frame : at >= frame));
  await (!clip.marks[frame] || hasMark(clip, frame, marks[frame]) ? fillGaps : markAll)(marks);
}

function draw(start, end) {
  if (view.frame === null) return offClip();
  const inside = (point) => point.map((value, at) => Math.max(0, Math.min(value, state.clip.size[at])));
  const box = corners(inside(start), inside(end));
  const { scale } = fit(stage, wholePicture());
  if ((Math.min(box[2] - box[0], box[3] - box[1]) * scale) / devicePixelRatio < MIN_SIDE_PX) {
    throw unsaved("That box is too small, or outside the picture. Draw it again.", [view.frame]);
  }
  return markFrame(box);
}

async function add() {
  const { video, time_s } = view;
  const answer = await choose(`${worded("Add an event")} at ${clockTime(time_s)} of ${video}?`, ["Cancel", ...actions]);
  if (!answer) return say("Nothing changed");
  const { name } = await ask(videoPath(video), { time_s, action: actions[answer - 1] })
    .catch(({ message }) => Promise.reject(unsaved(message, ["added"])));
  forgive(["added"]);
  await listClips();
  await open(name);
  say("Saved");
}

// It keeps pace with the clock, and leaves out the frames that there is no time for.
async function play() {
  const [start_s, began] = [view.time_s, performance.now()];
  for (state.playing = true; state.playing && tasks.length === 1 && !atEnd(); show()) {
    await viewMoment(view.video, start_s + (performance.now() - began) / 1000);
    $("scrub").value = view.time_s;
    await new Promise(requestAnimationFrame);
  }
  state.playing = false;
}

const KEYS = {
  " ": unlessFailed(goOn),
  enter: unlessFailed(async () => {
    const { clip, guessShown } = state;
    if (guessShown && clip.guess && !clip.dropped && !clip.marks.some(Boolean)) await fillGaps(clip.guess);
    await goOn();
  }),
  b: unlessFailed(goBack),
  u: unlessFailed(async () => {
    const { name } = await ask("/undo", {});
    await listClips();
    await open(name);
    say("Undone");
  }),
  arrowleft: () => leap(-1),
  arrowright: () => leap(1),
  ",": () => step(-1),
  ".": () => step(1),
  p: play,
  f: toggle("fix"),
  o: toggle("onward"),
  d: toggle("draw"),
  escape() {
    state.mode = null;
    forgive();
    say("");
  },
  "/": () => $("search").focus(),
  g: () => (state.guessShown = !state.guessShown),
  h: (all) => (all ? markAll(frames().map(() => "hidden")) : markFrame("hidden")),
  x: (all) => (all ? markAll(frames().map(() => null)) : markFrame(null)),
  r: () => (view.video === state.clip.video ? save({ release_s: view.time_s }) : notice("The clip is of another video.")),
  a: add,
  m: () => save({ made: state.clip.made ? 0 : 1 }),
  delete: () => save({ dropped: !state.clip.dropped }),
};

function press(key, shifted) {
  if (key === "p" && state.playing) state.playing = false;
  else if (key === "/") KEYS[key](); // at once, or the next letters would be taken for keys
  else act(() => KEYS[key](shifted));
}

addEventListener("keydown", (event) => {
  if (!state.clip || $("question").open) return;
  if (event.target.closest("input, select, button, summary")) {
    typing = true;
    if (event.key === "Escape" && event.target === $("player")) $("player").value = state.clip.player;
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) {
      event.preventDefault(); // Esc would also empty the search
      event.target.blur();
    }
    return;
  }
  let key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) key = key === "z" && !event.shiftKey && !event.altKey && "u"; // with Shift it would mean redo
  if (!KEYS[key]) return;
  event.preventDefault();
  // A held key steps no faster than the pictures come.
  if (!event.repeat || (/^(arrow|[,.])/.test(key) && !tasks.length)) press(key, event.shiftKey);
});

// A choice with the mouse hands the keys back. A typed one must not, as more letters may follow.
for (const type of ["pointerdown", "focusout"]) addEventListener(type, () => (typing = false));
addEventListener("change", ({ target }) => !typing && target.matches("select, #scrub") && target.blur());
addEventListener("click", ({ target }) => {
  const button = target.closest("button, summary");
  if (!button || !state.clip || button.closest("dialog")) return;
  if (!typing) button.blur();
  if (button.dataset.key) press(button.dataset.key);
  if (button.parentNode === $("strip")) act(() => viewFrame(Number(button.value)));
  if (button.parentNode === $("queue")) act(unlessFailed(() => open(button.value).then(() => scrollTo(0, 0))));
});

for (const field of ["action", "made", "player"]) {
  $(field).onchange = ({ target: { value } }) => {
    const seen = state.clip.name;
    act(() => seen === state.clip.name && save({ [field]: field === "made" && value ? Number(value) : value }));
  };
}
$("search").oninput = showList;
for (const filter of $("filters").querySelectorAll("select")) filter.onchange = showList;
$("video").onchange = ({ target: { value } }) => act(() => viewMoment(value, 0));
$("scrub").oninput = () => {
  const wanted = $("scrub").value;
  act(() => wanted === $("scrub").value && viewMoment(view.video, wanted)); // unless it has moved on
};

function pointOf(event) {
  const { scale, x, y } = fit(stage, wholePicture());
  return [(event.offsetX * devicePixelRatio - x) / scale, (event.offsetY * devicePixelRatio - y) / scale];
}

stage.onpointerdown = (event) => {
  if (!state.clip || event.button) return;
  stage.setPointerCapture(event.pointerId);
  pressed = { point: pointOf(event), x: event.x, y: event.y };
};
stage.onpointermove = (event) => {
  if (!state.clip) return;
  state.pointer = pointOf(event);
  if (pressed && (state.dragged || Math.hypot(event.x - pressed.x, event.y - pressed.y) >= MIN_DRAG_PX)) {
    state.dragged = corners(pressed.point, state.pointer);
  }
  showStage();
};
stage.onpointerup = (event) => {
  if (!pressed) return;
  const [{ point }, end, { dragged, clip: { name } }] = [pressed, pointOf(event), state];
  pressed = state.dragged = null;
  act(() => name === state.clip.name && (dragged || state.mode === "draw" ? draw(point, end) : pick(point, event.shiftKey)));
};
stage.onpointercancel = () => (pressed = state.dragged = null);

for (const type of ["taskdone", "resize", "focusin"]) addEventListener(type, show);
addEventListener("focusout", () => setTimeout(show));

run(async () => {
  await listClips();
  await open((clips.find(({ name }) => `#${name}` === location.hash) ?? clips[0]).name);
});
