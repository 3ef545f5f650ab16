// Characters that the export did not pack. A page cannot read the browser's fonts, so it draws the characters large
// and traces their edges.

const TRACED_EM = 128;
const WIDEST_TRACING = 8192;

/**
 * Marching squares, at half cover. The outermost pixels must be clear.
 * @param {ImageData} image
 * @returns {number[][][]} contours of points in pixels, each with the ink on its right
 */
function traceEdges({ width, height, data }) {
  const cover = (/** @type {number} */ pixel) => data[4 * pixel + 3] - 127.5;
  // An edge is 2 * a pixel, towards the next to the right, or one more than that, towards the next below.
  /** @type {Map<number, number>} */
  const nextEdge = new Map();
  for (let pixel = 0; pixel < width * (height - 1) - 1; pixel++) {
    const inked = [pixel, pixel + 1, pixel + width + 1, pixel + width].map((corner) => cover(corner) > 0);
    const edges = [2 * pixel, 2 * (pixel + 1) + 1, 2 * (pixel + width), 2 * pixel + 1];
    for (let side = 0; side < 4; side++) {
      if (!inked[side] || inked[(side + 1) % 4]) continue;
      let other = side + 1;
      while (!inked[(other + 1) % 4]) other++;
      nextEdge.set(edges[side], edges[other % 4]);
    }
  }
  const contours = [];
  for (const [first] of nextEdge) {
    const points = [];
    for (let edge = first, next; (next = nextEdge.get(edge)) !== undefined; edge = next) {
      const [pixel, isDown] = [edge >> 1, edge & 1];
      const share = cover(pixel) / (cover(pixel) - cover(pixel + (isDown ? width : 1)));
      points.push([pixel % width + 0.5 + (isDown ? 0 : share), Math.floor(pixel / width) + 0.5 + (isDown ? share : 0)]);
      nextEdge.delete(edge);
    }
    contours.push(points);
  }
  return contours;
}

/** Drops each point that an edge can skip. @param {number[][]} points */
function simplified(points) {
  const mostError = 0.15;
  const kept = [];
  for (let from = 0, to = 0; from < points.length; from = to) {
    const [x, y] = points[from];
    kept.push(points[from]);
    for (to = from + 1; to < points.length; to++) {
      const [endX, endY] = points[(to + 1) % points.length];
      const reach = mostError * Math.hypot(endX - x, endY - y);
      const strays = (/** @type {number[]} */ p) => Math.abs((p[0] - x) * (endY - y) - (p[1] - y) * (endX - x)) >= reach;
      if (points.slice(from + 1, to + 1).some(strays)) break;
    }
  }
  return kept;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {string} font @param {string} text */
function outlineOf(pen, font, text) {
  const margin = 3;
  pen.font = font;
  const ink = pen.measureText(text);
  const scale = Math.min(1, WIDEST_TRACING / (ink.actualBoundingBoxLeft + ink.actualBoundingBoxRight + 1));
  const left = Math.ceil(scale * ink.actualBoundingBoxLeft) + margin;
  const top = Math.ceil(scale * ink.actualBoundingBoxAscent) + margin;
  const width = (pen.canvas.width = Math.max(1, left + Math.ceil(scale * ink.actualBoundingBoxRight) + margin));
  const height = (pen.canvas.height = Math.max(1, top + Math.ceil(scale * ink.actualBoundingBoxDescent) + margin));
  pen.rect(1, 1, width - 2, height - 2);
  pen.clip();
  pen.setTransform(scale, 0, 0, scale, left, top);
  pen.font = font;
  pen.fillText(text, 0, 0);
  const em = scale * TRACED_EM;
  return Float32Array.from(traceEdges(pen.getImageData(0, 0, width, height)).flatMap((contour) =>
    [...simplified(contour).flatMap(([x, y]) => [(x - left) / em, (top - y) / em]), NaN, NaN]));
}

/** @param {Instance} instance @param {() => OffscreenCanvasRenderingContext2D} getPen @returns {Imports} */
function glyphImports(instance, getPen) {
  /** @type {{ font: string, text: string, advance: number }[]} */
  const clusters = [];
  /** @type {Map<string, number>} */
  const numbers = new Map();
  return {
    vr_page_set_cluster(family, weight, italic, at, size, advance) {
      const font = `${italic ? 'italic ' : ''}${weight} ${TRACED_EM}px ${instance.text(family)}`;
      const text = instance.text(at, size);
      let number = numbers.get(`${font}\n${text}`);
      if (!number) {
        const pen = getPen();
        pen.font = font;
        number = clusters.push({ font, text, advance: pen.measureText(text).width / TRACED_EM });
        numbers.set(`${font}\n${text}`, number);
      }
      instance.floats(advance)[0] = clusters[number - 1].advance;
      return number;
    },
    vr_page_trace_cluster(number, out) {
      const { font, text } = clusters[number - 1];
      instance.append(out, new Uint8Array(outlineOf(getPen(), font, text).buffer));
    },
  };
}
