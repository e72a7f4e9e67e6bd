// VS Code starts a debugger only through an extension. This one says where `sinew debug` is.
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");

// The sinew that made this project, if it is still there, or else the one on the PATH.
function defaultCommand() {
  const note = path.join(__dirname, "../../../.sinew/command");
  const noted = fs.existsSync(note) && fs.readFileSync(note, "utf8");
  return noted && fs.existsSync(noted) ? noted : "sinew";
}

exports.activate = (context) => {
  const factory = {
    createDebugAdapterDescriptor: (session) =>
      new vscode.DebugAdapterExecutable(session.configuration.sinew ?? defaultCommand(), ["debug"], {
        cwd: session.workspaceFolder?.uri.fsPath,
      }),
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("sinew", factory));
};
