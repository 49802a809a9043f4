/** Only a custom editor can claim a binary file. Ours gives way to the log's timeline at once. */

import { type CustomReadonlyEditorProvider, type Disposable, window } from "vscode";
import { messageOf, type Server } from "./server";
import { openTimeline, timelineOf } from "./timelines";

export function registerCompressedLogs(server: Server): Disposable[] {
  const provider: CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose() {} }),
    resolveCustomEditor({ uri }, panel) {
      const { viewColumn, webview } = panel;
      // VS Code must finish opening the panel before anything can take its place.
      setTimeout(() => {
        server.client().catch((error) => {
          webview.html = pageOf(messageOf(error));
        });
        void server.use(async () => {
          await openTimeline(timelineOf(uri), { viewColumn });
          panel.dispose();
        });
      });
    },
  };
  return [window.registerCustomEditorProvider("postmortem.log", provider)];
}

function pageOf(message: string): string {
  const text = message.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;
  return `<!doctype html>${policy}<p>${text.replace(/`(.+?)`/g, "<code>$1</code>")}</p>`;
}
