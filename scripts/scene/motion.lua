-- Moves a level's keyframed bodies, and those that ride on others, with `move_to`, so that they push and carry.

local plan = require("sinew.scene.plan")

local motion = {}

---@class scene.Playback
---@field clip string
---@field time number
---@field speed number
---@field loop boolean
---@field is_playing boolean
---@field has_jumped boolean? it is to appear at its time, and not travel there
---@field has_begun boolean?

-- A clip whose ends are farther apart than this, in metres or radians, is not a closed loop.
local LOOP_GAP = 1e-3

local function has_clip(node, name)
  for _, clip in ipairs(node.clips) do
    if clip == name then return true end
  end
  return false
end

---Gives a record the playback that its plan calls for. One that is under way goes on.
---@param record scene.Record
---@param model sinew.Model
function motion.sync(record, model)
  local node, playback = record.plan, record.playback
  if not (node.is_driven and node.clips[1]) then
    record.playback = nil
  elseif playback and has_clip(node, playback.clip) then
    playback.time, playback.has_jumped = math.min(playback.time, model:duration(playback.clip)), playback.has_begun
  else
    local plays = plan.to_boolean(node.properties.autoplay) ~= false
    record.playback = {
      clip = node.clips[1], time = 0, speed = 1, loop = plan.to_boolean(node.properties.loop) ~= false,
      is_playing = plays, has_jumped = true,
    }
  end
end

---@param record scene.Record
---@param model sinew.Model
---@param options sinew.ScenePlayOptions
---@return string? problem
function motion.play(record, model, options)
  local playback = record.playback --[[@as scene.Playback]]
  local clip = options.clip or playback.clip
  if not has_clip(record.plan, clip) then
    return ('it has no clip "%s", only "%s"'):format(clip, table.concat(record.plan.clips, '", "'))
  end
  playback.speed, playback.is_playing = options.speed or 1, true
  if options.loop ~= nil then playback.loop = options.loop end
  if options.from or clip ~= playback.clip then
    local duration = model:duration(clip)
    playback.time = math.min(options.from or playback.speed < 0 and duration or 0, duration)
    playback.clip, playback.has_jumped = clip, true
  end
end

-- Each object has clips of its own, so its motion is taken against its carrier's in the same clip.
---@param level scene.Level
---@param record scene.Record
---@param base scene.Place|sinew.Body where its carrier is about to be, or else the level's place
local function place_at(level, record, base, time)
  local node, playback = record.plan, record.playback
  local above = node.parent and node.parent.carrier
  local position, rotation
  if playback then
    position, rotation = level.model:place(node.index, playback.clip, time)
    if above then
      local origin, turn = level.model:place(above.index, playback.clip, time)
      position, rotation = turn:inverse() * (position - origin), turn:inverse() * rotation
    end
  else
    position, rotation = plan.relative(node, above --[[@as scene.Plan]])
  end
  return base.position + base.rotation * position, base.rotation * rotation
end

---@param level scene.Level
---@param record scene.Record
local function is_closed(level, record)
  local model, index, clip = level.model, record.plan.index, record.playback.clip
  local first, first_turn = model:place(index, clip, 0)
  local last, last_turn = model:place(index, clip, model:duration(clip))
  return first:distance(last) < LOOP_GAP and first_turn:angle_to(last_turn) < LOOP_GAP
end

-- Returns the time from which it travels in this tick, if it has to jump there first. Travelling from the end of an
-- open loop back to its start within one tick would throw whatever it touches.
---@param level scene.Level
---@param record scene.Record
---@return number?
local function advance(level, record, dt, finished)
  local playback = record.playback --[[@as scene.Playback]]
  local from, duration = playback.has_jumped and playback.time or nil, level.model:duration(playback.clip)
  playback.has_jumped, playback.has_begun = nil, true
  if not playback.is_playing then return from end
  local time = playback.time + playback.speed * dt
  local rounding = 1e-6 * duration
  if playback.loop and duration > 0 and (time > duration + rounding or time < -rounding) then
    time = time % duration
    if not is_closed(level, record) then from = playback.speed > 0 and 0 or duration end
  elseif not playback.loop and (time >= duration and playback.speed > 0 or time <= 0 and playback.speed < 0) then
    time, playback.is_playing = math.max(0, math.min(time, duration)), false
    finished[#finished + 1] = record.node
  end
  playback.time = time
  return from
end

---@param level scene.Level
---@param record scene.Record
---@param targets table<scene.Plan, table> where the bodies that have been moved in this tick will be
local function drive(level, record, dt, targets, finished)
  local node, body, playback = record.plan, record.body --[[@as sinew.Body]], record.playback
  local above = node.parent and node.parent.carrier
  local carrier = above and level.by_key[above.key].body
  if not (body.alive and body.type == "kinematic") or carrier and not carrier.alive then return end
  local was_still = playback and not playback.is_playing and not playback.has_jumped
  if was_still and not above then return end
  local base = targets[above] or carrier or level.place
  local from = playback and advance(level, record, dt, finished)
  local has_jumped = from or targets[above] and targets[above].has_jumped
  if has_jumped then
    body.position, body.rotation = place_at(level, record, carrier or level.place, from or playback and playback.time)
  end
  local position, rotation = place_at(level, record, base, playback and playback.time)
  if position ~= body.position or rotation ~= body.rotation then body:move_to(position, rotation) end
  targets[node] = { position = position, rotation = rotation, has_jumped = has_jumped }
end

---@param level scene.Level
---@param node scene.Plan
local function carry_camera(level, node, targets)
  local carrier = level.by_key[node.carrier.key].body --[[@as sinew.Body]]
  local base = targets[node.carrier] or carrier.alive and carrier
  if not base then return end
  local position, rotation = plan.relative(node, node.carrier)
  node.camera.position = base.position + base.rotation * position
  node.camera.forward = base.rotation * rotation * { 0, 0, -1 }
end

---The level's task.
---@param level scene.Level
function motion.run(level)
  sinew.wait_ticks(0) -- so that the game can stop a prop before it has moved
  while true do
    local dt, targets, finished = sinew.dt(), {}, {}
    for _, record in ipairs(level.movers) do
      if record.plan.is_driven then drive(level, record, dt, targets, finished) end
      if record.plan.camera then carry_camera(level, record.plan, targets) end
    end
    sinew.wait_ticks(1)
    for _, node in ipairs(finished) do level.finished(node) end
  end
end

return motion
