/** VS Code forgets the tabs of virtual documents when a window closes, so we reopen them. */

import { type Disposable, type Memento, Uri, window } from "vscode";
import { SCHEME } from "./protocol";
import type { Server } from "./server";
import { allTabs, openTimeline, uriOf } from "./timelines";

const KEY = "timelines";

interface SavedTab {
  uri: string;
  viewColumn: number;
  isActive: boolean;
}

export function registerRestoring(server: Server, state: Memento): Disposable[] {
  const restored = restore(server, state.get<SavedTab[]>(KEY, [])).catch(() => {});
  return [window.tabGroups.onDidChangeTabs(() => restored.then(() => save(state)))];
}

async function save(state: Memento): Promise<void> {
  const tabs = allTabs().flatMap((tab): SavedTab[] => {
    const [uri, { isActive, group }] = [uriOf(tab), tab];
    return uri?.scheme === SCHEME
      ? [{ uri: `${uri}`, viewColumn: group.viewColumn, isActive }]
      : [];
  });
  if (JSON.stringify(tabs) !== JSON.stringify(state.get(KEY, []))) {
    await state.update(KEY, tabs);
  }
}

async function restore(server: Server, tabs: SavedTab[]): Promise<void> {
  for (const { uri, viewColumn, isActive } of tabs) {
    await server.client();
    await openTimeline(Uri.parse(uri), { viewColumn, preserveFocus: true, background: !isActive });
  }
}
