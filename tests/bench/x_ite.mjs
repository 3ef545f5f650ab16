// A page that plays a scene in X_ITE. Its `ready` is settled with the first picture.
import fs from 'node:fs';
import path from 'node:path';

/** Writes it beside the scene, and returns its name. `dist` is the folder that holds x_ite.min.js. */
export function xitePage(dist, scene) {
  const { dir, base, name } = path.parse(scene);
  if (!fs.existsSync(path.join(dir, 'x_ite'))) fs.symlinkSync(path.resolve(dist), path.join(dir, 'x_ite'));
  fs.writeFileSync(path.join(dir, `${name}-x_ite.html`), `<!DOCTYPE html><script src="x_ite/x_ite.min.js"></script>
    <x3d-canvas style="position: fixed; inset: 0; width: 100%; height: 100%" splashScreen="false" notifications="false"></x3d-canvas>
    <script>window.ready = X3D().then(async () => {
      await X3D.getBrowser().loadURL(new X3D.MFString('${base}'));
      await X3D.getBrowser().nextFrame();
    });</script>`);
  return `${name}-x_ite.html`;
}
