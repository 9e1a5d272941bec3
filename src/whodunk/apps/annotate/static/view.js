// Which picture is on the stage: one of the clip's frames, or any frame of any video.

import { element } from "./dom.js";
import { ask, notice, request } from "./tasks.js";

const SAME_FRAME_S = 0.002;
const footage = new Map();
let keys = new Map();
let clip, sampled;

// `frame` is the place among the clip's frames, or null.
export const view = { video: null, time_s: 0, frame: null, picture: null };

export const videoPath = (video) => `/videos/${keys.get(video)}`;
export const setVideos = (videos) => (keys = new Map(videos.map(({ name, key }) => [name, key])));
export const sampledPicture = (frame) => sampled[frame];

// Its `duration_s` and `frame_s`. They are unknown if the file is not at hand.
export const footageOf = (video) => footage.get(video) ?? {};

async function learn(video) {
  if (!footage.has(video)) await ask(videoPath(video)).then((about) => footage.set(video, about), () => {});
}

export async function viewClip(opened, frame, onload) {
  await learn(opened.video);
  clip = opened;
  sampled = clip.times_s.map((_, at) => element("img", { src: `/clips/${clip.name}/${clip.version}/${at}.jpg`, onload }));
  viewFrame(frame);
}

export function viewFrame(frame) {
  Object.assign(view, { video: clip.video, time_s: clip.times_s[frame], frame, picture: sampled[frame] });
}

// The frame nearest to a time, or the one that is `step` after it.
export async function viewMoment(video, wanted_s, step = 0) {
  const reply = await request(`${videoPath(video)}/frame?time_s=${wanted_s}&step=${step}`);
  const [time_s, picture] = [Number(reply.headers.get("X-Time-S")), await createImageBitmap(await reply.blob())];
  await learn(video);
  const frame = video === clip.video ? clip.times_s.findIndex((each) => Math.abs(each - time_s) < SAME_FRAME_S) : -1;
  view.picture?.close?.();
  Object.assign(view, { video, time_s, picture, frame: frame < 0 ? null : frame });
}

export const atEnd = () => view.time_s > footageOf(view.video).duration_s - 1.5 * footageOf(view.video).frame_s;

// One frame of the video, or as near as there is one to `by_s` seconds.
export async function step(direction, by_s = 0) {
  const { video, time_s } = view;
  if (by_s) await viewMoment(video, time_s + direction * by_s);
  const isStill = () => Math.abs(view.time_s - time_s) < SAME_FRAME_S;
  if (isStill()) await viewMoment(video, time_s, direction);
  if (isStill()) notice(`This is the ${direction < 0 ? "first" : "last"} frame of the video.`);
}

// To the clip's next frame, and at the same pace outside the clip.
export function leap(direction) {
  const times = clip.times_s;
  const spacing_s = (times.at(-1) - times[0]) / (times.length - 1) || 0.1;
  if (view.frame !== null && view.frame + direction in times) return viewFrame(view.frame + direction);
  const ahead = [...times.keys()].filter((at) => direction * (times[at] - view.time_s) > SAME_FRAME_S).at(direction < 0 ? -1 : 0);
  const isNear = view.video === clip.video && Math.abs(times[ahead] - view.time_s) < 1.5 * spacing_s;
  return isNear ? viewFrame(ahead) : step(direction, spacing_s);
}
