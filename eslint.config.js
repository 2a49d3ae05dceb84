/** ESLint's settings, which refuse what the oldest supported browsers lack, by MDN's data. */

import css from "@eslint/css";
import data from "@mdn/browser-compat-data" with { type: "json" };

const FLOOR = { safari: 15.4, safari_ios: 15.4, chrome: 109, firefox: 115 };
const MESSAGE = "Safari 15.4, Chrome 109 or Firefox 115 lacks it.";

/** A browser that ignores these loses only speed or polish. */
const OPTIONAL_CSS = [
  "@page",
  "break-after",
  "contain-intrinsic-size",
  "content-visibility",
  "cursor",
  "resize",
  "text-wrap",
];
/** Properties of our own objects and the libraries', named like something new in browsers. */
const OWN_NAMES = ["capture", "ms", "number", "role", "share"];
/** Socket.IO's code for Node and for WebTransport, which no page runs. */
const UNREACHED = ["getSetCookie", "WebTransport"];

/** Whether the floor has a feature, under its own name or with `prefix`. */
function isSupported(feature, prefix) {
  return Object.entries(FLOOR).every(([browser, version]) =>
    [feature.__compat.support[browser]].flat().some((way) => {
      const since = Number.parseFloat(String(way.version_added).replace("≤", ""));
      const until = Number.parseFloat(way.version_removed ?? Infinity);
      const isPlain = !way.flags && !way.alternative_name && (!way.prefix || way.prefix === prefix);
      return isPlain && since <= version && version < until;
    }),
  );
}

const lacks = (feature, prefix) => Boolean(feature?.__compat) && !isSupported(feature, prefix);
const parts = (feature) => Object.entries(feature).filter(([, part]) => part.__compat);

const builtIns = [...parts(data.api), ...parts(data.javascript.builtins)];
const members = builtIns
  .filter(([, owner]) => !lacks(owner))
  .flatMap(([object, owner]) =>
    parts(owner).map(([name, member]) => {
      return { object, property: name.replace(/_static$/, ""), isLacking: lacks(member) };
    }),
  );
const lacking = members.filter(({ isLacking }) => isLacking);
const present = new Set(members.filter((each) => !each.isLacking).map((each) => each.property));

// ESLint knows no types. So a name is refused on any object only if the floor has it on none.
const properties = lacking
  .filter(({ property }) => ![...OWN_NAMES, ...UNREACHED].includes(property))
  .map(({ object, property }) => {
    const instance = { Document: "document", Navigator: "navigator", Window: "window" }[object];
    return present.has(property) ? { object: instance ?? object, property } : { property };
  });
const globals = [...builtIns, ...parts(data.api.Window)]
  .filter(([name, each]) => lacks(each) && !UNREACHED.includes(name))
  .map(([name]) => name);

/** CSS functions and units may be listed at any depth. */
function valueTypes(feature) {
  return parts(feature).flatMap(([name, part]) => [[name, part], ...valueTypes(part)]);
}
const types = valueTypes(data.css.types);

function checkCss(context) {
  const check = (node, name, isLacking) => {
    if (!isLacking || OPTIONAL_CSS.includes(name)) return;
    context.report({ loc: node.loc, message: `${name}: ${MESSAGE}` });
  };
  const selector = (node) => check(node, node.name, lacks(data.css.selectors[node.name]));
  return {
    Declaration(node) {
      const feature = data.css.properties[node.property];
      if (!feature || OPTIONAL_CSS.includes(node.property)) return;
      const beside = context.sourceCode.getParent(node).children ?? [];
      const hasPrefix = beside.some(({ property }) => property === `-webkit-${node.property}`);
      const prefix = hasPrefix ? "-webkit-" : undefined;
      check(node, node.property, lacks(feature, prefix));
      for (const { name } of node.value.children ?? []) {
        check(node, name, lacks(feature[name], prefix) && !hasPrefix);
      }
    },
    // As text, since the parser does not look inside a custom property's value.
    "Declaration:exit"(node) {
      const text = context.sourceCode.getText(node);
      for (const [, called] of text.matchAll(/([\w-]+)\(/g)) {
        const meanings = types.filter(([name]) => name === called);
        check(node, called, meanings.length && meanings.every(([, type]) => lacks(type)));
      }
      for (const [, unit] of text.matchAll(/[\s(][-\d.]+([a-z]+)/g)) {
        const name = unit.startsWith("cq") ? "container_query_length_units" : unit;
        check(node, unit, lacks(data.css.types.length[name]));
      }
    },
    Atrule: (node) => check(node, `@${node.name}`, lacks(data.css["at-rules"][node.name])),
    FeatureRange: (node) => check(node, "range", lacks(data.css["at-rules"].media.range_syntax)),
    "Rule Rule, Rule Atrule": (node) => check(node, "nesting", lacks(data.css.selectors.nesting)),
    PseudoClassSelector: selector,
    PseudoElementSelector: selector,
  };
}

export default [
  {
    files: ["**/*.js"],
    // The floor reads all of ES2022's syntax but for what is listed below.
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "StaticBlock", message: MESSAGE },
        { selector: String.raw`Literal[regex.pattern=/\(\?<[=!]/]`, message: MESSAGE },
      ],
      "no-restricted-globals": ["error", ...new Set(globals)],
      "no-restricted-properties": [
        "error",
        ...new Map(properties.map((each) => [JSON.stringify(each), each])).values(),
      ],
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css, floor: { rules: { css: { create: checkCss } } } },
    rules: { "floor/css": "error" },
  },
];
