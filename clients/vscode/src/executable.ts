/** Finding the `postmortem` command. Relative paths never count: they could lead into a workspace. */

import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { env, platform } from "node:process";
import { l10n } from "vscode";
import { configuredServerPath } from "./settings";

const NAME = platform === "win32" ? "postmortem.exe" : "postmortem";

export class NoServerError extends Error {}

export function findExecutable(): string {
  const configured = configuredServerPath().replace(/^~(?=[/\\])/, homedir);
  const candidates = configured ? [configured] : folders().map((folder) => join(folder, NAME));
  const found = candidates.filter((path) => isAbsolute(path)).find(isExecutable);
  if (found) {
    return found;
  }
  throw new NoServerError(
    configured
      ? l10n.t("postmortem.serverPath must be the absolute path of the postmortem command.")
      : l10n.t(
          "The postmortem server was not found. Run `pipx install .` or `pip install .` in a clone of postmortem-lsp, or set postmortem.serverPath.",
        ),
  );
}

/** An editor that was started from the desktop often lacks the shell's PATH. */
function folders(): string[] {
  return [
    ...(env.PATH ?? "").split(delimiter),
    ...[env.PIPX_BIN_DIR, env.UV_TOOL_BIN_DIR, env.XDG_BIN_HOME].map((folder) => folder ?? ""),
    join(homedir(), ".local", "bin"),
    ...inEachVersion(join(homedir(), "Library", "Python"), "bin"),
    ...inEachVersion(join(homedir(), "AppData", "Roaming", "Python"), "Scripts"),
  ];
}

function inEachVersion(root: string, folder: string): string[] {
  try {
    return readdirSync(root).map((version) => join(root, version, folder));
  } catch {
    return [];
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
