// Drives `sinew debug` with the client that VS Code's own debuggers are tested with. debugger_client_test.py runs it.
const assert = require("assert");
const path = require("path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

async function main(sinew, game) {
  const client = new DebugClient(sinew, "debug", "sinew");
  client.defaultTimeout = 120000;
  const file = path.join(game, "main.lua");
  const threadId = 1;
  const go = (request, reason, line) =>
    Promise.all([client.assertStoppedLocation(reason, { path: file, line }), client.send(request, { threadId })]);
  async function value(expression) {
    const [frame] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
    return (await client.evaluateRequest({ expression, frameId: frame.id })).body.result;
  }

  await client.start();
  await client.hitBreakpoint({ game, args: ["4"], headless: true }, { path: file, line: 4 });
  await go("next", "step", 5);
  assert.strictEqual(await value("total"), "4");
  await go("continue", "breakpoint", 4);
  await go("stepBack", "step", 6);
  await client.setBreakpointsRequest({ source: { path: file }, breakpoints: [] });
  await Promise.all([client.assertOutput("stdout", "8\n12\n"), go("continue", "exception", 5)]);
  await client.setBreakpointsRequest({ source: { path: file }, breakpoints: [{ line: 5, condition: "total == 8" }] });
  await go("reverseContinue", "breakpoint", 5);
  assert.strictEqual(await value("sinew.tick()"), "1");
  await Promise.all([client.waitForEvent("terminated"), client.terminateRequest()]);
  await client.stop();
  console.log("done");
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
