// What tessellator.js uses of libtess.js, which the build puts in front of it.
declare namespace libtess {
  const gluEnum: Record<string, number>;
  const windingRule: Record<string, number>;
  class GluTesselator {
    gluTessCallback(which: number, callback: (...values: never[]) => unknown): void;
    gluTessProperty(which: number, value: number): void;
    gluTessNormal(x: number, y: number, z: number): void;
    gluTessBeginPolygon(data: null): void;
    gluTessBeginContour(): void;
    gluTessVertex(at: number[], label: { point: number }): void;
    gluTessEndContour(): void;
    gluTessEndPolygon(): void;
  }
}
