-- Calls every function, property and operator of the API with random arguments, from every kind of caller. It takes
-- the files that define types as its arguments, and tests/e2e/api_fuzz_test.py drives it.

local arguments = require("arguments")
local calls = require("calls")
local definitions = require("definitions")
local scene = require("scene")
local targets = require("targets")

local random = math.random

local CALLS_PER_TICK, CALLS_PER_FRAME, CALLS_BETWEEN_TICKS = 500, 480, 60
local CALLBACKS_PER_TICK, FRAMES_PER_TICK = 40, 2 -- any more make no calls

local callbacks_left, frames_left = 0, 0
local collects_within_calls, draws_next_tick = false, false

local function members_of(value)
  local kind = type(value) == "userdata" and getmetatable(value)
  return type(kind) == "string" and targets.of[arguments.class_key(kind)] or nil
end

-- Every handler, task, `when` and metamethod ends up here. Its last argument may be of use only now, as a pose is.
function arguments.call_back(context, ...)
  calls.callbacks, callbacks_left = calls.callbacks + 1, callbacks_left - 1
  for i = 1, select("#", ...) do arguments.keep((select(i, ...))) end
  local subject = select(-1, nil, ...)
  if callbacks_left > 0 then calls.make(context, random(0, 16), members_of(subject), subject) end
  if random(20000) == 1 and not calls.is_between_ticks then error("a planned error") end
  if coroutine.isyieldable() and random(2) == 1 then pcall(sinew.wait_ticks, 1) end
  return random(4) > 1
end

-- Only here is sinew.config accepted.
local function call_between_ticks(context)
  calls.nesting, calls.is_between_ticks = 0, true
  calls.make(context, CALLS_BETWEEN_TICKS)
  calls.make(context, 4, { targets.named("sinew.config") })
  calls.is_between_ticks = false
end

-- A wait that is accepted suspends the calls, which then do not count as nested.
local function call_in_task()
  calls.make("task", 8, { targets.named("sinew.wait"), targets.named("sinew.wait_ticks") })
end

local FINALIZER = { __gc = function() calls.make("finalizer", 6) end }

-- The collector never rests, so finalizers run in the middle of other calls. Such a game may not repeat exactly.
local function call_while_collecting()
  collectgarbage("incremental", 100, 100, 8)
  collectgarbage("restart")
  for _ = 1, CALLS_PER_TICK // 25 do
    setmetatable({}, FINALIZER)
    calls.make("update", 25)
  end
  collectgarbage("stop")
end

local function call_on_morphs()
  local face = scene.add_face()
  if not face then return end
  local favourites = { targets.named("character.set_morph"), targets.named("character.morph"),
                       targets.named("character.triangles"), arguments.pick(targets.of.character) }
  calls.make("update", 30, favourites, face)
  if random(4) > 1 then face:destroy() end
end

function sinew.load(paths)
  require("saved")
  collectgarbage("stop") -- finalizers make calls, so they must run at the same moments for a seed to repeat
  local seed = tonumber(table.remove(paths))
  math.randomseed(seed)
  collects_within_calls = table.remove(paths) == "restless"
  for _, path in ipairs(paths) do definitions.read(path) end
  targets.gather()
  scene.begin()
  call_between_ticks("load")
end

function sinew.update()
  calls.nesting, callbacks_left = 0, CALLBACKS_PER_TICK
  frames_left, draws_next_tick = draws_next_tick and FRAMES_PER_TICK or 0, false
  scene.tend()
  if collects_within_calls and sinew.tick() % 8 == 1 then
    call_while_collecting()
  else
    calls.make("update", CALLS_PER_TICK)
  end
  if random(8) == 1 then call_on_morphs() end
  if scene.rider.alive and scene.rider.lift then calls.make("riding", 4, targets.of.agent, scene.rider) end
  coroutine.wrap(calls.make)("coroutine", 5)
  setmetatable({}, FINALIZER)
  if sinew.tick() % 4 == 0 then
    collectgarbage()
    sinew.validate()
  end
  sinew.task(call_in_task)
  calls.nesting, callbacks_left = 0, CALLBACKS_PER_TICK
  scene.prepare_step()
end

function sinew.draw()
  calls.nesting, frames_left = 0, frames_left - 1
  if frames_left >= 0 then calls.make("draw", CALLS_PER_FRAME, targets.of.gfx) end
end

function sinew.reloaded() call_between_ticks("reloaded") end

function sinew.quitting()
  calls.is_ending = true
  call_between_ticks("quitting")
  calls.make("quitting", 20, { targets.named("sinew.quit") })
  sinew.validate()
  for _, target in ipairs(targets.all) do print("TARGET", target.title, target.accepted) end
  for context, count in pairs(calls.from) do print("CONTEXT", context, count) end
  print("<counted>")
  sinew.quit(0)
end

-- For the driver.
_G.fuzz = { call_between_ticks = call_between_ticks, drop_maps = scene.drop_maps }

function _G.fuzz.begin_round(seed, is_traced)
  math.randomseed(seed)
  calls.count, calls.seed, calls.is_traced = 0, seed, is_traced
  draws_next_tick, frames_left = false, 0
  call_between_ticks("console")
end

-- A rewind plays on from a snapshot without drawing, and the clock decides where most snapshots are. But one follows
-- every console line, so calls from `draw` are made only between two such lines, and no rewind can skip them.
function _G.fuzz.draw_next_tick() draws_next_tick = true end

function _G.fuzz.calls() return calls.count end
