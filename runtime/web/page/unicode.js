// What the module asks about characters.

/** The flags of text/breaks.h. */
const BREAKS = { line: 1, word: 2, grapheme: 4 };
const RIGHT_TO_LEFT = '[\\p{scx=Arabic}\\p{scx=Hebrew}\\p{scx=Syriac}\\p{scx=Thaana}]';
/** The browser must shape these as a whole. */
const JOINED = new RegExp(`^(?:${RIGHT_TO_LEFT}+(?: +${RIGHT_TO_LEFT}+)*|[\\u0900-\\u0dff\\u200c\\u200d]+)`, 'u');
const IDEOGRAPH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const LONGEST_CLUSTER = 400;

/** @type {Partial<Record<'grapheme' | 'word', Intl.Segmenter>>} */
const segmenters = {};

/** @param {string} text @param {'grapheme' | 'word'} granularity */
function segmentsOf(text, granularity) {
  return (segmenters[granularity] ??= new Intl.Segmenter('en', { granularity })).segment(text);
}

/** @param {string} text */
function sizeInUtf8(text) {
  return encoder.encode(text).length;
}

/** A simple form of Unicode's rules. @param {string} before @param {string} after @param {boolean} startsWord */
function mayBreakLine(before, after, startsWord) {
  if (!before || /^[\s\p{Pe}\p{Po}]/u.test(after) && !(before === ' ' && /^["'#&*@]/.test(after))) return false;
  return /[ \u200b\u2013\u2014]/.test(before) || (before === '-' && /^\p{L}/u.test(after)) ||
    IDEOGRAPH.test(before + after) || (startsWord && /\p{sc=Thai}/u.test(after));
}

/** @param {string} text @param {Uint8Array} breaks */
function findBreaks(text, breaks) {
  let at = 0;
  let before = '';
  breaks.fill(0);
  for (const word of segmentsOf(text, 'word')) {
    // Most text is ASCII, where each character is a grapheme.
    const isAscii = sizeInUtf8(word.segment) === word.segment.length;
    const graphemes = isAscii ? word.segment : Array.from(segmentsOf(word.segment, 'grapheme'), (each) => each.segment);
    let startsWord = at > 0;
    for (const grapheme of graphemes) {
      breaks[at] = BREAKS.grapheme | (startsWord ? BREAKS.word : 0) |
        (mayBreakLine(before, grapheme, startsWord) ? BREAKS.line : 0);
      at += isAscii ? 1 : sizeInUtf8(grapheme);
      before = grapheme;
      startsWord = false;
    }
  }
}

/** Digits come in rows of ten, from zero up. @param {number} code */
function digitOf(code) {
  let zero = code + 1;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return zero > code ? -1 : (code - zero) % 10;
}

/** @param {Instance} instance @returns {Imports} */
function unicodeImports(instance) {
  return {
    vr_page_normalize: (text, size, byCompatibility, out) =>
      instance.append(out, instance.text(text, size).normalize(byCompatibility ? 'NFKC' : 'NFC')),
    vr_page_lower_case: (code) => String.fromCodePoint(code).toLowerCase().codePointAt(0),
    vr_page_class_of(code) {
      const character = String.fromCodePoint(code);
      return /\p{Zs}/u.test(character) ? 1 : /\p{Sc}/u.test(character) ? 2 : 0;
    },
    vr_page_digit_of: digitOf,
    vr_page_find_breaks: (text, size, breaks) => findBreaks(instance.text(text, size), instance.bytes(breaks, size)),
    vr_page_cluster_size(at, size) {
      const text = instance.text(at, Math.min(size, LONGEST_CLUSTER));
      const cluster = JOINED.exec(text)?.[0] ?? segmentsOf(text, 'grapheme').containing(0)?.segment ?? ' ';
      return cluster.includes('\ufffd') ? 1 : sizeInUtf8(cluster);
    },
  };
}
