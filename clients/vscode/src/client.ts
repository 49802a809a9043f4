import { CloseAction, type ErrorHandler, LanguageClient } from "vscode-languageclient/node";

/** The library would retry a server that cannot start, with several messages for each attempt. */
export class QuietClient extends LanguageClient {
  private hasStarted = false;

  override async start(): Promise<void> {
    await super.start();
    this.hasStarted = true;
  }

  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.hasStarted && show);
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) => usual.error(...details),
      closed: () => (this.hasStarted ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }
}
