// Fills the page with a Sinew game: downloads it behind a loading bar, runs it, and says why if it stops.
"use strict";

/**
 * @param {object} settings
 * @param {string[]} [settings.files] to download, and to put at those paths. game.pack is the game.
 * @param {number} [settings.memoryMiB] the limit of the simulation's heap
 * @param {string[]} [settings.arguments] as on a command line
 * @returns {Promise<?number>} the exit code, or null if it could not run
 */
async function playSinew({ files = [], memoryMiB = 128, arguments: words = [] }) {
  const DOWNLOAD_BYTES = Number("@BYTES@"); // sinew pack fills it in. A server's own sizes may be compressed ones
  const LARGEST_MEMORY_MIB = 512;

  document.body.insertAdjacentHTML("beforeend", `
    <style>
      body { margin: 0; background: #14161a; color: #e6e6e6; font: 16px system-ui, sans-serif }
      #canvas, #notice { position: fixed; inset: 0; width: 100%; height: 100% }
      #notice:not([hidden]) { display: grid; place-content: center; justify-items: center; background: #14161a }
      #notice p { max-width: 40em; margin: 1em; white-space: pre-wrap }
      #notice progress { width: 16em }
    </style>
    <canvas id="canvas"></canvas>
    <div id="notice"><p role="status">Loading</p><progress></progress></div>`);
  const [canvas, notice, text, bar] = ["#canvas", "#notice", "#notice p", "#notice progress"].map(
    (selector) => document.querySelector(selector));

  function say(message) {
    document.exitPointerLock?.();
    text.textContent = message;
    bar.hidden = true;
    notice.hidden = false;
  }

  // Each file is checked with the server, so that a new game never meets an old runtime from the cache.
  async function download(name) {
    const response = await fetch(name, { cache: "no-cache" }).catch(() => null);
    if (!response?.ok) throw new Error(`${name} could not be downloaded${response ? ` (${response.status})` : ""}.`);
    const pieces = [];
    for (let reader = response.body.getReader(), piece; !(piece = await reader.read()).done; ) {
      pieces.push(piece.value);
      if (DOWNLOAD_BYTES) bar.value += piece.value.length / DOWNLOAD_BYTES;
    }
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  }

  // WebGL hides the renderer's name from the runtime, which chooses its quality by that.
  function qualityForThisMachine() {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) throw new Error("This game needs WebGL 2, which this browser lacks or has turned off.");
    const names = gl.getExtension("WEBGL_debug_renderer_info");
    const renderer = gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return /llvmpipe|SwiftShader|Software|Basic Render/.test(renderer) ? "low" : "high";
  }

  function withQuality() {
    if (words.includes("--headless") || words.includes("--quality")) return words;
    const end = words.includes("--") ? words.indexOf("--") : words.length;
    return [...words.slice(0, end), "--quality", qualityForThisMachine(), ...words.slice(end)];
  }

  function followBrowser(runtime) {
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("mousedown", () => window.focus()); // a frame in another page gets no keys without it
    // The browser often refuses the mouse, as just after Escape. SDL asks again at the next click.
    canvas.requestPointerLock = () => Element.prototype.requestPointerLock.call(canvas)?.catch(() => {});
    canvas.addEventListener("webglcontextlost", () => say("The browser took the graphics away. Reload the page."));
    // A hidden page gets no frames, so its game stands still.
    document.addEventListener("visibilitychange", () =>
      runtime.SDL2?.audioContext?.[document.hidden ? "suspend" : "resume"]());
    // The game quit when the page was left, so there is nothing for the Back button to return to.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  let complaint = "", hasDrawn = false;
  const settings = {
    canvas,
    memoryMiB,
    printErr(line) {
      console.warn(line);
      if (line.startsWith("sinew: ")) complaint = line.slice("sinew: ".length);
    },
    onFrame() {
      if (!hasDrawn) notice.hidden = hasDrawn = true;
      complaint = "";
    },
  };

  try {
    if (location.protocol === "file:")
      throw new Error("A browser runs this game only from a web server. To try it, run python3 -m http.server in its folder.");
    if (!Number.isInteger(memoryMiB) || memoryMiB < 1 || memoryMiB > LARGEST_MEMORY_MIB)
      throw new Error(`memoryMiB must be a whole number from 1 to ${LARGEST_MEMORY_MIB}, not ${memoryMiB}.`);
    const command = withQuality();
    const [wasmBinary, ...contents] = await Promise.all(["sinew.wasm", ...files].map(download));
    const runtime = (playSinew.runtime = await createSinew({ ...settings, wasmBinary }));
    followBrowser(runtime);
    const code = await runtime.play(files.map((name, i) => ({ path: "/" + name, bytes: contents[i] })), command);
    say(code !== 0 && complaint ? complaint : "The game has ended. Reload the page to play again.");
    return code;
  } catch (error) {
    console.error(error);
    say(complaint || error.message);
    return null;
  }
}
