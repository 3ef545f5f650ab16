// XML and JSON that reach the scene while it plays.

/** The vr_xml_event of codec/xml/reader.h. */
const XML_EVENT = { done: 0, begin: 1, end: 2, text: 3 };

/** @param {number} number */
function bytesOfInteger(number) {
  return new Uint8Array(Uint32Array.of(number).buffer);
}

/**
 * The document is never part of the page, so nothing in it runs or loads.
 * @param {string} text
 * @returns {(number | string)[] | string} the values of a VR_RECORD_XML, or what is wrong
 */
function xmlEvents(text) {
  const root = new DOMParser().parseFromString(text, 'application/xml');
  const error = root.getElementsByTagName('parsererror')[0];
  if (error) return (error.getElementsByTagName('div')[0] ?? error).textContent?.trim() ?? '';
  /** @type {(number | string)[]} */
  const values = [];
  /** @type {Node | null} */
  let node = root.documentElement;
  while (node) {
    if (node.nodeType === node.ELEMENT_NODE) {
      const element = /** @type {Element} */ (node);
      const attributes = Array.from(element.attributes).filter((each) => !each.prefix && each.name !== 'xmlns');
      values.push(XML_EVENT.begin, element.localName, 1, 1, attributes.length);
      for (const each of attributes) values.push(each.name, each.value);
    } else if (node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE) {
      values.push(XML_EVENT.text, node.nodeValue ?? '', Number(node.nodeType === node.CDATA_SECTION_NODE), 1);
    }
    /** @type {Node | null} */
    let next = node.firstChild;
    for (; node && !next; node = node === root.documentElement ? null : node.parentNode) {
      if (node.nodeType === node.ELEMENT_NODE) values.push(XML_EVENT.end);
      next = node === root.documentElement ? null : node.nextSibling;
    }
    node = next;
  }
  values.push(XML_EVENT.done);
  return values;
}

/** As table/json.c writes a cell. @param {unknown} value */
function cellOf(value) {
  if (value === undefined || value === null) return '';
  if (typeof value === 'object') return Array.isArray(value) ? '[...]' : '{...}';
  return String(value).replaceAll('\0', ' ');
}

/** @param {string} text @returns {string[][] | string} the header and the rows, or what is wrong */
function jsonTable(text) {
  /** @type {unknown} */
  let list;
  try {
    list = JSON.parse(text);
  } catch (error) {
    return `its JSON has a mistake: ${/** @type {Error} */ (error).message}`;
  }
  if (!Array.isArray(list)) return 'it is one JSON object; write a list of them, one for each row';
  const wrong = list.findIndex((row) => typeof row !== 'object' || row === null || Array.isArray(row));
  if (wrong >= 0) return `item ${wrong + 1} is no object; write [{"column": value}, ...]`;
  const keys = [...new Set(list.flatMap(Object.keys))];
  const mostCells = 2e7;
  if (keys.length * list.length > mostCells) return `it has over ${mostCells} cells; make it smaller`;
  return [keys.map(cellOf), ...list.map((row) => keys.map((key) => cellOf(Object.hasOwn(row, key) ? row[key] : null)))];
}

/** @param {Instance} instance @returns {Imports} */
function parserImports(instance) {
  /** @param {number} out @param {string} message */
  const refuse = (out, message) => {
    instance.append(out, message);
    return false;
  };
  return {
    vr_page_parse_xml(text, size, out) {
      const values = xmlEvents(instance.text(text, size));
      if (typeof values === 'string') return refuse(out, values);
      for (const value of values) {
        const bytes = typeof value === 'string' ? encoder.encode(`${value}\0`) : null;
        instance.append(out, bytesOfInteger(bytes ? bytes.length : Number(value)));
        if (bytes) instance.append(out, bytes);
      }
      return true;
    },
    vr_page_parse_json_table(text, size, out) {
      const rows = jsonTable(instance.text(text, size));
      if (typeof rows === 'string') return refuse(out, rows);
      instance.append(out, bytesOfInteger(rows[0].length));
      for (const row of rows) instance.append(out, row.map((cell) => `${cell}\0`).join(''));
      return true;
    },
  };
}
