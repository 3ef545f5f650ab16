// geom/glu.c, on libtess.js.

/** @typedef {{ point: number }} Label */

/** @param {Instance} instance @returns {Imports} */
function tessellatorImports(instance) {
  const { gluEnum, windingRule } = libtess;

  /** @param {number[]} at @param {(Label | null)[]} labels @param {number[]} weights */
  function cross(at, labels, weights) {
    const first = labels[0];
    if (!first || !labels[2]) return first; // two points that coincide
    const points = labels.map((label) => (label ?? first).point);
    return { point: instance.call.addCrossing(at[0], at[1], ...points, ...weights.map((w, i) => (labels[i] ? w : 0))) };
  }

  return {
    vr_page_tessellate(pointsAt, cornersAt, endsAt, ringCount, isEvenOdd) {
      let isRefused = false;
      const glu = new libtess.GluTesselator();
      glu.gluTessCallback(gluEnum.GLU_TESS_VERTEX, (/** @type {Label} */ label) => instance.call.addCorner(label.point));
      glu.gluTessCallback(gluEnum.GLU_TESS_COMBINE, cross);
      glu.gluTessCallback(gluEnum.GLU_TESS_ERROR, () => (isRefused = true));
      glu.gluTessNormal(0, 0, 1);
      glu.gluTessProperty(gluEnum.GLU_TESS_WINDING_RULE,
        isEvenOdd ? windingRule.GLU_TESS_WINDING_ODD : windingRule.GLU_TESS_WINDING_NONZERO);
      const points = instance.floats(pointsAt);
      const corners = instance.integers(cornersAt);
      let next = 0;
      glu.gluTessBeginPolygon(null);
      for (const end of instance.integers(endsAt, ringCount)) {
        glu.gluTessBeginContour();
        for (; next < end; next++) {
          const point = corners[next];
          glu.gluTessVertex([points[2 * point], points[2 * point + 1], 0], { point });
        }
        glu.gluTessEndContour();
      }
      try {
        glu.gluTessEndPolygon();
      } catch {
        return false; // where GLU gives up, the port may throw
      }
      return !isRefused;
    },
  };
}
