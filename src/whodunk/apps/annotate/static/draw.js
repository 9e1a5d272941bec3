// Painting frames and boxes. Boxes are pixel corners in the video's frame.

export const STYLES = {
  candidate: { colour: "white", width: 1 },
  hovered: { colour: "#ffd200", width: 3 },
  missed: { colour: "#ffb454", width: 3, dash: [3, 3] },
  guess: { colour: "#ff4040", width: 2, dash: [7, 4] },
  given: { colour: "#3d8bff", width: 3 },
  between: { colour: "#3d8bff", width: 3, dash: [4, 4] },
};

// The scale and offset that centre a region of the frame in a canvas.
export function fit(canvas, [x1, y1, x2, y2]) {
  const scale = Math.min(canvas.width / (x2 - x1), canvas.height / (y2 - y1));
  const x = (canvas.width - scale * (x1 + x2)) / 2;
  return { scale, x, y: (canvas.height - scale * (y1 + y2)) / 2 };
}

export function paint(canvas, picture, region, boxes, dimmed) {
  const pen = canvas.getContext("2d");
  const { scale, x, y } = fit(canvas, region);
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, x, y);
  pen.globalAlpha = dimmed ? 0.45 : 1;
  if (picture.naturalWidth ?? picture.width) pen.drawImage(picture, 0, 0);
  pen.globalAlpha = 1;
  for (const [box, style] of boxes) {
    if (!Array.isArray(box)) continue;
    pen.setLineDash((style.dash ?? []).map((length) => length / scale));
    // The dark edge keeps a line visible on a pale floor.
    for (const [colour, width] of [["#00000070", style.width + 2], [style.colour, style.width]]) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: (width * devicePixelRatio) / scale });
      pen.strokeRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    }
  }
}

// A box with room around it for the ball.
export function around([x1, y1, x2, y2]) {
  const margin = 0.2 * (y2 - y1);
  return [x1 - margin, y1 - 1.5 * margin, x2 + margin, y2 + 0.5 * margin];
}

// Of the boxes under a point, the one whose middle it is nearest. -1 if there is none.
export function under(boxes, [x, y]) {
  const offsets = boxes.map((box) => {
    if (!box || x < box[0] || x > box[2] || y < box[1] || y > box[3]) return Infinity;
    return Math.hypot(x - (box[0] + box[2]) / 2, (y - (box[1] + box[3]) / 2) / 2);
  });
  const least = Math.min(...offsets);
  return least < Infinity ? offsets.indexOf(least) : -1;
}
