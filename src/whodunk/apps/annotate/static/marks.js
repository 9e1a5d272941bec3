// Which of a clip's marks a click could make again, and which were made by hand.

const SAME_PX = 0.5;

// The candidate's box in every frame, or null once it is lost.
export function followed(clip, candidate) {
  return clip.candidates.map((boxes) => boxes[candidate] ?? null);
}

export function releaseFrame(clip) {
  const gaps = clip.times_s.map((time) => Math.abs(time - clip.release_s));
  return gaps.indexOf(Math.min(...gaps));
}

// Whether a frame has this mark already. A saved box is cut off at the edge of the picture.
export function hasMark(clip, frame, mark) {
  const now = clip.marks[frame];
  if (!Array.isArray(now) || !Array.isArray(mark)) return now === mark;
  const inside = (value, at) => Math.max(0, Math.min(value, clip.size[at % 2]));
  return mark.every((value, at) => Math.abs(inside(value, at) - inside(now[at], at)) <= SAME_PX);
}

// The frames that were drawn, hidden, or fixed to a candidate that following does not lead to.
export function madeByHand(clip) {
  const distance = (frame) => Math.abs(frame - releaseFrame(clip));
  const marked = [...clip.marks.keys()].filter((frame) => clip.marks[frame]).sort((a, b) => distance(a) - distance(b));
  const candidates = clip.candidates.map((boxes, frame) => boxes.findIndex((box) => hasMark(clip, frame, box)));
  const leadsTo = (start, frame) => hasMark(clip, frame, followed(clip, candidates[start])[frame]);
  const picked = marked.filter((frame) => candidates[frame] >= 0);
  if (picked.some((start) => marked.every((frame) => leadsTo(start, frame)))) return []; // all from one click
  const fixed = picked.filter((frame, at) => at > 0 && !picked.slice(0, at).some((start) => leadsTo(start, frame)));
  return marked.filter((frame) => candidates[frame] < 0 || fixed.includes(frame));
}
