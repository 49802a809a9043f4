/** A log may have any name, so the server says which JSONL files are logs. */

import {
  commands,
  type Disposable,
  languages,
  Range,
  type TextDocument,
  type Uri,
  workspace,
} from "vscode";
import { actionsAt } from "./actions";
import { TIMELINE_COMMAND } from "./protocol";
import { PLAIN_LOGS, type Server } from "./server";

export function registerPlainLogs(server: Server): Disposable[] {
  const logs = new Map<string, Uri>();
  const publish = () =>
    commands.executeCommand("setContext", "postmortem.plainLogs", [...logs.values()]);

  function startQuietly(document: TextDocument): void {
    if (languages.match(PLAIN_LOGS, document)) {
      server.client().catch(() => {});
    }
  }

  async function recognise(uri: Uri): Promise<void> {
    const actions = await actionsAt(await server.client(), uri, new Range(0, 0, 0, 0));
    if (actions.some((action) => action.command === TIMELINE_COMMAND)) {
      logs.set(uri.toString(), uri);
      await publish();
    }
  }

  workspace.textDocuments.forEach(startQuietly);
  return [
    workspace.onDidOpenTextDocument(startQuietly),
    workspace.onDidCloseTextDocument(({ uri }) => logs.delete(uri.toString()) && publish()),
    server.opened.event(
      (uri) => uri.scheme === PLAIN_LOGS.scheme && recognise(uri).catch(() => {}),
    ),
  ];
}
