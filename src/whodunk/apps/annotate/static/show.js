// Putting the clip, the picture and the hint on the page.

import { $, clockTime, element, joined, percent, worded } from "./dom.js";
import { STYLES, around, paint, under } from "./draw.js";
import { clips, gameClock, title } from "./list.js";
import { failures, tasks } from "./tasks.js";
import { footageOf, sampledPicture, view } from "./view.js";

const MODES = {
  fix: "Click the actor, for this frame only.",
  onward: "Click the actor, for this frame and those further from the release.",
  draw: "Drag a box around the actor.",
};
const MISS_RADIUS = 0.025; // of the picture's height

// `missed` is the point of a click on no candidate, and `dragged` the box that is being drawn.
export const state = { clip: null, mode: null, guessShown: false, playing: false, pointer: null, dragged: null, missed: null };

export function wholePicture() {
  const { width, height } = view.picture;
  return [0, 0, ...(view.frame === null ? [width, height] : state.clip.size)];
}

const isRelease = (time_s) => Math.abs(time_s - state.clip.release_s) <= (footageOf(state.clip.video).frame_s ?? 0.004) / 2;
const guess = (at) => (state.guessShown && !state.clip.marks[at] ? state.clip.guess?.[at] : null);
const marked = (at) => [[guess(at), STYLES.guess], [state.clip.marks[at], state.clip.given[at] ? STYLES.given : STYLES.between]];

function fromRelease(time_s) {
  const offset_s = time_s - state.clip.release_s;
  return isRelease(time_s) ? "release" : `${offset_s < 0 ? "−" : "+"}${Math.abs(offset_s).toFixed(2)} s`;
}

function hint() {
  const { clip, mode, guessShown } = state;
  if (document.activeElement.matches("select, input:not(#scrub)")) return "The keys now go to that field. Press Esc to leave it.";
  if (failures.some(({ parts }) => parts)) return "Make the change again, or press Esc to go on without it.";
  if (failures.length) return "Press Esc to go on.";
  if (view.video !== clip.video) return "This is another video than the clip's. A adds an event here.";
  if (view.frame === null) return `${isRelease(view.time_s) ? "This is the release" : `${fromRelease(view.time_s)} from the release`}. R puts the release here, and A adds an event.`;
  if (clip.dropped) return "This event is dropped, and the next run leaves it out.";
  if (mode) return MODES[mode];
  if (clip.release_s !== clip.event_s && !isRelease(clip.event_s)) return `The release is now at ${clockTime(clip.release_s)}. The next run cuts the clip again.`;
  const missing = clip.marks.filter((mark) => !mark).length;
  if (!missing) return "Check the frames below, then press Space.";
  if (missing < clip.marks.length) return `${missing} left: in a frame without a box, click the actor, draw, or press H.`;
  if (clip.note) return `Drag a box around the actor. ${clip.note}`;
  if (!clip.guess) return "Click the actor.";
  return guessShown ? "Click the actor, or press Enter if the red guess is right." : "Click the actor. G shows the model's guess.";
}

function showDetails(clip) {
  const { name, split, video, text, confidence, box_confidence } = clip;
  const sure = (what, share) => share !== null && `${worded(what)} ${percent(share)} sure`;
  Object.assign($("title"), { textContent: title(clip), className: clip.dropped ? "dropped" : "" });
  $("about").textContent = $("about").title = joined(name, gameClock(clip), text, sure("event", confidence), sure("box", box_confidence), split, video);
  $("drop").textContent = clip.dropped ? "Keep" : "Drop";
  for (const field of ["action", "made", "player"]) {
    // What is being typed or saved stays.
    if (document.activeElement !== $(field) && !tasks.length) $(field).value = clip[field] ?? "";
  }
}

function showTimeline() {
  const { duration_s } = footageOf(view.video);
  $("time").textContent = clockTime(view.time_s);
  $("play").textContent = state.playing ? "Pause" : "Play";
  Object.assign($("scrub"), { max: duration_s ?? 1, disabled: !duration_s });
  if (!tasks.length) [$("scrub").value, $("video").value] = [view.time_s, view.video];
  $("ticks").replaceChildren(...clips.filter(({ video }) => duration_s && video === view.video).map(({ name, release_s, dropped }) => {
    const tick = element("span", { className: name === state.clip.name ? "current" : dropped ? "dropped" : "" });
    tick.style.left = `${(100 * release_s) / duration_s}%`;
    return tick;
  }));
}

export function showStage() {
  const [{ clip, mode, pointer, dragged, missed }, { frame }, stage] = [state, view, $("stage")];
  stage.className = mode ?? "";
  stage.width = stage.clientWidth * devicePixelRatio;
  stage.height = stage.clientHeight * devicePixelRatio;
  const boxes = [];
  if (frame !== null) {
    const offered = mode === "draw" ? [] : clip.candidates[frame];
    const hovered = dragged ?? (pointer && offered[under(offered, pointer)]);
    boxes.push(...offered.map((box) => [box, STYLES.candidate]), [hovered, STYLES.hovered], ...marked(frame));
  }
  const radius = MISS_RADIUS * wholePicture()[3];
  if (missed) boxes.push([[...missed.map((value) => value - radius), ...missed.map((value) => value + radius)], STYLES.missed]);
  paint(stage, view.picture, wholePicture(), boxes, frame !== null && (clip.dropped || clip.marks[frame] === "hidden"));
}

function showStrip(clip) {
  for (const [at, button] of [...$("strip").children].entries()) {
    const box = clip.marks[at] ?? guess(at);
    const hidden = box === "hidden";
    paint(button.firstChild, sampledPicture(at), Array.isArray(box) ? around(box) : [0, 0, ...clip.size], marked(at), hidden);
    button.lastChild.textContent = `${fromRelease(clip.times_s[at])}\n${joined(at + 1, hidden && "hidden", !clip.marks[at] && "no box")}`;
    button.className = `${at === view.frame ? "current" : ""} ${clip.marks[at] ? "" : "missing"}`;
  }
}

export function show() {
  if (!state.clip) return;
  $("hint").textContent = worded(hint());
  showDetails(state.clip);
  showTimeline();
  showStrip(state.clip);
  showStage();
}
