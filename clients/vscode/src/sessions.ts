/** The Sessions view and the last session, since logs lie outside the workspace. */

import {
  commands,
  type Disposable,
  EventEmitter,
  l10n,
  type TreeDataProvider,
  Uri,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { LAST_SESSION, SESSIONS } from "./protocol";
import { messageOf, type Server } from "./server";
import { itemOf, type SessionNode, treeOf } from "./sessionItems";
import { openTimeline } from "./timelines";

const VIEW = "postmortem.sessions";
const REFRESH_MILLISECONDS = 10_000;

export function registerSessions(server: Server): Disposable[] {
  const sessions = new SessionsView(server);
  const refresh = () => sessions.refresh();
  const timer = setInterval(() => window.state.focused && refresh(), REFRESH_MILLISECONDS);
  return [
    sessions.view,
    { dispose: () => clearInterval(timer) },
    sessions.view.onDidChangeVisibility(refresh),
    window.onDidChangeWindowState((state) => state.focused && refresh()),
    workspace.onDidChangeWorkspaceFolders(refresh),
    server.turnEnded.event(refresh),
    server.changed.event(refresh),
    commands.registerCommand("postmortem.refreshSessions", refresh),
    commands.registerCommand("postmortem.listEverywhere", () => sessions.listEverywhere(true)),
    commands.registerCommand("postmortem.listHere", () => sessions.listEverywhere(false)),
    commands.registerCommand("postmortem.openLastSession", () => server.use(openLast)),
  ];
}

async function openLast(client: LanguageClient): Promise<void> {
  const active = window.activeTextEditor?.document.uri;
  const folder =
    (active && workspace.getWorkspaceFolder(active)) ?? workspace.workspaceFolders?.[0];
  const session = folder
    ? await client.sendRequest(LAST_SESSION, { directory: folder.uri.fsPath })
    : (await client.sendRequest(SESSIONS, { everywhere: true, limit: 1 }))[0];
  if (session) {
    await openTimeline(Uri.parse(session.uri));
  } else {
    void window.showInformationMessage(l10n.t("No session was found."));
  }
}

class SessionsView implements TreeDataProvider<SessionNode> {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = window.createTreeView(VIEW, { treeDataProvider: this });
  private roots: SessionNode[] = [];
  private wantsEverywhere = false;
  private loading: Promise<void> = Promise.resolve();
  private isQueued = false;

  constructor(private readonly server: Server) {}

  getChildren(parent?: SessionNode): SessionNode[] {
    return parent?.children ?? this.roots;
  }

  getTreeItem(node: SessionNode) {
    return itemOf(node, this.isEverywhere);
  }

  async listEverywhere(wanted: boolean): Promise<void> {
    this.wantsEverywhere = wanted;
    this.refresh();
    await commands.executeCommand("setContext", "postmortem.everywhere", wanted);
  }

  /** All that ask during one scan share the next. */
  refresh(): void {
    if (this.view.visible && !this.isQueued) {
      this.isQueued = true;
      this.loading = this.loading.then(() => {
        this.isQueued = false;
        return this.load();
      });
    }
  }

  private get isEverywhere(): boolean {
    return this.wantsEverywhere || !workspace.workspaceFolders?.length;
  }

  private async load(): Promise<void> {
    const everywhere = this.isEverywhere;
    const folders = workspace.workspaceFolders ?? [];
    const queries = everywhere
      ? [{ everywhere }]
      : folders.map(({ uri }) => ({ directory: uri.fsPath }));
    let message = everywhere
      ? l10n.t("No session was found.")
      : l10n.t("No session ran in this workspace. The globe above lists those of all projects.");
    try {
      const client = await this.server.client();
      const lists = await Promise.all(queries.map((query) => client.sendRequest(SESSIONS, query)));
      this.roots = treeOf(lists.flat());
    } catch (error) {
      this.roots = [];
      message = messageOf(error);
    }
    this.view.description = everywhere ? l10n.t("All projects") : undefined;
    this.view.message = this.roots.length ? undefined : message;
    this.changed.fire();
  }
}
