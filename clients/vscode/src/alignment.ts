/** The server counts a CJK character as two columns, but most fonts draw it narrower than that. */

import { type Disposable, Range, type TextEditor, window, workspace } from "vscode";
import { SCHEME } from "./protocol";

const WIDE = /[\u2e80-\u303e\u3041-\ua4cf\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}]+/gu;
// Lines beyond the visible ones, so that scrolling shows no jump.
const MARGIN = 100;

export function registerAlignment(): Disposable[] {
  const twoColumns = window.createTextEditorDecorationType({ letterSpacing: "calc(2ch - 1em)" });
  const align = (editors: readonly TextEditor[]) => {
    for (const editor of editors.filter((each) => each.document.uri.scheme === SCHEME)) {
      editor.setDecorations(twoColumns, [...wideRanges(editor)]);
    }
  };
  return [
    twoColumns,
    window.onDidChangeVisibleTextEditors(align),
    window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => align([textEditor])),
    workspace.onDidChangeTextDocument(({ document }) =>
      align(window.visibleTextEditors.filter((editor) => editor.document === document)),
    ),
  ];
}

function* wideRanges({ document, visibleRanges }: TextEditor): Iterable<Range> {
  let line = 0;
  for (const { start, end } of visibleRanges) {
    const stop = Math.min(end.line + MARGIN, document.lineCount);
    for (line = Math.max(line, start.line - MARGIN); line < stop; line++) {
      for (const { index, 0: run } of document.lineAt(line).text.matchAll(WIDE)) {
        yield new Range(line, index, line, index + run.length);
      }
    }
  }
}
