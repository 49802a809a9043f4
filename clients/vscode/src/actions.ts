/** Carrying out whatever actions the server offers. */

import { commands, type Disposable, env, l10n, Range, Uri, window } from "vscode";
import { CodeActionRequest, Command, type LanguageClient } from "vscode-languageclient/node";
import { ACTION_TEXT, COPY_COMMAND, type EndedTurn } from "./protocol";
import type { Server } from "./server";

export function registerActions(server: Server): Disposable[] {
  return [
    commands.registerCommand(COPY_COMMAND, (id: string) =>
      server.use((client) => copy(client, id)),
    ),
    commands.registerCommand("postmortem.chooseAction", () => server.use(choose)),
    server.turnEnded.event(announce),
  ];
}

export async function actionsAt(
  client: LanguageClient,
  uri: Uri,
  range: Range,
): Promise<Command[]> {
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: { uri: client.code2ProtocolConverter.asUri(uri) },
    range: client.code2ProtocolConverter.asRange(range),
    context: { diagnostics: [] },
  });
  return actions?.filter(Command.is) ?? [];
}

async function copy(client: LanguageClient, id: string): Promise<void> {
  const { text, message } = await client.sendRequest(ACTION_TEXT, { id });
  await env.clipboard.writeText(text);
  void window.showInformationMessage(message);
}

/** Stands in for Quick Fix, which VS Code withholds from read-only documents. */
async function choose(client: LanguageClient): Promise<void> {
  const editor = window.activeTextEditor;
  const actions = editor ? await actionsAt(client, editor.document.uri, editor.selection) : [];
  if (!actions.length) {
    void window.showInformationMessage(
      l10n.t("There is no action here. Put the cursor on a step of a turn."),
    );
    return;
  }
  const chosen = await window.showQuickPick(
    actions.map((action) => ({ label: action.title, action })),
    { placeHolder: l10n.t("Choose an action for this turn") },
  );
  if (chosen) {
    await run(chosen.action);
  }
}

async function announce(turn: EndedTurn): Promise<void> {
  const show = { title: l10n.t("Show") };
  const tell = turn.failed ? window.showWarningMessage : window.showInformationMessage;
  const first = turn.failed ? turn.commands.slice(0, 1) : [];
  const chosen = await tell<Command | typeof show>(turn.message, ...first, show);
  if (Command.is(chosen)) {
    await run(chosen);
  } else if (chosen) {
    const selection = new Range(turn.line, 0, turn.line, 0);
    await commands.executeCommand("vscode.open", Uri.parse(turn.uri), { selection });
  }
}

async function run(action: Command): Promise<void> {
  await commands.executeCommand(action.command, ...(action.arguments ?? []));
}
