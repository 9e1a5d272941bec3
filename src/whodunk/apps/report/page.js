// The gallery and the list of plays. Names reach the page only as text nodes.

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Fills `list` with the items that pass the section's menus, a batch at a time.
function filtered(section, list, items, render, batch) {
  const menus = [...section.querySelectorAll("select")];
  const more = section.querySelector("button");
  let passing;
  for (const menu of menus) {
    const values = [...new Set(items.map((item) => item[menu.name]))].filter(Boolean).sort();
    menu.append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
    menu.onchange = start;
  }
  function start() {
    passing = items.filter((item) => menus.every(({ name, value }) => !value || item[name] === value));
    section.querySelector("output").textContent = `${passing.length} of ${items.length}`;
    list.replaceChildren();
    more.onclick();
  }
  more.onclick = () => {
    list.append(...passing.splice(0, batch).map(render));
    more.hidden = !passing.length;
  };
  start();
}

const result = (iou) => (iou === null ? "" : iou > CLIPS.hit_iou ? "right" : "wrong");

function verdict(clip) {
  const results = clip.iou.map(result).filter(Boolean);
  if (!results.length) return "no truth";
  return results.filter((word) => word === "right").length > results.length / 2 ? "right" : "wrong";
}

function loaded(src) {
  const image = element("img", { src });
  return image.decode().then(() => image, () => null);
}

// The frame from the page itself, else from the clip's strip beside the page, else the nearest one.
async function findPicture(clip, frame) {
  if (!clip.pictures[frame]) {
    const strip = await (clip.strip ??= loaded(`clips/${clip.game}/${clip.name}.jpg`));
    const width = strip?.width / clip.iou.length;
    if (strip) return { frame, source: [strip, frame * width, 0, width, strip.height] };
    const held = Object.keys(clip.pictures).map(Number);
    frame = held.sort((a, b) => Math.abs(a - frame) - Math.abs(b - frame))[0] ?? frame;
  }
  return { frame, source: clip.pictures[frame] && [await loaded(clip.pictures[frame])] };
}

function card(clip) {
  const [width, height] = clip.size;
  const canvas = element("canvas", { width: Math.round((432 * width) / height), height: 432 });
  const [bars, facts] = [element("div", { className: "bars" }), element("p")];
  let latest;
  async function show(wanted) {
    latest = wanted;
    const { frame, source } = await findPicture(clip, wanted);
    if (wanted !== latest) return;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(canvas.height / height, canvas.height / height);
    if (source) pen.drawImage(...source, 0, 0, width, height);
    for (const [box, colour, line] of [[clip.truth[frame], "#1e6bff", 60], [clip.predicted[frame], "#ff2020", 130]]) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: height / line });
      if (box) pen.strokeRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    }
    [...bars.children].forEach((bar, at) => bar.classList.toggle("shown", at === frame));
    const numbers = ["attention", "score", "iou"].filter((name) => clip[name][frame] !== null);
    const listed = numbers.map((name) => `, ${name.replace("iou", "IoU")} ${clip[name][frame].toFixed(2)}`);
    facts.textContent = `${clip.name} (${clip.split})\nframe ${frame + 1}${listed.join("")}`;
  }
  const top = Math.max(...clip.attention, 2 / clip.attention.length);
  clip.attention.forEach((weight, frame) => {
    const bar = element("span", { className: result(clip.iou[frame]), tabIndex: 0 });
    bar.style.setProperty("--height", `${(100 * weight) / top}%`);
    bar.onpointerenter = bar.onfocus = () => show(frame);
    bars.append(bar);
  });
  const title = element("h3", { textContent: `${[clip.player, clip.action].filter(Boolean).join(": ")} ` });
  title.append(element("span", { textContent: `(${clip.verdict})`, className: clip.verdict }));
  const article = element("article");
  article.append(canvas, bars, title, facts);
  show(clip.release);
  return article;
}

function playRow(play) {
  const row = element("tr");
  for (const column of PLAYS.columns) row.insertCell().append(play[column]);
  return row;
}

const byId = (id) => document.getElementById(id);
if (CLIPS) {
  const cards = CLIPS.cards.map((clip) => ({ ...clip, verdict: verdict(clip) }));
  filtered(byId("clips"), byId("cards"), cards, card, 24);
}
if (PLAYS) {
  const plays = PLAYS.rows.map((row) => Object.fromEntries(PLAYS.columns.map((name, at) => [name, row[at]])));
  filtered(byId("plays"), byId("play-rows"), plays, playRow, 25);
}
