/** The language server, which is started when something first needs it. */

import { dirname } from "node:path";
import { commands, type Disposable, EventEmitter, l10n, Uri, window, workspace } from "vscode";
import {
  DidChangeConfigurationNotification,
  type LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { QuietClient } from "./client";
import { findExecutable, NoServerError } from "./executable";
import { ACTION_COMMAND, COPY_COMMAND, type EndedTurn, SCHEME, TURN_ENDED } from "./protocol";
import { chosenSettings, configuredServerPath, SECTION, SERVER_PATH } from "./settings";

export const PLAIN_LOGS = { scheme: "file", language: "jsonl" };

// Time for the server to stop a recovery that it has started.
const STOP_MILLISECONDS = 10_000;

export class Server {
  readonly turnEnded = new EventEmitter<EndedTurn>();
  /** The server has been sent a document, and can answer questions about it. */
  readonly opened = new EventEmitter<Uri>();
  /** It has started, or has new settings. */
  readonly changed = new EventEmitter<void>();
  private readonly output = window.createOutputChannel("Postmortem", { log: true });
  private triedPath: string | undefined;
  private running: Promise<LanguageClient> | undefined;

  register(): Disposable[] {
    return [
      this.output,
      commands.registerCommand("postmortem.restartServer", () => this.restart()),
      workspace.onDidChangeConfiguration(async (change) => {
        if (this.triedPath !== undefined && this.triedPath !== configuredServerPath()) {
          await this.restart();
        } else if (this.running && change.affectsConfiguration(SECTION)) {
          const client = await this.running;
          const settings = chosenSettings();
          await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
          this.changed.fire();
        }
      }),
    ];
  }

  /** For work that the user did not ask for. It rejects, and shows nothing. */
  client(): Promise<LanguageClient> {
    this.running ??= this.start().catch((error) => {
      this.running = undefined;
      throw error;
    });
    return this.running;
  }

  /** For work that the user asked for. A failure is explained to them. */
  async use(work: (client: LanguageClient) => Promise<unknown>): Promise<void> {
    try {
      const client = await this.client();
      // Does nothing, unless the library has given up on a server that kept crashing.
      await client.start();
      await work(client);
    } catch (error) {
      void this.explain(error, () => this.use(work));
    }
  }

  async stop(): Promise<void> {
    const running = this.running;
    this.running = undefined;
    await running?.then((client) => client.dispose(STOP_MILLISECONDS)).catch(() => {});
  }

  private async restart(): Promise<void> {
    await this.stop();
    await this.use(async () => {});
  }

  private async start(): Promise<LanguageClient> {
    this.triedPath = configuredServerPath();
    const command = findExecutable();
    // By default the server would run in the workspace, where Python might import its files.
    const executable = { command, args: ["lsp"], options: { cwd: dirname(command) } };
    const client = new QuietClient(SECTION, "Postmortem", executable, this.options());
    client.onNotification(TURN_ENDED, (turn) => this.turnEnded.fire(turn));
    try {
      await client.start();
    } catch {
      throw new NoServerError(
        l10n.t("The postmortem server did not start. The Postmortem channel in Output says why."),
      );
    }
    this.changed.fire();
    return client;
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [{ scheme: SCHEME }, PLAIN_LOGS],
      outputChannel: this.output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      markdown: { isTrusted: { enabledCommands: [COPY_COMMAND, ACTION_COMMAND] } },
      initializationOptions: () => ({
        clipboardCommand: COPY_COMMAND,
        commandLinks: true,
        compactHovers: true,
        turnEndedNotification: true,
        ...chosenSettings(),
      }),
      middleware: {
        didOpen: async (document, next) => {
          await next(document);
          this.opened.fire(document.uri);
        },
        window: {
          // After the library's `showTextDocument`, closing the tab would not close the document.
          showDocument: async ({ uri, takeFocus }) => {
            await commands.executeCommand("vscode.open", Uri.parse(uri), {
              preview: false,
              preserveFocus: !takeFocus,
            });
            return { success: true };
          },
        },
      },
    };
  }

  private async explain(error: unknown, retry: () => Promise<void>): Promise<void> {
    if (!(error instanceof NoServerError)) {
      await window.showWarningMessage(`postmortem: ${messageOf(error)}`);
      return;
    }
    const [again, settings] = [l10n.t("Try Again"), l10n.t("Open Settings")];
    const choice = await window.showErrorMessage(error.message, again, settings);
    if (choice === again) {
      await retry();
    } else if (choice === settings) {
      await commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
    }
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
