-- Makes calls from a top level at each save. It is required while the game plays, so that it sees the live scene.

local calls = require("calls")

local SAVE = 0 -- the driver changes this line

if SAVE > 0 then
  math.randomseed(calls.seed) -- a top level starts on the stream that it first had
  _G.fuzz.call_between_ticks("top level")
end
