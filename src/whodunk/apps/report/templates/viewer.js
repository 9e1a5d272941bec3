// The clip that the address names is enlarged by the style sheet. This plays it under its boxes,
// or steps through the close-ups in the page where its video is not at hand.

const SLOW = 0.5; // of the speed of play, since a clip lasts only a second
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const extent = ([x1, y1, x2, y2]) => ({ x: x1, y: y1, width: x2 - x1, height: y2 - y1 });

// The box at a position that may lie between two sampled frames. It does not glide across a cut.
function boxAt(boxes, position) {
  const [before, after] = [boxes[Math.floor(position)], boxes[Math.ceil(position)]];
  const reach = before && after && Math.min(extent(before).height, extent(after).height);
  if (!reach || before.some((value, at) => Math.abs(after[at] - value) > reach)) return boxes[Math.round(position)];
  return before.map((value, at) => value + (position % 1) * (after[at] - value));
}

function drawBoxes(view, frames, position) {
  const svg = view.querySelector("svg");
  const predicted = frames.standing[Math.round(position)] ? "predicted" : "predicted overruled";
  svg.textContent = "";
  for (const [boxes, kind] of [[frames.truth, "truth"], [frames.predicted, predicted]]) {
    const box = boxAt(boxes, position);
    if (!box) continue;
    const rect = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
    for (const pair of Object.entries({ ...extent(box), class: kind })) rect.setAttribute(...pair);
  }
}

// Returns the function that puts the card back as it was.
function openClip(card) {
  const frames = JSON.parse(card.dataset.frames);
  const count = frames.truth.length;
  const views = card.querySelector(".views");
  const closed = views.innerHTML;
  const [wide, close] = views.children;
  const video = element("video", { muted: true, loop: true, playsInline: true });
  const canvas = element("canvas", { width: 450, height: 600 });
  const toggle = element("button", { textContent: "Pause", hidden: true });
  const [controls, note] = [element("div", { className: "controls" }), element("p", { className: "status" })];
  const top = Math.max(...frames.attention, 2 / count);
  const bars = frames.attention.map((weight, frame) => {
    const title = [`Frame ${frame + 1}`, frames.verdicts[frame], `attention ${weight.toFixed(2)}`];
    const bar = element("button", { className: "bar", title: title.filter(Boolean).join(", ") });
    bar.dataset.mark = frames.verdicts[frame];
    bar.style.setProperty("--height", `${(100 * weight) / top}%`);
    bar.onclick = () => step(frame);
    return bar;
  });
  let request, drawnAt;

  function show(position) {
    bars.forEach((bar, frame) => bar.classList.toggle("shown", frame === Math.round(position)));
    if (!close) return;
    const crop = Object.values(extent(boxAt(frames.crops, position)));
    close.querySelector("svg").setAttribute("viewBox", crop.join(" "));
    drawBoxes(close, frames, position);
    return crop;
  }
  function follow() {
    request = requestAnimationFrame(follow);
    if (video.seeking || video.currentTime === drawnAt) return;
    drawnAt = video.currentTime;
    const position = Math.min(Math.max((video.currentTime / video.duration) * count - 0.5, 0), count - 1);
    drawBoxes(wide, frames, position);
    const crop = show(position);
    if (!crop) return;
    // The whole video is drawn at the frames' size, since its own may be smaller or stretched.
    const { width, height } = wide.querySelector("svg").viewBox.baseVal;
    const [pen, zoom] = [canvas.getContext("2d"), canvas.height / crop[3]];
    pen.setTransform(zoom, 0, 0, zoom, -zoom * crop[0], -zoom * crop[1]);
    pen.drawImage(video, 0, 0, width, height);
  }
  function step(frame) {
    note.textContent = bars[frame].title;
    if (video.isConnected) {
      video.pause();
      video.currentTime = ((frame + 0.5) / count) * video.duration;
    } else if (frames.stepped) {
      close.querySelector("img").style.left = `${-100 * frame}%`;
      show(frame);
    }
  }

  video.addEventListener("loadeddata", () => {
    wide.querySelector("svg").before(video);
    if (close) close.querySelector("svg").before(canvas);
    video.playbackRate = Math.min(Math.max(SLOW / frames.speed, 0.1), 4);
    toggle.hidden = false;
    toggle.onclick();
    follow();
  }, { once: true });
  video.onplay = video.onpause = () => (toggle.textContent = video.paused ? "Play" : "Pause");
  video.onerror = () => {
    const instead = frames.stepped ? "The bars step through the close-ups." : "Only one frame is in this file.";
    note.textContent = `The clip's video is not beside this page, or this browser cannot play it. ${instead}`;
    controls.hidden = !frames.stepped;
    card.querySelector(".video").hidden = true;
  };
  toggle.onclick = () => (video.paused ? video.play().catch(video.onpause) : video.pause());
  video.src = card.querySelector(".video").href;
  video.load();
  controls.append(toggle, ...bars);
  views.after(controls, note);
  show(frames.poster);

  return () => {
    cancelAnimationFrame(request);
    video.removeAttribute("src");
    video.load();
    views.innerHTML = closed;
    controls.remove();
    note.remove();
  };
}

let closeClip;
function openTarget() {
  if (closeClip) closeClip();
  closeClip = target() && target().matches("article") && openClip(target());
}
addEventListener("hashchange", openTarget);
addEventListener("keydown", ({ key }) => key === "Escape" && closeClip && (location.hash = target().querySelector("h3").id));
openTarget();

const compare = document.querySelector("#compare input");
if (compare) compare.onchange = () => compare.closest("section").classList.toggle("compared", compare.checked);
