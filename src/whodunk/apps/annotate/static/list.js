// The list of clips, with its search and filters.

import { $, clockTime, element, joined, offer, percent, worded } from "./dom.js";

const MAX_ROWS = 400;
const OUTCOMES = ["missed", "made"];
let rows = new Map();
let current;
export let clips = []; // the most useful first

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const distinct = (field) => [...new Set(clips.map((clip) => clip[field]))].filter(Boolean).sort((a, b) => a.localeCompare(b));
const least = ({ confidence, box_confidence }) => Math.min(confidence ?? 2, box_confidence ?? 2); // 2 if unknown

export const who = ({ player, number }) => player || (number && `#${number}`);
export const title = (clip) => [who(clip), [clip.action || "no class", OUTCOMES[clip.made]].filter(Boolean).join(", ")].filter(Boolean).join(": ");
export const gameClock = ({ period, clock }) => [/^\d+$/.test(period) ? `P${period}` : period, clock].filter(Boolean).join(" ");

function passes(clip) {
  const [game, player, limit] = ["by-game", "by-player", "by-confidence"].map((id) => $(id).value);
  if ((game && clip.game !== game) || (player && clip.player !== player) || (limit && least(clip) >= limit)) return false;
  return plain($("search").value).split(/\s+/).every((word) => clip.searched.includes(word));
}

function ordered() {
  const key = { place: (clip) => clip.place, doubt: least }[$("order").value];
  return key ? [...clips].sort((a, b) => key(a) - key(b)) : clips;
}

// The listed clip that Space leads to. `lastSeen` gives a clip's place among the visits, or -1.
export function following(name, lastSeen) {
  const all = ordered();
  const at = all.findIndex((clip) => clip.name === name);
  // In game order a review goes on from here. The other orders change with the work.
  if ($("order").value === "place" && at >= 0 && passes(all[at])) return all.slice(at + 1).find(passes);
  return all.filter((clip) => clip.name !== name && passes(clip)).sort((a, b) => lastSeen(a.name) - lastSeen(b.name))[0];
}

export const listed = () => ordered().filter(passes);

export function setClips({ queue, progress }) {
  clips = queue;
  for (const clip of clips) {
    const { team, number, text, name, video, split, dropped } = clip;
    clip.searched = plain(joined(title(clip), gameClock(clip), team, number && `#${number}`, text, name, video, split, dropped && "dropped"));
  }
  // A filter that is in use stays, even when its last clip has changed.
  const choices = (field, id) => [...new Set([...distinct(field), $(id).value])].filter(Boolean).map((each) => [each, each]);
  offer($("by-game"), [["All games", ""], ...choices("game", "by-game")]);
  offer($("by-player"), [["All players", ""], ...choices("player", "by-player")]);
  offer($("players"), distinct("player").map((each) => [each, each]));
  $("progress").replaceChildren();
  for (const { action, train, test } of progress) {
    const row = $("progress").insertRow();
    row.insertCell().append(action);
    for (const [value, max] of [train, test]) {
      row.insertCell().append(element("progress", { value, max }), `${value}/${max}`);
    }
  }
  showList();
}

export function showList() {
  const found = listed();
  const start = Math.max(0, Math.min(found.findIndex(({ name }) => name === current) - MAX_ROWS / 2, found.length - MAX_ROWS));
  rows = new Map(found.slice(start, start + MAX_ROWS).map((clip) => [clip.name, row(clip)]));
  // A row that is replaced while the mouse is down on it loses the click.
  const [buttons, before] = [[...rows.values()], $("queue").children];
  if (buttons.length !== before.length || buttons.some((button, at) => button !== before[at])) $("queue").replaceChildren(...buttons);
  const hidden = found.length > MAX_ROWS && `${MAX_ROWS} are shown`;
  $("count").textContent = joined(`${found.length} of ${clips.length} clips`, `${found.filter(({ done }) => done).length} boxed`, hidden);
  if (!found.length) $("count").textContent = worded("No event matches. Change the search or the filters.");
}

function row(clip) {
  const button = rows.get(clip.name) ?? element("button", { value: clip.name, tabIndex: -1 });
  if (!button.firstChild) button.append(element("strong"), element("small"));
  button.classList.toggle("dropped", clip.dropped);
  button.classList.toggle("current", clip.name === current);
  const sure = least(clip) <= 1 && `${percent(least(clip))} sure`;
  button.firstChild.textContent = `${clip.done ? "✓ " : ""}${title(clip)}`;
  button.lastChild.textContent = joined(clip.name, gameClock(clip) || clockTime(clip.release_s), clip.dropped ? "dropped" : clip.split, sure);
  return button;
}

export function markCurrent(name) {
  current = name;
  showList();
  const [list, shown] = [$("queue"), rows.get(name)];
  if (!shown) return;
  // Only the list scrolls. On a phone the picture would leave the screen.
  list.scrollTop = Math.max(Math.min(list.scrollTop, shown.offsetTop), shown.offsetTop + shown.offsetHeight - list.clientHeight);
}
