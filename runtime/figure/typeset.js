// Sets formulas with MathJax. Each comes on standard input as a line that says "inline" or "display", its TeX and a
// NUL. Each answer is an SVG, or "!" and the mistake, and a NUL. It exits with 127 if there is no MathJax.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {object} MathJax
 * @property {(tex: string, options: {display: boolean}) => unknown} tex2svg
 * @property {() => void} texReset
 * @property {{adaptor: {innerHTML: (node: unknown) => string}, getComponents: () => void}} startup
 */

// None of these loads a file. The current folder is never searched, since it may hold a stranger's scene.
const packages = ["base", "ams", "amscd", "boldsymbol", "braket", "cancel", "cases", "centernot", "color",
  "configmacros", "gensymb", "html", "mathtools", "mhchem", "newcommand", "textcomp", "textmacros", "upgreek"];
const folders = [path.join(process.argv[1], "node_modules"), ...(process.env.NODE_PATH ?? "").split(":"),
  path.join(process.execPath, "../../lib/node_modules"), "/usr/local/lib/node_modules", "/usr/share/nodejs"];
const main = folders.filter(path.isAbsolute).map((folder) => path.join(folder, "mathjax/es5/node-main.js"))
  .find(fs.existsSync);

/**
 * @param {MathJax} mathjax
 * @param {string} question
 * @returns {string}
 */
function answer(mathjax, question) {
  const tex = question.slice(question.indexOf("\n") + 1);
  try {
    return mathjax.startup.adaptor.innerHTML(mathjax.tex2svg(tex, { display: !question.startsWith("inline") }));
  } catch (error) {
    return `!${/** @type {Error} */ (error).message}`;
  } finally {
    // What one formula defines must not reach the next, or an answer would depend on its batch.
    mathjax.texReset();
    if (/\\(def|let|newc|newe|renew|Declare)/.test(tex)) mathjax.startup.getComponents();
  }
}

if (!main) process.exit(127);
require(main).init({
  loader: { load: ["input/tex-full", "output/svg"] },
  svg: { fontCache: "none" },
  tex: {
    packages,
    macros: { key: ["\\cssId{#1}{#2}", 2] },
    formatError: (/** @type {unknown} */ _input, /** @type {Error} */ error) => { throw error; },
  },
}).then((/** @type {MathJax} */ mathjax) => {
  for (const question of fs.readFileSync(0, "utf8").split("\0").slice(0, -1))
    process.stdout.write(`${answer(mathjax, question)}\0`);
});
