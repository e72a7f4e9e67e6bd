---@meta

---Sound effects and music, from WAV, Ogg Vorbis, MP3, FLAC and Opus files.
---@class sinew.audio
---@field volume number Multiplies that of every voice.
---@field paused boolean Holds every voice where it is.
sinew.audio = {}

---@class sinew.VoiceOptions
---@field volume? number From 0 to 16. Default 1.
---@field pitch? number 2 is an octave higher and twice as fast. Default 1.
---@field loop? boolean Whether it repeats until it is stopped.
---@field paused? boolean Holds it where it is, silent.
---@field bus? sinew.Bus The group that it belongs to.
---@field position? sinew.Vec3Like Where it is in the world, as heard from the camera.
---@field range? number Metres within which it is at full volume. Default 6.

---A sound that is playing. Its options can be changed meanwhile.
---@class sinew.Voice: sinew.Object
---@field volume number From 0 to 16.
---@field pitch number 2 is an octave higher and twice as fast.
---@field loop boolean Whether it repeats until it is stopped.
---@field paused boolean Holds it where it is, silent. It still counts as playing.
---@field bus sinew.Bus? The group that it belongs to.
---@field position sinew.Vec3? Where it is in the world; nil for nowhere in particular.
---@field range number Metres within which it is at full volume.
---@field playing boolean By the game's clock, so it is the same with no sound device. Read-only.
---@field time number Seconds into the sound, by the same clock. Read-only.
local Voice = {}

---Ends it with a very short fade. Stopping one that has ended does nothing.
function Voice:stop() end

---@class sinew.BusOptions
---@field volume? number From 0 to 16. Default 1.
---@field paused? boolean Holds its voices where they are.
---@field name? string Shown in messages, and tells it from others at a save.
---@field data? table The game's own.

---A group of voices, such as the music. Destroying it stops them.
---@class sinew.Bus: sinew.Object
---@field volume number Multiplies that of its voices.
---@field paused boolean Holds its voices where they are, those that start meanwhile too.
local Bus = {}

---Stops its voices.
function Bus:stop_all() end

---Makes a bus, for the `bus` option of `audio.play`.
---@param options? sinew.BusOptions
---@return sinew.Bus
function sinew.audio.bus(options) end

---Plays a file, which is loaded on first use.
---@param path string
---@param options? sinew.VoiceOptions
---@return sinew.Voice
function sinew.audio.play(path, options) end

---A file's length in seconds. This also loads it ahead of its use.
---@param path string
---@return number
function sinew.audio.duration(path) end

---Stops every voice.
function sinew.audio.stop_all() end
