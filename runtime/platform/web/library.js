// The runtime's half that is in JavaScript, which Emscripten links. page.js gives it its settings in Module.
// Emscripten's minifier silently drops newer syntax, such as destructuring.
mergeInto(LibraryManager.library, {
  // Saved games are kept in local storage under their paths, with a character for each byte. Unlike IndexedDB
  // it answers at once, so a save that fails can say so, and one can be made while the page is closing.
  $saves__deps: ['$FS', '$PATH'],
  $saves: {
    FOLDER: '/sinew/',

    paths: function () {
      try {
        return Object.keys(localStorage).filter((key) => key.startsWith(saves.FOLDER));
      } catch (refusal) {
        return []; // the player has turned storage off, and each save will fail
      }
    },

    restore: function () {
      for (const path of saves.paths()) {
        FS.mkdirTree(PATH.dirname(path));
        FS.writeFile(path, Uint8Array.from(localStorage.getItem(path), (character) => character.charCodeAt(0)));
      }
    },

    // The storage is changed first, so that its refusal leaves the files as they were.
    change: function (action) {
      try {
        action(localStorage);
      } catch (refusal) {
        const isFull = refusal.name === 'QuotaExceededError';
        throw new FS.ErrnoError(isFull ? {{{ cDefine('ENOSPC') }}} : {{{ cDefine('EACCES') }}});
      }
    },

    // A save is written under another name and then renamed, so writing need not be watched.
    mount: function () {
      saves.restore();
      const rename = FS.rename, unlink = FS.unlink;
      FS.rename = (from, to) => {
        if (to.startsWith(saves.FOLDER)) {
          const text = Array.from(FS.readFile(from), (byte) => String.fromCharCode(byte)).join('');
          saves.change((storage) => {
            storage.setItem(to, text);
            storage.removeItem(from);
          });
        }
        rename(from, to);
      };
      FS.unlink = (path) => {
        if (saves.paths().includes(path)) saves.change((storage) => storage.removeItem(path));
        unlink(path);
      };
    },
  },

  // Files in memory have no disk to wait for. Emscripten's own would unwind the stack under a script.
  fd_sync__sig: 'ii',
  fd_sync: function () {
    return 0;
  },

  // Runs main() among those files, and promises its exit code.
  $play__deps: ['$Asyncify', '$FS', '$PATH', '$saves'],
  $play: function (files, words) {
    saves.mount();
    for (const file of files) {
      FS.mkdirTree(PATH.dirname(file.path));
      FS.writeFile(file.path, file.bytes, { canOwn: true });
    }
    const code = callMain(words);
    return Asyncify.currData ? Asyncify.whenDone() : Promise.resolve(code);
  },

  // Only what C calls is linked, so this brings in what page.js and SDL's sound call.
  sn_page_await_frame__deps: ['$Asyncify', '$play', '$autoResumeAudioContext', '$dynCall'],
  sn_page_await_frame__postset: 'Module["play"] = play;',
  sn_page_await_frame: function () {
    return Asyncify.handleSleep((wake) => {
      const resume = (isStaying) => {
        cancelAnimationFrame(request);
        removeEventListener('pagehide', leave);
        wake(isStaying);
      };
      const leave = () => resume(0);
      const request = requestAnimationFrame(() => resume(1));
      addEventListener('pagehide', leave);
      Module['onFrame']();
    });
  },

  sn_page_memory_mib: function () {
    return Module['memoryMiB'];
  },
});
