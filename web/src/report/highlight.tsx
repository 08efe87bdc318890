/* Colours source text. Prism only finds the tokens: they become text nodes, never markup. */
import type { ComponentChildren } from "preact";
import Prism from "prismjs/components/prism-core";
import "prismjs/components/prism-clike";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-go";
import "prismjs/components/prism-java";
import "prismjs/components/prism-javascript";
import "prismjs/components/prism-lua";
import "prismjs/components/prism-makefile";
import "prismjs/components/prism-python";
import "prismjs/components/prism-rust";
import "prismjs/components/prism-yaml";

const LANGUAGES: [RegExp, string][] = [
  [/\.[ch]$/, "c"],
  [/\.(cc|cpp|cxx|hh|hpp|hxx|inc|cu)$/, "cpp"],
  [/\.go$/, "go"],
  [/\.(java|kt|cs)$/, "java"],
  [/\.[cm]?[jt]sx?$/, "javascript"],
  [/\.lua$/, "lua"],
  [/(^|\/)(GNU)?[Mm]akefile[^/]*$|\.mk$/, "makefile"],
  [/\.py$/, "python"],
  [/\.rs$/, "rust"],
  [/\.ya?ml$/, "yaml"],
  [/\.(zig|swift|d|m|mm)$/, "clike"],
];

/** Longer text is generated, and Prism's patterns can be slow on it. */
const MAX_CHARACTERS = 12_000;

type Piece = [text: string, kind: string];

function flatten(stream: Prism.TokenStream, kind: string): Piece[] {
  if (typeof stream === "string") return [[stream, kind]];
  if (Array.isArray(stream)) return stream.flatMap((token) => flatten(token, kind));
  return flatten(stream.content, [stream.type, stream.alias].flat().join(" "));
}

/** A hunk can begin or end inside a block comment. Returns the marks that would close it in. */
function missingMarks(text: string): [string, string] {
  const [opens, closes] = [text.indexOf("/*"), text.indexOf("*/")];
  const startsInside = closes >= 0 && (opens < 0 || closes < opens);
  return [startsInside ? "/*" : "", text.lastIndexOf("/*") > text.lastIndexOf("*/") ? "*/" : ""];
}

/** Takes consecutive lines of a file, and gives each one's content. */
export function highlight(lines: string[], file: string): ComponentChildren[] {
  const grammar = Prism.languages[LANGUAGES.find(([pattern]) => pattern.test(file))?.[1] ?? ""];
  const text = lines.join("\n");
  if (!grammar || text.length > MAX_CHARACTERS) return lines;

  const [before, after] = missingMarks(text);
  const result: ComponentChildren[][] = [[]];
  for (const [piece, kind] of flatten(
    Prism.tokenize(`${before}\n${text}\n${after}`, grammar),
    "",
  )) {
    piece.split("\n").forEach((part, index) => {
      if (index > 0) result.push([]);
      const isPlain = /^(punctuation|operator|$)/.test(kind);
      if (part) result.at(-1)?.push(isPlain ? part : <span data-token={kind}>{part}</span>);
    });
  }
  return result.slice(1, -1);
}
