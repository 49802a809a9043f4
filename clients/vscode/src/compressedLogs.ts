/** Only a custom editor can claim a binary file. Ours gives way to the log's timeline at once. */

import { type CustomReadonlyEditorProvider, type Disposable, window } from "vscode";
import type { Server } from "./server";
import { openTimeline, timelineOf } from "./timelines";

export function registerCompressedLogs(server: Server): Disposable[] {
  const provider: CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose() {} }),
    resolveCustomEditor({ uri }, panel) {
      const { viewColumn } = panel;
      // VS Code must finish opening the panel before anything can take its place.
      setTimeout(async () => {
        await server.use(() => openTimeline(timelineOf(uri), { viewColumn }));
        panel.dispose();
      });
    },
  };
  return [window.registerCustomEditorProvider("postmortem.log", provider)];
}
