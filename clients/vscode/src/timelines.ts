/** Opening timelines, switching between their views, and following them as they grow. */

import {
  commands,
  type Disposable,
  l10n,
  languages,
  Range,
  Selection,
  type Tab,
  TabInputText,
  type TextDocument,
  type TextDocumentShowOptions,
  TextEditorRevealType,
  type Uri,
  window,
  workspace,
} from "vscode";
import { SCHEME } from "./protocol";
import { PLAIN_LOGS, type Server } from "./server";

const ALL = ".timeline";
const PROBLEMS = ".problems.timeline";
const UUID_TAIL = /(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function registerTimelines(server: Server): Disposable[] {
  return [
    commands.registerCommand("postmortem.openTimeline", async (given?: Uri) => {
      const log = given ?? (await chooseLog());
      if (log) {
        await server.use(() => openTimeline(timelineOf(log)));
      }
    }),
    commands.registerCommand("postmortem.previewTimeline", (uri: Uri) =>
      server.use(() => openTimeline(uri, { preview: true })),
    ),
    commands.registerCommand("postmortem.showProblemsOnly", (uri?: Uri) =>
      swap(ALL, PROBLEMS, uri),
    ),
    commands.registerCommand("postmortem.showAllSteps", (uri?: Uri) => swap(PROBLEMS, ALL, uri)),
    ...followEnds(),
  ];
}

export function timelineOf(log: Uri): Uri {
  return log.with({ scheme: SCHEME, path: log.path + ALL, query: "" });
}

/** One that was not open yet starts at its last turn. The server must be running. */
export async function openTimeline(
  uri: Uri,
  options: TextDocumentShowOptions & { background?: boolean } = {},
): Promise<void> {
  const wasOpen = tabsOf(uri).length > 0;
  await commands.executeCommand("vscode.open", uri, { preview: false, ...options }, labelOf(uri));
  const editor = window.visibleTextEditors.find((each) => isSame(each.document.uri, uri));
  if (editor && !wasOpen) {
    // An empty line comes before each turn but the first.
    const { document } = editor;
    const start = document.positionAt(document.getText().lastIndexOf("\n\n") + 1);
    const heading = start.line ? start.translate(1) : start;
    editor.selection = new Selection(heading, heading);
    editor.revealRange(new Range(heading, heading), TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

/** Every DSH log has the same name, and only its folder tells its tab from the others. */
function labelOf({ path }: Uri): string | undefined {
  const named = /([^/]+)\/session(?:\.v\d+)?\.jsonl(?:\.zstd)?(\.[\w.-]+)$/.exec(path);
  return named ? `${named[1]?.replace(UUID_TAIL, "")}${named[2]}` : undefined;
}

export function uriOf(tab: Tab): Uri | undefined {
  return tab.input instanceof TabInputText ? tab.input.uri : undefined;
}

export function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

function tabsOf(uri: Uri): Tab[] {
  return allTabs().filter((tab) => isSame(uriOf(tab), uri));
}

function isSame(one: Uri | undefined, other: Uri): boolean {
  return one?.toString() === other.toString();
}

async function chooseLog(): Promise<Uri | undefined> {
  const active = window.activeTextEditor?.document;
  if (active && languages.match(PLAIN_LOGS, active)) {
    return active.uri;
  }
  return (await window.showOpenDialog({ title: l10n.t("Open Timeline") }))?.[0];
}

async function swap(from: string, to: string, given?: Uri): Promise<void> {
  const uri = given ?? window.activeTextEditor?.document.uri;
  if (uri?.scheme === SCHEME && uri.path.endsWith(from)) {
    // Closing first would make the server free the log, only to read it again.
    await openTimeline(uri.with({ path: uri.path.slice(0, -from.length) + to }));
    await window.tabGroups.close(tabsOf(uri).filter((tab) => tab.group.isActive));
  }
}

/** An editor that shows a timeline's end keeps showing it. */
function followEnds(): Disposable[] {
  const lengths = new WeakMap<TextDocument, number>();
  return [
    workspace.onDidOpenTextDocument((document) => lengths.set(document, document.lineCount)),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== SCHEME) {
        return;
      }
      // The text ends in a line break, so its last line is empty.
      const lastRow = (lengths.get(document) ?? Infinity) - 2;
      lengths.set(document, document.lineCount);
      for (const editor of window.visibleTextEditors) {
        const bottom = editor.visibleRanges.at(-1)?.end.line ?? 0;
        if (editor.document === document && bottom >= lastRow) {
          editor.revealRange(document.lineAt(document.lineCount - 1).range);
        }
      }
    }),
  ];
}
